/* Turns a picture into a program, keeps that, and runs it. */
#pragma once

#include "render/graph.h"

/* Draws @rect of the picture over the canvas's target. */
void glfx_pass_run (GlfxPicture *picture, GlfxRect rect);

/* Whether @snippet compiles in a pass of its own. */
gboolean glfx_pass_try (GstGLContext *context, const GlfxSnippet *snippet, GError **error);
