/* Polygons on a frame of one size. They are rasterised on the CPU, once. */
#pragma once

#include "inputs/shapetext.h"

typedef struct {
  gdouble from[GLFX_N_AXES], to[GLFX_N_AXES];
} GlfxEdge;

typedef struct {
  /* What they were made from. */
  GPtrArray *shapes;
  GlfxRect frame;

  /* Of GlfxEdge, for all polygons, and of GlfxRect, for each. */
  GArray *edges, *bounds;
  /* The index of one that holds the centre of no pixel, or -1. */
  gint empty;
  /* RGBA bytes on `grid`, all 255 inside. The rim is outside, unless it is that of the frame. */
  GBytes *texels;
  GlfxGrid grid;
} GlfxPolygons;

/* @shapes is from glfx_polygons_parse(). */
GlfxPolygons *glfx_polygons_new (GPtrArray *shapes, GlfxRect frame);
void glfx_polygons_free (GlfxPolygons *polygons);
