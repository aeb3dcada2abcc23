/* Some drivers link a program that their GPU cannot run, and then skip its draws or paint them
 * black, with no error. The canary test finds that out by drawing one pixel and reading it back. */

#pragma once

#include "render/program.h"

/* What a program writes while its uniform glfx_canary is above 0. */
#define GLFX_CANARY_GLSL "vec4 (0.2, 0.6, 0.8, 1.0)"

/* Draws one pixel with @program, which is in use, and returns whether that has the canary's colour.
 * With NULL it clears the pixel to that colour. The caller's target is left as it was. */
gboolean glfx_canary_survives (GstGLContext *context, const GlfxProgram *program);
