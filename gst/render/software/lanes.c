#include "render/software/lanes.h"

#include <math.h>

#include "render/software/packed.h"
#include "shaders.h"

GlfxGrid
glfx_lanes_cover (const GlfxPlane *plane, GlfxRect area, gdouble height)
{
  return glfx_grid_cover (area, plane->texels->grid.step[GLFX_X], height);
}

static gboolean
holds (const GlfxPicture *stored, GlfxGrid grid)
{
  return stored && glfx_pool_is_lent (stored->space->canvas->pool, stored->lease) &&
      glfx_rect_contains (glfx_grid_get_rect (stored->grid), glfx_grid_get_rect (grid));
}

static GlfxPicture *
gather_pixels (GlfxPicture *amount, GlfxRect area)
{
  const GlfxGrid grid = glfx_grid_cover (area, GLFX_PACKED_CHANNELS, 1);

  /* It treats all channels alike, so the ramps of one mask can share that mask's lanes. */
  if (glfx_picture_resolve (amount)->snippet->source == glfx_ramp_glsl) {
    GlfxPicture *ramp = glfx_picture_copy (amount);

    ramp->inputs[0] = gather_pixels (amount->inputs[0], area);
    return glfx_lanes_lay (ramp, grid);
  }
  if (!holds (amount->lanes[0], grid)) {
    GlfxPicture *lanes = glfx_picture_new (amount->space, glfx_lanes_gather_glsl, NULL);

    glfx_picture_set_texels (lanes, "amount", amount);
    amount->lanes[0] = glfx_picture_render (lanes, grid);
  }
  return amount->lanes[0];
}

GlfxPicture *
glfx_lanes_gather (GlfxPicture *amount, const GlfxPlane *plane, GlfxRect area)
{
  const GlfxComponent *layout = &plane->layout;
  const GlfxGrid grid = glfx_lanes_cover (plane, area, layout->block_height);
  /* All planes ask for the same, though their texels end at different pixels. */
  GlfxPicture *pixels = gather_pixels (
      amount, glfx_grid_get_rect (glfx_grid_cover (area, 2 * GLFX_PACKED_CHANNELS, 2)));

  if (layout->block_width == 1)
    return pixels;
  if (!holds (amount->lanes[1], grid)) {
    GlfxPicture *shared = glfx_picture_new (amount->space, glfx_lanes_share_glsl, NULL);

    glfx_picture_set_texels (shared, "pixels", pixels);
    glfx_picture_set_constant (shared, "ROWS", layout->block_height);
    glfx_picture_set_constant (shared, "STRIDE", layout->stride);
    amount->lanes[1] = glfx_picture_render (shared, grid);
  }
  return amount->lanes[1];
}

GlfxPicture *
glfx_lanes_lay (GlfxPicture *picture, GlfxGrid grid)
{
  picture->grid = grid;
  picture->has_lanes = TRUE;
  return picture;
}

GlfxPicture *
glfx_lanes_derive (GlfxPicture *a, const gchar *shader)
{
  return glfx_lanes_lay (glfx_picture_derive (a, shader), a->grid);
}

static GlfxPicture *
mirror (GlfxPicture *texels, const GlfxPlane *plane)
{
  const GlfxComponent *layout = &plane->layout;
  GlfxPicture *mirrored = glfx_picture_new (texels->space, glfx_lanes_mirror_glsl, NULL);

  glfx_picture_set_texels (mirrored, "source", texels);
  glfx_picture_set_constant (mirrored, "STRIDE", layout->stride);
  glfx_picture_set_constant (mirrored, "WIDTH", layout->block_width);
  return mirrored;
}

GlfxPicture *
glfx_lanes_blur (
    GlfxPicture *texels, const GlfxPlane *plane, GlfxGrid grid, gdouble ratio, gint reach)
{
  const gint stride = plane->layout.stride, words = (reach * stride + 3) / 4;
  const gdouble word = grid.step[GLFX_X], apart = 4. / stride;
  gfloat weights[4] = { 0 }, gains[4] = { 0 }, totals[4] = { 0 };

  for (gint lane = 0; lane < 4; lane++) {
    const gdouble away = (gdouble) lane / stride;

    if (lane % stride == 0) {
      weights[lane] = pow (ratio, away * away);
      gains[lane] = pow (ratio, (2 * away + apart) * apart);
    }
    for (gint other = lane % stride - 4 * words; other < 4 * (words + 1); other += stride)
      totals[lane] += pow (ratio, pow ((gdouble) (other - lane) / stride, 2));
  }

  GlfxPicture *inner = glfx_picture_new (texels->space, glfx_lanes_blur_glsl, NULL);
  glfx_picture_set_loop_bound (inner, "MAX_WORDS", words);
  glfx_picture_set_uniform (
      inner, "run", GLFX_FLOATS (word, words, pow (ratio, 2 * apart * apart)));
  glfx_picture_set_uniform (inner, "weights", weights, 4);
  glfx_picture_set_uniform (inner, "gains", gains, 4);
  glfx_picture_set_uniform (inner, "totals", totals, 4);

  GlfxPicture *outer = glfx_picture_copy (inner);
  glfx_picture_set_texels (inner, "source", texels);
  glfx_picture_set_texels (outer, "source", mirror (texels, plane));

  /* The slow way always draws a column, so that it is compiled before a box meets the edge. */
  GlfxRect clear = glfx_rect_grow (glfx_grid_get_rect (grid), 0, grid.step[GLFX_Y]);
  clear.min[GLFX_X] = MAX (clear.min[GLFX_X] + word, words * word);
  clear.max[GLFX_X] = (floor (texels->space->frame.max[GLFX_X] / word) - words) * word;
  glfx_picture_mark_changed (inner, outer, clear);
  return glfx_picture_render (inner, grid);
}
