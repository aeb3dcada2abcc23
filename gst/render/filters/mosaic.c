#include <math.h>

#include "render/filters/linear.h"
#include "render/patches.h"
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

static GlfxGrid
find_blocks (const GlfxSpace *space, gdouble size, GlfxRect area)
{
  return glfx_grid_cover (
      glfx_grid_get_rect (glfx_grid_cover (area, 1, 1)), MAX (size / space->pixel_aspect, 1), size);
}

static GlfxPicture *
draw (const GlfxPicture *self)
{
  const GlfxSpace *space = self->space;
  GlfxPicture *picture = self->inputs[0];
  const GlfxGrid blocks = find_blocks (space, self->node.size, self->node.area);
  const Rows rows = { self->node.reads, self->node.size };
  /* On a GPU, a pass for each plane would save some taps but draw more bytes. */
  GlfxPicture *bands = space->canvas->software
      ? glfx_filter_inputs (picture, GLFX_Y, average_rows, &rows)
      : average_rows (picture, &rows);
  GlfxPicture *means = average_along (bands, GLFX_X, blocks, 1);
  GlfxPicture *mosaic = glfx_picture_new (space, glfx_mosaic_glsl, NULL);

  glfx_picture_set_texels (mosaic, "means", means);
  glfx_picture_set_uniform (mosaic, "size", GLFX_FLOATS (blocks.step[GLFX_X], blocks.step[GLFX_Y]));
  glfx_picture_set_box (mosaic, space->frame);
  mosaic->kind = GLFX_NODE_BLOCKS;
  return mosaic;
}

GlfxPicture *
glfx_picture_mosaic (GlfxPicture *picture, gdouble size, GlfxRect area)
{
  const GlfxSpace *space = picture->space;
  const GlfxRect reads =
      glfx_rect_intersect (glfx_grid_get_rect (find_blocks (space, size, area)), space->frame);

  return glfx_picture_new_node (
      GLFX_NODE_MOSAIC, space, (GlfxNode){ draw, area, reads, size }, picture, NULL);
}

GlfxPicture *
glfx_picture_trim_mosaic (const GlfxPicture *mosaic, GlfxRect box)
{
  const GlfxGrid blocks = find_blocks (mosaic->space, mosaic->node.size, box);
  const GlfxRect shown = glfx_rect_intersect (box, mosaic->space->frame);
  const GlfxRect core =
      glfx_rect_grow (shown, -MIN (blocks.step[GLFX_X], glfx_rect_get_size (shown, GLFX_X)) / 2,
          -MIN (blocks.step[GLFX_Y], glfx_rect_get_size (shown, GLFX_Y)) / 2);

  /* The cast is safe, as settling the mosaic changes how it is stored and not what it shows. */
  return glfx_picture_with_box ((GlfxPicture *) mosaic, core, shown);
}
