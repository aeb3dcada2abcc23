/* Moves frames between system memory and textures of the same format. Nothing is copied on the
 * CPU: GL memory has bytes as well as a texture, and transfers itself when it is mapped. */
#pragma once

#include <gst/gl/gl.h>

/* Returns GL memory whose bytes are those of `frame` and whose textures are those of `textures`,
 * and which keeps both buffers. NULL if GL cannot read the bytes as they are laid out. */
GstBuffer *glfx_textures_wrap (GstBuffer *frame, const GstVideoInfo *info, GstBuffer *textures);

/* Whether mapping these textures gives the layout that `info` describes. */
gboolean glfx_textures_has_layout (GstBuffer *textures, const GstVideoInfo *info);

/* Starts the download that mapping them will finish. */
gboolean glfx_textures_start_download (GstBuffer *textures);

/* Copies between textures of different targets. */
gboolean glfx_textures_copy (GstGLContext *context, GstBuffer *from, GstBuffer *to);
