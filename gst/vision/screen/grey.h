/* Rectangles of whole pixels, and simple operations on pictures of 8-bit luma. */
#pragma once

#include "vision/screen/imaging.h"

GlfxArea glfx_area_grow (GlfxArea area, gint x, gint y);
/* An empty area has a width and a height of 0. */
GlfxArea glfx_area_intersect (GlfxArea a, GlfxArea b);
GlfxArea glfx_area_unite (GlfxArea a, GlfxArea b);
gboolean glfx_area_contains (GlfxArea outer, GlfxArea inner);

static inline GlfxArea
glfx_grey_get_area (GlfxGrey grey)
{
  return (GlfxArea){ 0, 0, grey.width, grey.height };
}

static inline guint8 *
glfx_grey_get_row (GlfxGrey grey, gint y)
{
  return grey.data + y * grey.stride;
}

/* These own their pixels, which glfx_grey_clear() frees. A new one is black. */
GlfxGrey glfx_grey_new (gint width, gint height);
GlfxGrey glfx_grey_copy (GlfxGrey grey);
void glfx_grey_clear (GlfxGrey *grey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GlfxGrey, glfx_grey_clear)

/* Returns the part of @grey that lies in @area, without copying its pixels. */
GlfxGrey glfx_grey_crop (GlfxGrey grey, GlfxArea area);
/* The bounds of the pixels in @area that differ by more than a codec's noise. */
GlfxArea glfx_grey_find_change (GlfxGrey a, GlfxGrey b, GlfxArea area);
