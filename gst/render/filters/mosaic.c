#include <math.h>

#include "render/cpu/cpu.h"
#include "render/filters/linear.h"
#include "shaders.h"

typedef struct {
  GlfxRect read;
  gdouble height;
} Rows;

static GlfxPicture *
average_along (GlfxPicture *picture, GlfxAxis axis, GlfxGrid grid, gdouble cell)
{
  const gdouble longest = MIN (ceil (grid.step[axis]), picture->space->frame.max[axis]);
  GlfxPicture *means = glfx_picture_new (picture->space, glfx_mosaic_mean_glsl, NULL);

  glfx_picture_set_texels (means, "source", picture);
  glfx_picture_set_constant (means, "AXIS", axis);
  glfx_picture_set_loop_bound (means, "MAX_GROUPS", ceil ((longest + cell - 1) / cell / 4));
  glfx_picture_set_uniform (means, "size", GLFX_FLOATS (grid.step[axis]));
  glfx_picture_set_uniform (means, "cell", GLFX_FLOATS (cell));
  return glfx_picture_render (means, grid);
}

static GlfxPicture *
average_rows (GlfxPicture *picture, gconstpointer data)
{
  const Rows *rows = data;

  /* The loop is unrolled, so a long shader in it would take long to compile. */
  picture = glfx_picture_cache (picture, rows->read, 2);
  return average_along (picture, GLFX_Y,
      glfx_grid_cover (rows->read, glfx_picture_get_cell (picture, GLFX_X), rows->height),
      glfx_picture_get_cell (picture, GLFX_Y));
}

static GlfxPicture *
draw (const GlfxSpace *space, GlfxPicture *picture, GlfxPicture *weight, const GlfxNode *node)
{
  const gdouble size = node->size;
  const gdouble width = MAX (size / space->pixel_aspect, 1);
  const GlfxGrid blocks =
      glfx_grid_cover (glfx_grid_get_rect (glfx_grid_cover (node->area, 1, 1)), width, size);
  const Rows rows = { glfx_rect_intersect (glfx_grid_get_rect (blocks), space->frame), size };
  const GlfxLease mark = glfx_pool_get_latest (space->canvas->pool);
  /* On a GPU, a pass for each plane would save some taps but draw more bytes. */
  GlfxPicture *bands = space->canvas->software
      ? glfx_filter_inputs (picture, GLFX_Y, average_rows, &rows)
      : average_rows (picture, &rows);
  GlfxPicture *means = average_along (bands, GLFX_X, blocks, 1);
  GlfxPicture *mosaic = glfx_picture_new (space, glfx_mosaic_glsl, NULL);

  glfx_picture_set_texels (mosaic, "means", means);
  glfx_picture_set_uniform (mosaic, "size", GLFX_FLOATS (width, size));
  glfx_picture_set_uniform (
      mosaic, "core", GLFX_FLOATS (0, 0, space->frame.max[GLFX_X], space->frame.max[GLFX_Y]));
  mosaic->kind = GLFX_NODE_CELLS;
  mosaic->opaque = picture->opaque;
  glfx_pictures_keep (space->canvas, mark, &mosaic, 1);
  return mosaic;
}

GlfxPicture *
glfx_picture_mosaic (GlfxPicture *picture, gdouble size, GlfxRect area)
{
  return glfx_cpu_defer (
      GLFX_NODE_MOSAIC, picture->space, picture, NULL, (GlfxNode){ draw, area, size });
}

GlfxPicture *
glfx_picture_trim_mosaic (const GlfxPicture *given, GlfxRect box)
{
  /* Settling changes how the picture is held, and not what it shows. */
  const GlfxPicture *mosaic = glfx_picture_settle ((GlfxPicture *) given);
  const gdouble *size = mosaic->inputs[0]->grid.step;
  const GlfxRect shown = glfx_rect_intersect (box, mosaic->space->frame);
  const GlfxRect core =
      glfx_rect_grow (shown, -MIN (size[GLFX_X], glfx_rect_get_size (shown, GLFX_X)) / 2,
          -MIN (size[GLFX_Y], glfx_rect_get_size (shown, GLFX_Y)) / 2);
  GlfxPicture *trimmed = glfx_picture_copy (mosaic);

  glfx_picture_set_uniform (trimmed, "core",
      GLFX_FLOATS (core.min[GLFX_X], core.min[GLFX_Y], core.max[GLFX_X], core.max[GLFX_Y]));
  return trimmed;
}
