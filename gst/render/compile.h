/* Makes GL programs. GstGLSLStage will not do: it deletes a stage that fails twice, and with it any
 * other that has been given the same name by then. Both return GL's log on failure, or else NULL.
 */
#pragma once

#include <gst/gl/gl.h>

/* The stage lasts as long as @program. */
gchar *glfx_compile_stage (GstGLContext *context, guint program, guint type, const gchar *source);
gchar *glfx_link_program (GstGLContext *context, guint program);

/* Both of the above, for a vertex shader that has the quad's corners as "corner". */
gchar *glfx_build_program (
    GstGLContext *context, guint program, const gchar *vertex, const gchar *fragment);
