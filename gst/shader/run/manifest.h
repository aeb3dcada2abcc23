/* Tells the application which uniforms a shader has; see docs/shaders.md. */
#pragma once

#include "shader/run/userprogram.h"

void glfx_manifest_post (const GlfxUserShader *shader, GstElement *element);
