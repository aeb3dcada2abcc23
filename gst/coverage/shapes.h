/* Shapes as a coverage: a picture with an amount, from 0 to 1, in every channel. */
#pragma once

#include "coverage/polygons.h"
#include "render/picture.h"

/* The first two are the choices of region-shape, and all are the values of SHAPE in box.glsl. */
typedef enum {
  GLFX_RECTANGLE,
  GLFX_ELLIPSE,
  /* An ellipse with a soft edge that scales with it. */
  GLFX_OVAL,
} GlfxShape;

typedef struct {
  GlfxShape shape;
  gdouble feather;
  /* The number of boxes may change. A single box is then drawn as many are, so that no new program
   * has to be compiled. */
  gboolean varies;
} GlfxShapeStyle;

/* The part of the frame in which the shape of @box is above 0. */
GlfxRect glfx_shape_get_reach (const GlfxSpace *space, GlfxRect box, GlfxShapeStyle style);

/* Returns the union of @boxes, or NULL if that is 1 everywhere. Sets @bounds to a rectangle outside
 * which it is 0. */
GlfxPicture *glfx_cover_boxes (const GlfxSpace *space, const GlfxRect *boxes, gsize n_boxes,
    GlfxShapeStyle style, GlfxRect *bounds);
/* The same for polygons, but never NULL. */
GlfxPicture *glfx_cover_polygons (
    const GlfxSpace *space, const GlfxPolygons *polygons, gdouble feather, GlfxRect *bounds);
