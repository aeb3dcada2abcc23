/* From a picture to the texels of a plane, for any format. */

#include "render/video/matrix.h"
#include "render/video/video.h"
#include "shaders.h"

/* The mean of the pixels that share a sample. */
typedef struct {
  guint left, width, height;
  GlfxPicture *colour;
} Block;

/* A run is the shortest stretch of whole texels after which a plane's pattern of components
 * repeats. In YUY2 it is four samples, or two pixels. */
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

  GlfxPicture *mean = glfx_picture_average_block (
      picture, encoder->run_pixels, block->left, block->width, block->height);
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

GlfxPicture *
glfx_video_encode_plane (const GlfxVideo *video, guint index, GlfxPicture *picture)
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
