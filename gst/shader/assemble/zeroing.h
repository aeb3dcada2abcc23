/* WebGL starts every variable at zero, and many shaders count on that. In GL it is undefined. */
#pragma once

#include "shader/assemble/code.h"

/* Adds @code to @result, with zeros for each variable that it gives no first value. Returns lines
 * for the start of the first function, which do the same for global arrays and structs. */
gchar *glfx_copy_zeroed (GlfxCode *result, const GlfxCode *code);
