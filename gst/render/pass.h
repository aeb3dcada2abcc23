/* Compiles a picture into a program, caches that, and runs it. */
#pragma once

#include "render/graph.h"

/* Draws @rect of a settled picture over the canvas's viewport, or only on @triangles unless that is
 * NULL. @cells is only used for the log. */
void glfx_pass_run (GlfxPicture *picture, GlfxRect rect, const GArray *triangles, GlfxWindow cells);

/* Whether @snippet compiles in a pass of its own. */
gboolean glfx_pass_try (GstGLContext *context, const GlfxSnippet *snippet, GError **error);
