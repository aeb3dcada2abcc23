/* Draws a picture into the planes of a video frame. */

#include "render/llvmpipe/packed.h"
#include "render/llvmpipe/tiles.h"
#include "render/video/video.h"
#include "shaders.h"

/* Every texel of every format lies within such a block of pixels. */
enum {
  BLOCK_WIDTH = 32,
  BLOCK_HEIGHT = 2,
};

typedef struct {
  const GlfxVideo *source;
  /* As it was before any plane was widened. */
  GlfxVideo video;
  GlfxTarget targets[GST_VIDEO_MAX_PLANES];
  gboolean is_wide;
} Output;

static gboolean
can_copy (const GlfxVideo *video, guint index, const GlfxVideo *source)
{
  return glfx_format_is_same (video->info, source->info) &&
      video->planes[index].channels == source->planes[index].channels;
}

/* How often encoding reads each pixel of a picture. */
static guint
count_reads (const GlfxVideo *video)
{
  const gboolean interleaved = video->n_planes == 1 && video->info->finfo->w_sub[1] > 0;

  return interleaved ? 2 : video->n_planes;
}

/* As a mat4, whose columns are the gains of red, green and blue, and the offsets. */
static void
get_encoding (const GlfxVideo *video, gfloat encoding[4 * 4])
{
  const GlfxColourMap map = glfx_format_get_encoding (video->info);

  for (guint c = 0; c < 4; c++) {
    for (guint in = 0; in < 4; in++)
      encoding[4 * in + c] = in < 3 ? map.gains[c][in] : map.offsets[c];
  }
}

static GlfxPicture *
fit_to_codes (const GlfxVideo *video, GlfxPicture *picture)
{
  if (!video->space->canvas->overshoots || !GST_VIDEO_INFO_IS_YUV (video->info))
    return picture;

  const gboolean has_alpha = glfx_format_has_alpha (video->info);
  GlfxPicture *fitted = glfx_picture_derive (
      has_alpha ? glfx_picture_unpremultiply (picture) : picture, glfx_clip_glsl);
  gfloat encoding[4 * 4];

  get_encoding (video, encoding);
  glfx_picture_set_uniform (fitted, "encoding", encoding, G_N_ELEMENTS (encoding));
  fitted->fixed = TRUE;
  return has_alpha ? glfx_picture_premultiply (fitted) : fitted;
}

static gboolean
can_tile (const GlfxVideo *video)
{
  return glfx_video_is_packed (video) && video->space->canvas->storage.type == GL_FLOAT &&
      video->info->finfo->h_sub[GST_VIDEO_COMP_U] == 1 && !GST_VIDEO_INFO_HAS_ALPHA (video->info);
}

/* What the planes are drawn from. */
static GlfxPicture *
prepare (const GlfxVideo *video, GlfxPicture *picture, GlfxRect area)
{
  gfloat encoding[4 * 4];

  picture = fit_to_codes (video, picture);
  if (!can_tile (video))
    return glfx_picture_cache (picture, area, count_reads (video));

  get_encoding (video, encoding);
  return glfx_tiles_encode (picture, encoding, area);
}

/* Draws either the texels that touch @rect or those around it. */
static void
draw_part (const Output *output, GlfxPicture *picture, GlfxRect rect, gboolean around)
{
  const GlfxVideo *video = &output->video, *source = output->source;
  const GlfxRect frame = video->space->frame;
  const GlfxGrid blocks = glfx_grid_cover (glfx_rect_grow (rect, 1, 1), BLOCK_WIDTH, BLOCK_HEIGHT);
  const GlfxRect area = around ? frame : glfx_rect_intersect (glfx_grid_get_rect (blocks), frame);
  GlfxPicture *prepared = NULL;

  for (guint i = 0; i < video->n_planes; i++) {
    const GlfxPlane *plane = &video->planes[i];
    GlfxPicture *texels;

    if (picture == source->picture && can_copy (video, i, source)) {
      GlfxPlane original = source->planes[i];

      if (output->is_wide)
        glfx_plane_pack (&original, video->space, GLFX_WIDE_CHANNELS);
      texels = original.texels;
    } else {
      prepared = prepared ? prepared : prepare (video, picture, area);
      texels = can_tile (video)
          ? glfx_tiles_get_plane (prepared, plane, glfx_format_get_first_component (video->info, i))
          : glfx_video_encode_plane (video, i, prepared);
      texels = output->is_wide ? glfx_plane_widen (plane, texels) : texels;
    }
    (around ? glfx_picture_draw_around : glfx_picture_draw) (texels, &output->targets[i], rect);
  }
}

void
glfx_video_encode (GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source)
{
  const GlfxRect changed = picture->outside ? picture->changed : video->space->frame;
  Output output = { source, *video,
    .is_wide = can_tile (video) && glfx_plane_can_widen (video->planes) };

  for (guint i = 0; i < video->n_planes; i++) {
    GlfxPlane *plane = &video->planes[i];

    if (output.is_wide)
      glfx_plane_pack (plane, video->space, GLFX_WIDE_CHANNELS);
    output.targets[i] = (GlfxTarget){ plane->texels->texture, plane->texels->grid };
  }
  draw_part (&output, picture, changed, FALSE);
  if (picture->outside)
    draw_part (&output, picture->outside, changed, TRUE);
}
