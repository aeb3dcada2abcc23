/* Moves statements to the front of some code without changing what they mean. */
#pragma once

#include "shader/assemble/code.h"

/* @chosen has a flag for each statement of @code. Those go to @front, with the constants and
 * structs that they use. The macros that they use and the #if lines around them go to both. */
void glfx_hoist (const GlfxCode *code, const gboolean *chosen, GlfxCode *front, GlfxCode *rest);
