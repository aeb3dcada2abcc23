/* One plane of a video frame, while it is mapped. */
#pragma once

#include "render/picture.h"
#include "render/samples.h"

typedef struct {
  /* Its texels, laid over the video's pixels. */
  GlfxPicture *texels;
  /* How the first component in it lies. */
  GlfxComponent layout;
  /* Samples in a texel. */
  guint channels;
  /* In a texture of two channels, the second is in alpha, not in green. */
  gboolean luminance_alpha;
  /* The texture is a stand-in with several samples in a texel, copied from or to system memory. */
  gboolean packed;
  GstMapInfo map;
} GlfxPlane;

/* Where its texels lie if each holds so many samples. */
static inline GlfxGrid
glfx_plane_get_grid (const GlfxPlane *plane, const GlfxSpace *space, guint channels)
{
  const GlfxComponent *layout = &plane->layout;

  return glfx_grid_cover (space->frame, (gdouble) channels * layout->block_width / layout->stride,
      layout->block_height);
}
