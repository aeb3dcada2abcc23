/* The built-in effects. */
#pragma once

#include "glfx/glfx.h"

extern const GlfxEffectInfo glfx_background_info;
extern const GlfxEffectInfo glfx_bloom_info;
extern const GlfxEffectInfo glfx_blur_info;
extern const GlfxEffectInfo glfx_fireflies_info;
extern const GlfxEffectInfo glfx_fit_info;
extern const GlfxEffectInfo glfx_fog_info;
extern const GlfxEffectInfo glfx_frameblend_info;
extern const GlfxEffectInfo glfx_grade_info;
extern const GlfxEffectInfo glfx_grain_info;
extern const GlfxEffectInfo glfx_key_info;
extern const GlfxEffectInfo glfx_lensblur_info;
extern const GlfxEffectInfo glfx_maskmix_info;
extern const GlfxEffectInfo glfx_motionblur_info;
extern const GlfxEffectInfo glfx_overlay_info;
extern const GlfxEffectInfo glfx_pixelate_info;
extern const GlfxEffectInfo glfx_radialblur_info;
extern const GlfxEffectInfo glfx_redact_info;
extern const GlfxEffectInfo glfx_sharpen_info;
extern const GlfxEffectInfo glfx_spinblur_info;
extern const GlfxEffectInfo glfx_theatre_info;
extern const GlfxEffectInfo glfx_tonemap_info;
extern const GlfxEffectInfo glfx_vignette_info;
extern const GlfxEffectInfo glfx_water_info;
