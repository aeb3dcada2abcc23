/* GL keeps its errors until it is asked for them. Both of these run in the GL thread. */
#pragma once

#include <gst/gl/gl.h>

/* Discards pending errors, which other elements may have left behind. */
void glfx_faults_forget (GstGLContext *context);
/* Returns FALSE, and sets @error, if GL has an error pending. */
gboolean glfx_faults_check (GstGLContext *context, GError **error);
