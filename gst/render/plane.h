/* One plane of a video frame, while it is open. */
#pragma once

#include "render/picture.h"
#include "render/samples.h"

enum {
  GLFX_PACKED_CHANNELS = 4,
  /* Four floats, whose bits are the bytes. */
  GLFX_WIDE_CHANNELS = 16,
};

typedef struct {
  /* Its texels, laid over the video's pixels. */
  GlfxPicture *texels;
  /* How the first component in it lies. */
  GlfxComponent layout;
  /* Samples in a texel. */
  guint channels;
  /* In a texture of two channels, the second is in alpha, not in green. */
  gboolean luminance_alpha;
  /* The texture has as many 8-bit samples in a texel as fit, whatever pixels they belong to. */
  gboolean packed;
  /* Of a plane in system memory, for which the texture only stands in. Else its data is NULL. */
  GlfxBitmap bitmap;
} GlfxPlane;

/* Where its texels lie if each holds so many samples. */
static inline GlfxGrid
glfx_plane_get_grid (const GlfxPlane *plane, const GlfxSpace *space, guint channels)
{
  const GlfxComponent *layout = &plane->layout;

  return glfx_grid_cover (space->frame, (gdouble) channels * layout->block_width / layout->stride,
      layout->block_height);
}
