/* A video frame in GL memory, as the textures that hold its planes. */
#pragma once

#include "render/plane.h"
#include "render/video/format.h"

typedef struct GlfxVideo {
  const GlfxSpace *space;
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

gboolean glfx_video_is_packed (const GlfxVideo *video);

/* In decode.c. */
GlfxPicture *glfx_video_decode (const GlfxVideo *video, GlfxColourMap map);

/* In encode.c. The texels of a plane, in its own texture or in a stand-in of four channels. */
GlfxPicture *glfx_video_encode_plane (const GlfxVideo *video, guint index, GlfxPicture *picture);
/* In output.c. Where @picture still is that of @source, the planes are copied from there. */
void glfx_video_encode (GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GlfxVideo, glfx_video_close)
