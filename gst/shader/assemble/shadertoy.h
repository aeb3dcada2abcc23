/* Makes an ordinary fragment shader of one that was written for Shadertoy. */
#pragma once

#include "shader/assemble/code.h"

GlfxCode *glfx_shadertoy_adapt (const GlfxCode *code, gboolean keeps_alpha);
