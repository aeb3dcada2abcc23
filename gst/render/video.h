/* A video frame in GL memory, as the textures that hold its planes. */
#pragma once

#include "render/format.h"
#include "render/picture.h"

/* A software renderer takes as long over a texel of one sample as over one of four, and its
 * textures are system memory anyway. So it does best with several of a plane's bytes in a texel. */
enum {
  GLFX_PACKED_CHANNELS = 4,
  GLFX_WIDE_CHANNELS = 16,
};

typedef struct {
  /* Its texels, laid over the video's pixels. */
  GlfxPicture *texels;
  /* Samples in a texel. */
  guint channels;
  /* In a texture of two channels, the second is in alpha, not in green. */
  gboolean luminance_alpha;
  /* The texture is a stand-in with several samples in a texel, copied from or to system memory. */
  gboolean packed;
  GstMapInfo map;
} GlfxPlane;

typedef struct {
  GlfxCanvas *canvas;
  const GstVideoInfo *info;
  GlfxPlane planes[GST_VIDEO_MAX_PLANES];
  guint n_planes;
  /* What it shows, in its own pixels, when it is open for reading. */
  GlfxPicture *picture;
} GlfxVideo;

/* @access is GST_MAP_READ or GST_MAP_WRITE. Close the video whether or not this succeeds. */
gboolean glfx_video_open (GlfxVideo *video, GlfxCanvas *canvas, const GstVideoInfo *info,
    GstBuffer *buffer, GstMapFlags access);
void glfx_video_close (GlfxVideo *video);
/* Gives a packed plane that is yet to be written texels of four floats, whose bits are its bytes.
 */
void glfx_video_widen (GlfxVideo *video, guint index);

/* In decode.c. glfx_video_open() calls it. */
GlfxPicture *glfx_video_decode (const GlfxVideo *video, GlfxColourMap map);

/* In encode.c. Where @picture still is that of @source, the planes are copied from there. */
void glfx_video_encode (GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GlfxVideo, glfx_video_close)
