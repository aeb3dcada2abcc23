/* Workarounds for what particular versions of GStreamer do. */
#pragma once

#include <gst/gl/gl.h>

/* Restores GL's default row length and alignment. GStreamer 1.28 leaves the row length of its last
 * download set. */
void glfx_quirk_reset_row_layout (GstGLContext *context, gboolean is_gles2);

/* Whether @element moves boxes along when it flips the picture or adds borders. Before 1.28, none
 * does. */
gboolean glfx_quirk_moves_boxes (GstElement *element);

/* 1.28.0 to 1.28.2 lose analytics detections whenever a frame is copied. Fails there if @buffer has
 * analytics metadata. */
gboolean glfx_quirk_check_analytics (GstBuffer *buffer, GError **error);
