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
  /* The network's own box: its centre, its longer side, and the angle of a view that shows it
   * upright. */
  GlfxPoint centre;
  gdouble size, angle;
  /* The likeness is a tiny picture of the face in three planes, to tell one person from another. */
  gboolean has_likeness;
  guint8 likeness[3 * GLFX_LIKENESS_SIDE * GLFX_LIKENESS_SIDE];
  gdouble time;
} GlfxSighting;

/* An array of GlfxSighting. */
GArray *glfx_sightings_new (void);

/* Non-maximum suppression: sorts by falling confidence, and drops each sighting that shows the same
 * thing as a more confident one. */
void glfx_sightings_merge (GArray *sightings);

/* Whether one of @sightings shows the same thing as @box. */
gboolean glfx_sightings_have (const GArray *sightings, GlfxRect box);

void glfx_sighting_take_likeness (GlfxSighting *sighting, GlfxPixels *pixels);
/* Whether two sightings look too different to be the same person a moment apart. @pixels is the
 * frame of @now. */
gboolean glfx_sightings_differ (
    const GlfxSighting *before, const GlfxSighting *now, GlfxPixels *pixels);

/* How much of the smaller of two boxes lies in the other, from 0 to 1. */
gdouble glfx_rect_overlap (GlfxRect a, GlfxRect b);
gboolean glfx_rect_is_same_thing (GlfxRect surer, GlfxRect other);
