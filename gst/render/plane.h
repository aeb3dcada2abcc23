/* One plane of a video frame, while it is open. */
#pragma once

#include "render/picture.h"
#include "render/samples.h"

enum {
  /* The samples in a packed texel: the four bytes of RGBA. */
  GLFX_PACKED_CHANNELS = 4,
  /* The samples in a wide texel: four floats, whose bits hold four bytes each. */
  GLFX_WIDE_CHANNELS = 16,
};

typedef struct {
  /* Its texels, laid over the video's pixels. */
  GlfxPicture *texels;
  /* The layout of the plane's first component. */
  GlfxComponent layout;
  /* Samples in a texel. */
  guint channels;
  /* In a texture of two channels, the second is in alpha, not in green. */
  gboolean luminance_alpha;
  /* The texture has as many 8-bit samples in a texel as fit, whatever pixels they belong to. */
  gboolean packed;
  /* The plane's bytes if it is in system memory, in which case the texture is only a staging copy.
   * Otherwise its `data` is NULL. */
  GlfxBitmap bitmap;
} GlfxPlane;

/* The grid of the plane's texels, if each holds @channels samples. */
static inline GlfxGrid
glfx_plane_get_grid (const GlfxPlane *plane, const GlfxSpace *space, guint channels)
{
  const GlfxComponent *layout = &plane->layout;

  return glfx_grid_cover (space->frame, (gdouble) channels * layout->block_width / layout->stride,
      layout->block_height);
}
