/* Fills holes by the push-pull method of Gortler and others. Weighted means are taken over ever
 * larger cells, and then each level fills the gaps of the next finer one. */

#include "render/picture.h"
#include "shaders.h"

/* The side of the finest cells in pixels, as in inpaint_cells.glsl. No format has larger chroma
 * samples, so a hole's colour cannot leak into a cell that has weight. */
#define CELL 4
/* The fill is made from this many pixels around the area. */
#define RING 16
/* A cell has full weight once a quarter of the finer cells under it have. */
#define GAIN 4
/* The coarsest level has nothing to fall back on, so any weight at all becomes full. */
#define LAST_GAIN 1e7

static GlfxPicture *
draw_level (GlfxPicture *own, GlfxPicture *other, GlfxRect area, gdouble cell, gdouble gain)
{
  GlfxPicture *level = glfx_picture_new (other->space, glfx_inpaint_level_glsl, NULL);

  glfx_picture_set_input (level, "own", own);
  glfx_picture_set_input (level, "other", other);
  glfx_picture_set_uniform (level, "spread", GLFX_FLOATS (0.75 * other->grid.step[GLFX_X]));
  glfx_picture_set_uniform (level, "gain", GLFX_FLOATS (gain));
  return glfx_picture_render (level, glfx_grid_cover (area, cell, cell));
}

static GlfxPicture *
fill_gaps (GlfxPicture *cells, GlfxRect area)
{
  const gdouble cell = cells->grid.step[GLFX_X];

  if (MAX (cells->grid.count[GLFX_X], cells->grid.count[GLFX_Y]) <= 2)
    return draw_level (NULL, cells, area, cell, LAST_GAIN);
  return draw_level (
      cells, fill_gaps (draw_level (NULL, cells, area, 2 * cell, GAIN), area), area, cell, 1);
}

static GlfxPicture *
fill (const GlfxPicture *self, gboolean takes_transparency)
{
  const GlfxRect area = self->node.reads;
  GlfxPicture *cells = glfx_picture_new (self->space, glfx_inpaint_cells_glsl, NULL);

  /* The loop is unrolled, so a long shader in it would take long to compile. */
  glfx_picture_set_texels (cells, "source", glfx_picture_cache (self->inputs[0], area, 2));
  glfx_picture_set_texels (cells, "hole", glfx_picture_cache (self->inputs[1], area, 2));
  glfx_picture_set_constant (cells, "TRANSPARENCY", takes_transparency);

  GlfxPicture *filled =
      fill_gaps (glfx_picture_render (cells, glfx_grid_cover (area, CELL, CELL)), area);
  filled->bilinear = TRUE;
  return filled;
}

/* The weight takes the place of alpha, so transparency needs a pyramid of its own. */
static GlfxPicture *
draw (const GlfxPicture *self)
{
  GlfxPicture *result = glfx_picture_derive (fill (self, FALSE), glfx_inpaint_colour_glsl);

  glfx_picture_set_input (result, "transparency", self->opaque ? NULL : fill (self, TRUE));
  return result;
}

GlfxPicture *
glfx_picture_inpaint (GlfxPicture *picture, GlfxPicture *hole, GlfxRect area)
{
  const GlfxRect reads = glfx_rect_intersect (
      glfx_grid_get_rect (glfx_grid_cover (glfx_rect_grow (area, RING, RING), CELL, CELL)),
      picture->space->frame);

  return glfx_picture_new_node (
      GLFX_NODE_PASSES, picture->space, (GlfxNode){ draw, area, reads }, picture, hole);
}
