/* Downloads and copies frames in GL memory, for the adapters. */
#pragma once

#include <gst/gl/gl.h>

/* Starts to download the textures into their pixel buffers. Mapping them waits for that. */
gboolean glfx_textures_start_download (GstBuffer *textures);

/* Copies between textures of different targets. */
gboolean glfx_textures_copy (GstGLContext *context, GstBuffer *from, GstBuffer *to);
