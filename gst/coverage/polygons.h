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

  /* The GlfxEdge of all polygons, and a GlfxRect around each polygon. */
  GArray *edges, *bounds;
  /* The index of a polygon that holds the centre of no pixel, or -1. */
  gint empty;
  /* RGBA bytes on `grid`: 255 inside, and 0 outside. A texture's edge texels repeat beyond it, so
   * the grid has a border of zeros wherever the frame leaves room. */
  GBytes *texels;
  GlfxGrid grid;
} GlfxPolygons;

/* @shapes is from glfx_polygons_parse(). */
GlfxPolygons *glfx_polygons_new (GPtrArray *shapes, GlfxRect frame);
void glfx_polygons_free (GlfxPolygons *polygons);
