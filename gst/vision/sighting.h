/* A face or a person, as a network has seen it in one frame. */
#pragma once

#include "vision/pixels.h"

enum {
  GLFX_LIKENESS_SIDE = 16
};

typedef struct {
  /* What is to be covered. */
  GlfxRect box;
  gdouble confidence;
  /* The network's own box: its middle, its longer side, and the angle at which it stands upright.
   */
  GlfxPoint centre;
  gdouble size, angle;
  /* A tiny picture of it, to tell one person from another. */
  gboolean has_likeness;
  guint8 likeness[3 * GLFX_LIKENESS_SIDE * GLFX_LIKENESS_SIDE];
  gdouble time;
} GlfxSighting;

/* An array of GlfxSighting. */
GArray *glfx_sightings_new (void);

/* Sorts them, the surest first, and keeps one of those that show the same thing. */
void glfx_sightings_merge (GArray *sightings);

/* Whether one of them shows the same thing as @box. */
gboolean glfx_sightings_have (const GArray *sightings, GlfxRect box);

void glfx_sighting_take_likeness (GlfxSighting *sighting, GlfxPixels *pixels);
/* Whether they look too different to be the same person a moment apart. @pixels are of @now. */
gboolean glfx_sightings_differ (
    const GlfxSighting *before, const GlfxSighting *now, GlfxPixels *pixels);

/* How much of the smaller of two boxes lies in the other, from 0 to 1. */
gdouble glfx_rect_overlap (GlfxRect a, GlfxRect b);
gboolean glfx_rect_is_same_thing (GlfxRect surer, GlfxRect other);
