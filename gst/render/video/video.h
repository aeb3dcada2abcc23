/* A video frame in GL memory, as the textures that hold its planes. */
#pragma once

#include "render/plane.h"
#include "render/video/format.h"

typedef struct {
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

/* In decode.c. */
GlfxPicture *glfx_video_decode (const GlfxVideo *video, GlfxColourMap map);

/* In encode.c. Where @picture still is that of @source, the planes are copied from there. */
void glfx_video_encode (GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GlfxVideo, glfx_video_close)
