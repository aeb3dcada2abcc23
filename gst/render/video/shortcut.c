#include "render/video/shortcut.h"

#include "render/software/cubic.h"
#include "render/software/lanes.h"
#include "render/software/packed.h"
#include "shaders.h"

static gboolean
is_soft (const GlfxPicture *picture)
{
  return picture->softness > 0 && glfx_picture_is_stored (picture);
}

static gboolean
is_known (GlfxPicture *picture)
{
  picture = glfx_picture_resolve (picture);
  if (picture->snippet->source == glfx_mix_glsl)
    return is_known (picture->inputs[0]) && is_known (picture->inputs[1]);
  return picture->opaque && (picture->video || picture->band > 0 || is_soft (picture));
}

gboolean
glfx_shortcut_exists (const GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source)
{
  if (video->space->canvas->overshoots)
    return FALSE;
  return source->picture->video
      ? is_known (picture)
      : glfx_video_is_packed (video) && picture->opaque && is_soft (picture);
}

/* A few rows stand for those between them. */
static GlfxRect
find_rows (const GlfxPicture *picture, GlfxRect area, gdouble step)
{
  return glfx_rect_intersect (glfx_rect_grow (area, 0, step), picture->space->frame);
}

static GlfxPicture *
encode_rows (const GlfxVideo *video, guint index, GlfxPicture *picture, GlfxRect area, gdouble step)
{
  const GlfxGrid grid =
      glfx_lanes_cover (&video->planes[index], find_rows (picture, area, step), step);

  return glfx_lanes_lay (
      glfx_picture_render (glfx_video_encode_plane (video, index, picture), grid), grid);
}

/* A row on a band's border belongs to the later one, as in mosaic.glsl. */
static GlfxPicture *
encode_bands (const GlfxVideo *video, guint index, GlfxPicture *picture, GlfxRect area)
{
  const guint height = video->planes[index].layout.block_height;
  GlfxPicture *rows = encode_rows (video, index, picture, area, picture->band);
  GlfxPicture *mean = glfx_picture_new (video->space, glfx_block_glsl, NULL);

  glfx_picture_set_texels (mean, "source", rows);
  glfx_picture_set_constant (mean, "ROWS", height);
  glfx_picture_set_uniform (mean, "run", GLFX_FLOATS (rows->grid.step[GLFX_X]));
  glfx_picture_set_uniform (mean, "first", GLFX_FLOATS (0.5F, (1. - height) / 2 + 0.002));
  mean->fixed = TRUE;
  return mean;
}

static GlfxPicture *
encode_soft (const GlfxVideo *video, guint index, GlfxPicture *picture, GlfxRect area)
{
  const GlfxPlane *plane = &video->planes[index];
  const gdouble step = picture->grid.step[GLFX_Y];
  const guint cell = glfx_cubic_choose_cell (video->space->canvas, picture->softness);

  /* Cubics need luma in a plane of its own. */
  if (cell == 0 || video->planes[0].layout.stride > 1) {
    GlfxPicture *rows = encode_rows (video, index, picture, area, step);

    rows->bilinear = TRUE;
    return rows;
  }

  const GlfxColourMap map = glfx_format_get_encoding (video->info);
  GlfxPicture *cubics =
      glfx_cubic_sample (picture, plane, &map, glfx_format_get_first_component (video->info, index),
          glfx_grid_cover (find_rows (picture, area, step), cell, step));
  return glfx_cubic_spread (cubics, plane, cell, area);
}

GlfxPicture *
glfx_shortcut_take (
    const GlfxVideo *video, guint plane, GlfxPicture *picture, GlfxRect area, gboolean wide)
{
  picture = glfx_picture_resolve (picture);
  if (picture->video) {
    const GlfxPlane *own = &picture->video->planes[plane];

    return wide ? glfx_plane_read_wide (own) : own->texels;
  }
  if (picture->snippet->source != glfx_mix_glsl)
    return (picture->band > 0 ? encode_bands : encode_soft) (video, plane, picture, area);

  GlfxPicture *mixed = glfx_lanes_derive (
      glfx_shortcut_take (video, plane, picture->inputs[0], area, wide), glfx_lanes_mix_glsl);
  glfx_picture_set_input (
      mixed, "b", glfx_shortcut_take (video, plane, picture->inputs[1], area, wide));
  glfx_picture_set_input (
      mixed, "amount", glfx_lanes_gather (picture->inputs[2], &video->planes[plane], area));
  return mixed;
}
