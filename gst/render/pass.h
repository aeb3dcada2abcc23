/* Turns a picture into a program, keeps that, and runs it. */
#pragma once

#include "render/graph.h"

/* Draws @rect of the picture over the canvas's target. The size that is left by the scissor is only
 * for the log. */
void glfx_pass_run (GlfxPicture *picture, GlfxRect rect, gint width, gint height);

/* Whether @snippet compiles in a pass of its own. */
gboolean glfx_pass_try (GstGLContext *context, const GlfxSnippet *snippet, GError **error);
