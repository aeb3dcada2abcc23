/* A video frame as the textures that hold its planes. A frame in system memory gets staging
 * textures from the pool, and only the part that is needed travels to and from them. */
#pragma once

#include "render/plane.h"
#include "render/video/format.h"

typedef struct GlfxVideo {
  const GlfxSpace *space;
  const GstVideoInfo *info;
  GlfxPlane planes[GST_VIDEO_MAX_PLANES];
  guint n_planes;
  /* Its `buffer` is NULL unless the pixels are in system memory. */
  GstVideoFrame frame;
  /* The node for the element's input. NULL in any other video. */
  GlfxPicture *picture;
  /* The part that is uploaded if GL reads the frame. At first that is all of it. */
  GlfxRect needed;

  /*< private >*/
  GstMapInfo texture_maps[GST_VIDEO_MAX_PLANES];
} GlfxVideo;

/* Whether the buffer has a texture for each plane that @context can read. */
gboolean glfx_buffer_has_textures (
    GstBuffer *buffer, const GstVideoInfo *info, GstGLContext *context);

/* GST_MAP_GL, or 0 if @buffer is better read as bytes, as a software renderer's often is. */
GstMapFlags glfx_buffer_choose_reading (GstBuffer *buffer, const GlfxCanvas *canvas);

/* It stays open until the canvas's frame ends. GL memory has bytes as well as textures, and is
 * opened as textures only with GST_MAP_GL in @access. Returns NULL after failing the canvas. */
GlfxVideo *glfx_video_open (
    GlfxCanvas *canvas, const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags access);

/* The samples to a texel in which @canvas packs the planes of @info, or 0 if it does not. */
static inline guint
glfx_video_choose_packing (const GlfxCanvas *canvas, const GstVideoInfo *info)
{
  return canvas->packing && glfx_format_can_pack (info) ? GLFX_PACKED_CHANNELS : 0;
}

/* Returns a plane in system memory with a new staging texture, which packs @channels samples in a
 * texel unless that is 0. If the plane @is_read, it is uploaded when it is first used. */
GlfxPlane glfx_video_stage_plane (
    const GlfxVideo *video, guint index, guint channels, gboolean is_read);
/* Copies the texels that touch @rect from the staging textures, if there are any, to the frame. */
void glfx_video_download (const GlfxVideo *video, GlfxRect rect);

/* A node of the @kind GLFX_NODE_VIDEO or GLFX_NODE_GREY_VIDEO, for the element's input. */
GlfxPicture *glfx_video_show (const GlfxVideo *video, GlfxNodeKind kind);

/* In decode.c. */
GlfxPicture *glfx_video_decode (const GlfxVideo *video, GlfxColourMap map);

/* In encode.c. The texels of a plane, for its own texture or for a packed staging texture. */
GlfxPicture *glfx_video_encode_plane (const GlfxVideo *video, guint index, GlfxPicture *picture);

/* In output.c. The pixels that encoding reads in order to write @rect. */
GlfxRect glfx_video_find_blocks (const GlfxSpace *space, GlfxRect rect);
/* Writes the texels that touch @rect, and leaves the others. */
void glfx_video_patch (const GlfxVideo *video, GlfxPicture *picture, GlfxRect rect);
/* Writes the whole frame. Where @picture equals that of @source, its planes are copied. */
void glfx_video_encode (const GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source);
