/* From a picture to the planes of a video frame. */

#include <math.h>

#include "render/draw.h"
#include "render/matrix.h"
#include "render/video.h"
#include "shaders.h"

/* Over this share of its sigma, a Gaussian's result is a straight line to half a code. */
#define STRAIGHT_SIGMAS 0.4

/* No texel of any format stands for more pixels than this along a side. */
enum {
  MAX_TEXEL_PIXELS = 8
};

/* The mean of the pixels that share a sample. */
typedef struct {
  gdouble left;
  guint width, height;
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

static gboolean
is_straight_over (const GlfxPicture *picture, gdouble pixels)
{
  return pixels <= picture->softness * STRAIGHT_SIGMAS;
}

static GlfxPicture *
average (const Encoder *encoder, const Block *block)
{
  GlfxPicture *picture = encoder->picture;

  if (encoder->run_pixels == 1 && block->height == 1)
    return picture;

  const gboolean middle_will_do = is_straight_over (picture, MAX (block->width, block->height));
  const guint columns = middle_will_do ? 1 : block->width,
              rows = middle_will_do ? 1 : block->height;
  GlfxPicture *mean = glfx_picture_new (picture->canvas, glfx_block_glsl, NULL);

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

/* The colour for sample @index of a component in the run, or for a place between two. */
static GlfxPicture *
get_colour (Encoder *encoder, GlfxComponent component, gdouble index)
{
  Block block = { index * component.block_width, component.block_width, component.block_height };

  for (guint i = 0; i < encoder->n_blocks; i++) {
    if (encoder->blocks[i].left == block.left && encoder->blocks[i].width == block.width)
      return encoder->blocks[i].colour;
  }

  /* Weighted colour is the picture over black, which is right for a format without alpha. */
  block.colour = average (encoder, &block);
  if (glfx_format_has_alpha (encoder->video->info))
    block.colour = glfx_picture_straighten (block.colour);
  encoder->blocks[encoder->n_blocks++] = block;
  return block.colour;
}

static void
add_sample (Encoder *encoder, GlfxMatrix *matrix, guint channel, guint c, guint index)
{
  const GlfxColourMap map = glfx_format_get_encoding (encoder->video->info);
  const GlfxComponent component = glfx_format_get_component (encoder->video->info, c);
  const guint last = encoder->run_samples / component.stride - 1;
  const gboolean on_a_line = last > 1 && encoder->picture->opaque &&
      is_straight_over (encoder->picture, last * component.block_width);

  for (guint in = 0; in < 4 && !on_a_line; in++)
    glfx_matrix_add (matrix, channel, map.gains[c][in], get_colour (encoder, component, index), in);

  /* Two points give the line. It fits a curve best if they are spread as widely as the samples. */
  for (gint side = -1; side <= 1 && on_a_line; side += 2) {
    const gdouble middle = last / 2., offset = side * sqrt (last * (last + 2) / 12.);
    const gdouble share = (1 + (index - middle) / offset) / 2;
    GlfxPicture *point = get_colour (encoder, component, middle + offset);

    for (guint in = 0; in < 4; in++)
      glfx_matrix_add (matrix, channel, map.gains[c][in] * share, point, in);
  }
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
  return glfx_matrix_build (&matrix, encoder->video->canvas);
}

/* A soft picture is stored in few rows. It is enough to encode those, and to stretch them. */
static GlfxPicture *
encode_few_rows (const Encoder *encoder, GlfxPicture *texels)
{
  const GlfxGrid *stored = &encoder->picture->grid;
  GlfxGrid grid = encoder->video->planes[encoder->plane].texels->grid;

  if (stored->step[GLFX_Y] < 2 * grid.step[GLFX_Y])
    return texels;

  grid.origin[GLFX_Y] = stored->origin[GLFX_Y];
  grid.step[GLFX_Y] = stored->step[GLFX_Y];
  /* With a spare row and column, the stretch need not keep within the grid. */
  grid.count[GLFX_Y] = stored->count[GLFX_Y] + 1;
  grid.count[GLFX_X]++;
  texels = glfx_picture_render (texels, grid);
  glfx_picture_drop_bounds (texels);
  texels->bilinear = TRUE;
  return texels;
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
  if (plane->packed && picture->softness > 0 && picture->opaque)
    texels = encode_few_rows (&encoder, texels);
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
  if (!video->canvas->overshoots || !GST_VIDEO_INFO_IS_YUV (video->info))
    return picture;

  const GlfxColourMap map = glfx_format_get_encoding (video->info);
  const gboolean has_alpha = glfx_format_has_alpha (video->info);
  GlfxPicture *fitted =
      glfx_picture_derive (has_alpha ? glfx_picture_straighten (picture) : picture, glfx_fit_glsl);
  gfloat encoding[4 * 4];

  for (guint c = 0; c < 4; c++) {
    for (guint in = 0; in < 4; in++)
      encoding[4 * in + c] = in < 3 ? map.gains[c][in] : map.offsets[c];
  }
  glfx_picture_set_uniform (fitted, "encoding", encoding, G_N_ELEMENTS (encoding));
  fitted->fixed = TRUE;
  return has_alpha ? glfx_picture_weight (fitted) : fitted;
}

/* Draws either the texels that touch @rect or those around it. */
static void
encode_part (const GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source, GlfxRect rect,
    gboolean around)
{
  const GlfxRect frame = video->canvas->frame;
  const GlfxRect read = glfx_rect_grow (rect, MAX_TEXEL_PIXELS, MAX_TEXEL_PIXELS);
  GlfxPicture *settled = NULL;

  for (guint i = 0; i < video->n_planes; i++) {
    const GlfxTarget target = { video->planes[i].texels->texture, video->planes[i].texels->grid };
    GlfxPicture *texels = source->planes[i].texels;

    if (picture != source->picture || !can_copy (video, i, source)) {
      if (!settled)
        settled = glfx_picture_settle (fit_to_codes (video, picture),
            around ? frame : glfx_rect_intersect (read, frame), count_reads (video));
      texels = encode_plane (video, i, settled);
    }
    (around ? glfx_picture_draw_around : glfx_picture_draw) (texels, &target, rect);
  }
}

void
glfx_video_encode (const GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source)
{
  const GlfxRect changed = picture->outside ? picture->changed : video->canvas->frame;

  encode_part (video, picture, source, changed, FALSE);
  if (picture->outside)
    encode_part (video, picture->outside, source, changed, TRUE);
}
