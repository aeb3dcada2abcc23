#include "effect_shaders.h"
#include "effects.h"

static const GlfxParam params[] = {
  { "amount", GLFX_PARAM_NUMBER, "How much darker the corners get", 0.5, 0, 1 },
  { "centre-x", GLFX_PARAM_NUMBER, "The clear spot, as a fraction of the width", 0.5, -1, 2 },
  { "centre-y", GLFX_PARAM_NUMBER, "The clear spot, as a fraction of the height", 0.5, -1, 2 },
  { "softness", GLFX_PARAM_NUMBER, "0 is a hard circle, 1 a fade from the centre", 0.5, 0, 1 },
  { NULL },
};

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "amount") == 0;
}

const GlfxEffectInfo glfx_vignette_info = {
  .name = "vignette",
  .description = "Darkens the picture toward its corners",
  .example = "amount=0.8",
  .params = params,
  .shader = glfx_vignette_glsl,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .is_neutral = is_neutral,
};
