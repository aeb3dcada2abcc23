/* From the planes of a video frame to a picture. */

#include "render/video/matrix.h"
#include "render/video/video.h"
#include "shaders.h"

/* One component of a plane, in red. */
static GlfxPicture *
unpack (const GlfxPlane *plane, GlfxComponent component)
{
  GlfxPicture *samples = glfx_picture_new (plane->texels->space, glfx_unpack_glsl, NULL);

  glfx_picture_set_texels (samples, "plane", plane->texels);
  glfx_picture_set_uniform (samples, "component",
      GLFX_FLOATS (component.block_width, component.stride, component.offset));
  glfx_picture_set_uniform (
      samples, "texel", GLFX_FLOATS (plane->texels->grid.step[GLFX_X], plane->channels));
  glfx_picture_set_uniform (samples, "channel_order",
      plane->luminance_alpha ? (const gfloat[]){ 0, -1, -1, 1 } : (const gfloat[]){ 0, 1, 2, 3 },
      4);
  samples->fixed = TRUE;
  samples->kind = GLFX_NODE_UNPACK;

  if (plane->packed) {
    samples->node.size = component.block_width;
    for (guint channel = 0; channel < plane->channels; channel++) {
      const guint index = channel / component.stride;

      samples->node.offsets[channel] = channel % component.stride == component.offset
          ? (index + 0.5) * component.block_width - plane->texels->grid.step[GLFX_X] / 2
          : G_MAXINT;
    }
  }
  return samples;
}

static GlfxMatrix
gather_components (const GlfxVideo *video, GlfxColourMap map)
{
  GlfxMatrix matrix = { 0 };

  for (guint c = 0; c < glfx_format_count_components (video->info); c++) {
    const GlfxComponent component = glfx_format_get_component (video->info, c);
    const GlfxPlane *plane = &video->planes[component.plane];
    GlfxPicture *samples = plane->texels;
    guint channel = plane->luminance_alpha && component.offset == 1 ? 3 : component.offset;

    if (component.stride != plane->channels) {
      samples = unpack (plane, component);
      channel = 0;
    }
    for (guint out = 0; out < 4; out++)
      glfx_matrix_add (&matrix, out, map.gains[out][c], samples, channel);
  }
  return matrix;
}

GlfxPicture *
glfx_video_decode (const GlfxVideo *video, GlfxColourMap map)
{
  GlfxMatrix matrix = gather_components (video, map);

  for (guint out = 0; out < 4; out++)
    matrix.offsets[out] = map.offsets[out];

  GlfxPicture *straight = glfx_matrix_build (&matrix, video->space);
  straight->opaque = !glfx_format_has_alpha (video->info);
  if (straight->opaque)
    return straight;
  straight = glfx_picture_derive (straight, glfx_least_alpha_glsl);
  straight->kind = GLFX_NODE_LEAST_ALPHA;
  return glfx_picture_premultiply (straight);
}
