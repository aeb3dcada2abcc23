/* glfxshader: runs the user's own GLSL. */
#pragma once

#include "glfx/glfx.h"

extern const GlfxEffectInfo glfx_shader_info;
