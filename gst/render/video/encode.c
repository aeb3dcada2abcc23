/* From a picture to the planes of a video frame. */

#include "render/software/curve.h"
#include "render/software/lanes.h"
#include "render/video/matrix.h"
#include "render/video/video.h"
#include "shaders.h"

/* Over this share of its sigma, a Gaussian's result is a straight line to half a code. */
#define STRAIGHT_SIGMAS 0.4

/* No texel of any format stands for more pixels than this along a side. */
enum {
  MAX_TEXEL_PIXELS = 8
};

/* The mean of the pixels that share a sample. */
typedef struct {
  guint left, width, height;
  GlfxPicture *colour;
} Block;

/* A plane's texels repeat their pattern with each run of pixels. */
typedef struct {
  const GlfxVideo *video;
  GlfxPicture *picture;
  guint plane;
  guint run_samples;
  guint run_pixels;
  Block blocks[4];
  guint n_blocks;
} Encoder;

static GlfxPicture *
average (const Encoder *encoder, const Block *block)
{
  GlfxPicture *picture = encoder->picture;

  if (encoder->run_pixels == 1 && block->height == 1)
    return picture;

  const gboolean middle_will_do =
      MAX (block->width, block->height) <= picture->softness * STRAIGHT_SIGMAS;
  const guint columns = middle_will_do ? 1 : block->width,
              rows = middle_will_do ? 1 : block->height;
  GlfxPicture *mean = glfx_picture_new (picture->space, glfx_block_glsl, NULL);

  glfx_picture_set_texels (mean, "source", picture);
  glfx_picture_set_constant (mean, "COLUMNS", columns);
  glfx_picture_set_constant (mean, "ROWS", rows);
  glfx_picture_set_uniform (mean, "run", GLFX_FLOATS (encoder->run_pixels));
  glfx_picture_set_uniform (
      mean, "first", GLFX_FLOATS (block->left + 0.5 * block->width / columns, (1. - rows) / 2));
  mean->opaque = picture->opaque;
  mean->fixed = TRUE;
  return mean;
}

static GlfxPicture *
unpremultiply (GlfxPicture *picture, const GstVideoInfo *info)
{
  if (picture->opaque)
    return picture;

  GlfxPicture *straight = glfx_picture_derive (picture, glfx_output_alpha_glsl);
  const gdouble code = glfx_format_get_code_size (info, GST_VIDEO_COMP_A);

  glfx_picture_set_uniform (straight, "least_visible", GLFX_FLOATS (0.51 * code));
  straight->fixed = TRUE;
  return straight;
}

/* The colour for sample @index of a component in the run. */
static GlfxPicture *
get_colour (Encoder *encoder, GlfxComponent component, guint index)
{
  Block block = { index * component.block_width, component.block_width, component.block_height };

  for (guint i = 0; i < encoder->n_blocks; i++) {
    if (encoder->blocks[i].left == block.left && encoder->blocks[i].width == block.width)
      return encoder->blocks[i].colour;
  }

  /* Premultiplied colour is the picture over black, which is right for a format without alpha. */
  block.colour = average (encoder, &block);
  if (glfx_format_has_alpha (encoder->video->info))
    block.colour = unpremultiply (block.colour, encoder->video->info);
  encoder->blocks[encoder->n_blocks++] = block;
  return block.colour;
}

static void
add_sample (Encoder *encoder, GlfxMatrix *matrix, guint channel, guint c, guint index)
{
  const GlfxColourMap map = glfx_format_get_encoding (encoder->video->info);
  const GlfxComponent component = glfx_format_get_component (encoder->video->info, c);

  for (guint in = 0; in < 4; in++)
    glfx_matrix_add (matrix, channel, map.gains[c][in], get_colour (encoder, component, index), in);
  matrix->offsets[channel] = map.offsets[c];
}

