/* Draws a picture into the planes of a video frame. */

#include "render/llvmpipe/tiles.h"
#include "render/llvmpipe/wide.h"
#include "render/video/video.h"
#include "shaders.h"

/* No texel of any format, wide ones included, straddles two blocks of this many pixels. */
enum {
  BLOCK_WIDTH = 32,
  BLOCK_HEIGHT = 2,
};

typedef struct {
  /* Two views of the frame: with the textures that are drawn into, and with the texels that the
   * encoder makes. They differ only if `is_wide`. */
  GlfxVideo drawn, encoded;
  gboolean is_wide;
} Output;

/* How often encoding reads each pixel of a picture. */
static guint
count_reads (const GlfxVideo *video)
{
  const gboolean interleaved = video->n_planes == 1 && video->info->finfo->w_sub[1] > 0;

  return interleaved ? 2 : video->n_planes;
}

/* The encoding as a mat4, whose columns are the gains of red, green and blue, and the offsets. */
static void
get_encoding (const GlfxVideo *video, gfloat encoding[4 * 4])
{
  const GlfxColourMap map = glfx_format_get_encoding (video->info);

  for (guint c = 0; c < 4; c++) {
    for (guint in = 0; in < 4; in++)
      encoding[4 * in + c] = in < 3 ? map.gains[c][in] : map.offsets[c];
  }
}

/* Brings colours beyond black or white into the range of Y'CbCr; see clip.glsl. */
static GlfxPicture *
fit_to_codes (const GlfxVideo *video, GlfxPicture *picture)
{
  if (!picture->overshoots || !GST_VIDEO_INFO_IS_YUV (video->info))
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
  return video->planes[0].packed && video->space->canvas->storage.type == GL_FLOAT &&
      video->info->finfo->h_sub[GST_VIDEO_COMP_U] == 1 && !GST_VIDEO_INFO_HAS_ALPHA (video->info);
}

/* Returns the picture that all planes are drawn from, stored if that saves computing it for
 * each. */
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

GlfxRect
glfx_video_find_blocks (const GlfxSpace *space, GlfxRect rect)
{
  const GlfxGrid blocks = glfx_grid_cover (glfx_rect_grow (rect, 1, 1), BLOCK_WIDTH, BLOCK_HEIGHT);

  return glfx_rect_intersect (glfx_grid_get_rect (blocks), space->frame);
}

static Output
begin_output (const GlfxVideo *video)
{
  const GlfxCanvas *canvas = video->space->canvas;
  const guint channels = glfx_video_choose_packing (canvas, video->info);
  Output output = { .encoded = *video };

  for (guint i = 0; video->frame.buffer && i < video->n_planes; i++)
    output.encoded.planes[i] = glfx_video_stage_plane (video, i, channels, FALSE);
  output.drawn = output.encoded;
  output.is_wide = can_tile (&output.encoded) && glfx_canvas_can_widen (canvas);
  for (guint i = 0; output.is_wide && i < video->n_planes; i++)
    output.drawn.planes[i] = glfx_video_stage_plane (video, i, GLFX_WIDE_CHANNELS, FALSE);
  return output;
}

/* Draws either the texels that touch @rect or those around it. */
static void
draw_plane (const Output *output, guint index, GlfxPicture *texels, GlfxRect rect, gboolean around)
{
  const GlfxPicture *plane = output->drawn.planes[index].texels;

  (around ? glfx_picture_draw_around : glfx_picture_draw) (
      texels, &(GlfxTarget){ plane->texture, plane->grid }, rect);
}

static void
draw_part (const Output *output, GlfxPicture *picture, GlfxRect rect, gboolean around)
{
  const GlfxVideo *video = &output->encoded;
  GlfxPicture *prepared = prepare (
      video, picture, around ? video->space->frame : glfx_video_find_blocks (video->space, rect));

  for (guint i = 0; i < video->n_planes; i++) {
    const GlfxPlane *plane = &video->planes[i];
    GlfxPicture *texels = can_tile (video)
        ? glfx_tiles_get_plane (prepared, plane, glfx_format_get_first_component (video->info, i))
        : glfx_video_encode_plane (video, i, prepared);

    draw_plane (output, i,
        output->is_wide ? glfx_texels_widen (texels, plane->texels->grid.step[GLFX_X]) : texels,
        rect, around);
  }
}

/* The frame may be the input too, so nothing reaches it unless all has been drawn. */
static void
end_output (const Output *output, GlfxRect rect)
{
  glfx_canvas_check (output->drawn.space->canvas);
  glfx_video_download (&output->drawn, rect);
}

void
glfx_video_patch (const GlfxVideo *video, GlfxPicture *picture, GlfxRect rect)
{
  const Output output = begin_output (video);

  draw_part (&output, picture, rect, FALSE);
  end_output (&output, rect);
}

void
glfx_video_encode (const GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source)
{
  const GlfxRect changed = picture->outside ? picture->changed : video->space->frame;
  const Output output = begin_output (video);
  const gboolean copies = picture->outside == source->picture &&
      glfx_format_is_same (video->info, source->info) &&
      output.drawn.planes[0].channels == source->planes[0].channels;

  draw_part (&output, picture, changed, FALSE);
  for (guint i = 0; copies && i < video->n_planes; i++)
    draw_plane (&output, i, source->planes[i].texels, changed, TRUE);
  if (picture->outside && !copies)
    draw_part (&output, picture->outside, changed, TRUE);
  end_output (&output, video->space->frame);
}
