/* Moves frames that are in GL memory, where the effects pass them through. */
#pragma once

#include <gst/gl/gl.h>

/* Starts the download that mapping them will finish. */
gboolean glfx_textures_start_download (GstBuffer *textures);

/* Copies between textures of different targets. */
gboolean glfx_textures_copy (GstGLContext *context, GstBuffer *from, GstBuffer *to);