/* The texel that starts at sample @first of each run. Channels that hold no component are 1. */
static GlfxPicture *
encode_texel (Encoder *encoder, guint first)
{
  const GstVideoInfo *info = encoder->video->info;
  GlfxMatrix matrix = { .offsets = { 1, 1, 1, 1 } };

  for (guint channel = 0; channel < encoder->video->planes[encoder->plane].channels; channel++) {
    for (guint c = 0; c < glfx_format_count_components (info); c++) {
      const GlfxComponent component = glfx_format_get_component (info, c);
      const guint sample = first + channel;

      if (component.plane == encoder->plane && sample % component.stride == component.offset)
        add_sample (encoder, &matrix, channel, c, sample / component.stride);
    }
  }
  return glfx_matrix_build (&matrix, encoder->video->space);
}

static GlfxPicture *
encode_plane (const GlfxVideo *video, guint index, GlfxPicture *picture)
{
  const GstVideoInfo *info = video->info;
  const GlfxPlane *plane = &video->planes[index];
  Encoder encoder = { video, picture, index, .run_samples = plane->channels };

  for (guint c = 0; c < glfx_format_count_components (info); c++) {
    const GlfxComponent component = glfx_format_get_component (info, c);

    if (component.plane == index)
      encoder.run_samples = MAX (encoder.run_samples, component.stride);
  }
  const guint run_texels = encoder.run_samples / plane->channels;
  encoder.run_pixels = run_texels * plane->texels->grid.step[GLFX_X];

  GlfxPicture *texels = encode_texel (&encoder, 0);
  if (run_texels == 2) {
    texels = glfx_picture_derive (texels, glfx_alternate_glsl);
    glfx_picture_set_input (texels, "odd", encode_texel (&encoder, plane->channels));
  }
  if (info->finfo->shift[0] > 0) {
    texels = glfx_picture_derive (texels, glfx_quantise_glsl);
    glfx_picture_set_uniform (texels, "codes",
        GLFX_FLOATS (
            glfx_format_get_code_size (info, 0), (1 << GST_VIDEO_INFO_COMP_DEPTH (info, 0)) - 1));
    texels->fixed = TRUE;
  }
  return texels;
}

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

static GlfxPicture *
fit_to_codes (const GlfxVideo *video, GlfxPicture *picture)
{
  if (!video->space->canvas->overshoots || !GST_VIDEO_INFO_IS_YUV (video->info))
    return picture;

  const GlfxColourMap map = glfx_format_get_encoding (video->info);
  const gboolean has_alpha = glfx_format_has_alpha (video->info);
  GlfxPicture *fitted = glfx_picture_derive (
      has_alpha ? glfx_picture_unpremultiply (picture) : picture, glfx_clip_glsl);
  gfloat encoding[4 * 4];

  for (guint c = 0; c < 4; c++) {
    for (guint in = 0; in < 4; in++)
      encoding[4 * in + c] = in < 3 ? map.gains[c][in] : map.offsets[c];
  }
  glfx_picture_set_uniform (fitted, "encoding", encoding, G_N_ELEMENTS (encoding));
  fitted->fixed = TRUE;
  return has_alpha ? glfx_picture_premultiply (fitted) : fitted;
}

static gboolean
is_soft (const GlfxPicture *picture)
{
  return picture->softness > 0 && glfx_picture_is_stored (picture);
}

/* Whether take_shortcut() can do it. */
static gboolean
has_shortcut (GlfxPicture *picture)
{
  picture = glfx_picture_resolve (picture);
  if (picture->snippet->source == glfx_mix_glsl)
    return has_shortcut (picture->inputs[0]) && has_shortcut (picture->inputs[1]);
  return picture->opaque && (picture->video || picture->band > 0 || is_soft (picture));
}

