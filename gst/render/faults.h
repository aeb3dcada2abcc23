/* GL keeps its errors until it is asked for them. Both of these run in the GL thread. */
#pragma once

#include <gst/gl/gl.h>

/* What other elements left behind is not ours to report. */
void glfx_faults_forget (GstGLContext *context);
/* Whether all has gone well since then, or since the last check. */
gboolean glfx_faults_check (GstGLContext *context, GError **error);
