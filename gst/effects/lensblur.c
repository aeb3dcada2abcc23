#include "effects.h"

static const GlfxParam params[] = {
  { "radius", GLFX_PARAM_LENGTH, "The radius of the disc in pixels", 16, 0, 1024 },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  return glfx_picture_from_linear (glfx_picture_blur_disc (glfx_picture_to_linear (input),
      glfx_effect_get_number (effect, "radius"), glfx_effect_get_area (effect),
      glfx_effect_get_coverage (effect)));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "radius") == 0;
}

const GlfxEffectInfo glfx_lensblur_info = {
  .name = "lensblur",
  .description = "Out-of-focus blur, which opens highlights into discs",
  .example = "radius=24",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
