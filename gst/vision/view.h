/* A rectangle of a frame, at any scale and angle, as a network sees it.
 *
 * Places in a frame are in square pixels here: on anamorphic video, x is stretched as on screen.
 * Angles are in radians, clockwise. At an angle of 0 the view's top is the frame's. */
#pragma once

#include "render/geometry.h"

typedef struct {
  gdouble x, y;
} GlfxPoint;

typedef struct {
  GlfxPoint centre;
  gdouble angle;
  /* How many of the frame's pixels one pixel of the view spans, along the view's own x and y. */
  GlfxPoint step;
  gint width, height;
} GlfxView;

/* Where a point of the view, from its top left, lies in the frame. */
GlfxPoint glfx_view_locate (const GlfxView *view, gdouble x, gdouble y);
/* The same for a rectangle. The view's angle must be a multiple of 90 degrees. */
GlfxRect glfx_view_locate_rect (const GlfxView *view, GlfxRect rect);

/* Where a point of the frame lies in the view. */
GlfxPoint glfx_view_find (const GlfxView *view, GlfxPoint point);

/* All of a frame of this @size, stretched to @width by @height. */
GlfxView glfx_view_of_whole (GlfxPoint size, gdouble angle, gint width, gint height);

/* Cuts @whole into the fewest tiles of one size, and returns them as an array of GlfxView. Their
 * sides are at most @max_side and a multiple of @alignment. Neighbours overlap by at least @overlap
 * pixels. */
GArray *glfx_view_cut (const GlfxView *whole, gint max_side, gint alignment, gint overlap);
