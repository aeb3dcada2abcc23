/* The built-in effects. */
#pragma once

#include "glfx.h"

extern const GlfxEffectInfo glfx_blur_info;
extern const GlfxEffectInfo glfx_key_info;
extern const GlfxEffectInfo glfx_maskmix_info;
extern const GlfxEffectInfo glfx_motionblur_info;
extern const GlfxEffectInfo glfx_pixelate_info;
extern const GlfxEffectInfo glfx_radialblur_info;
extern const GlfxEffectInfo glfx_redact_info;