/* A few rows are encoded, and stand for those between them. */
static GlfxPicture *
encode_rows (const GlfxVideo *video, guint index, GlfxPicture *picture, GlfxRect area)
{
  const GlfxPlane *plane = &video->planes[index];
  const gdouble step = picture->band > 0 ? picture->band : picture->grid.step[GLFX_Y];
  const GlfxGrid grid = glfx_lanes_cover (
      plane, glfx_rect_intersect (glfx_rect_grow (area, 0, step), video->space->frame), step);
  GlfxPicture *rows = glfx_picture_render (encode_plane (video, index, picture), grid);

  rows->bilinear = picture->band == 0;
  if (rows->bilinear)
    return rows;

  /* A row on a band's border belongs to the later one, as in mosaic.glsl. */
  GlfxPicture *mean = glfx_picture_new (video->space, glfx_block_glsl, NULL);
  glfx_picture_set_texels (mean, "source", rows);
  glfx_picture_set_constant (mean, "ROWS", plane->layout.block_height);
  glfx_picture_set_uniform (mean, "run", GLFX_FLOATS (grid.step[GLFX_X]));
  glfx_picture_set_uniform (
      mean, "first", GLFX_FLOATS (0.5F, (1. - plane->layout.block_height) / 2 + 0.002));
  mean->fixed = TRUE;
  return mean;
}

/* A packed plane, with about one tap for each texel and picture. */
static GlfxPicture *
take_shortcut (const GlfxVideo *video, guint index, GlfxPicture *picture, GlfxRect area)
{
  picture = glfx_picture_resolve (picture);
  if (picture->video)
    return picture->video->planes[index].texels;
  if (picture->snippet->source != glfx_mix_glsl)
    return encode_rows (video, index, picture, area);

  GlfxPicture *mixed = glfx_lanes_derive (
      take_shortcut (video, index, picture->inputs[0], area), glfx_lanes_mix_glsl);
  glfx_picture_set_input (mixed, "b", take_shortcut (video, index, picture->inputs[1], area));
  glfx_picture_set_input (
      mixed, "amount", glfx_lanes_gather (picture->inputs[2], &video->planes[index], area));
  return mixed;
}

/* The texels of a whole plane, which it widens, or NULL. */
static GlfxPicture *
encode_curve (GlfxVideo *video, guint index, GlfxPicture *picture)
{
  const GlfxColourMap map = glfx_format_get_encoding (video->info);
  GlfxComponent components[4] = { 0 };

  for (guint c = 0; c < glfx_format_count_components (video->info); c++)
    components[c] = glfx_format_get_component (video->info, c);
  return glfx_curve_encode (&video->planes[index], index, components, &map, picture);
}

/* Draws either the texels that touch @rect or those around it. */
static void
encode_part (
    GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source, GlfxRect rect, gboolean around)
{
  const GlfxRect frame = video->space->frame;
  const GlfxRect read = glfx_rect_grow (rect, MAX_TEXEL_PIXELS, MAX_TEXEL_PIXELS);
  const gboolean fits = !video->space->canvas->overshoots;
  GlfxPicture *cached = NULL;

  for (guint i = 0; i < video->n_planes; i++) {
    GlfxPicture *texels =
        picture == source->picture && can_copy (video, i, source) ? source->planes[i].texels : NULL;

    if (!texels && fits && !around && !picture->outside)
      texels = encode_curve (video, i, picture);
    if (!texels && fits && source->picture->video && has_shortcut (picture))
      texels = take_shortcut (video, i, picture, around ? frame : rect);
    if (!texels && !cached)
      cached = glfx_picture_cache (fit_to_codes (video, picture),
          around ? frame : glfx_rect_intersect (read, frame), count_reads (video));
    if (!texels)
      texels = encode_plane (video, i, cached);

    const GlfxTarget target = { video->planes[i].texels->texture, video->planes[i].texels->grid };
    (around ? glfx_picture_draw_around : glfx_picture_draw) (texels, &target, rect);
  }
}

void
glfx_video_encode (GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source)
{
  const GlfxRect changed = picture->outside ? picture->changed : video->space->frame;

  encode_part (video, picture, source, changed, FALSE);
  if (picture->outside)
    encode_part (video, picture->outside, source, changed, TRUE);
}
