#include "effect_shaders.h"
#include "effects.h"

static const GlfxParam params[] = {
  { "amount", GLFX_PARAM_NUMBER, "How much of the detail is added again", 1, 0, 8 },
  { "radius", GLFX_PARAM_LENGTH, "The size of that detail in pixels, as for blur", 3, 0, 256 },
  { "threshold", GLFX_PARAM_NUMBER, "Detail up to this contrast is left, as noise; 1 is white",
      0.005, 0, 1 },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *sharp = glfx_effect_shade (effect, glfx_sharpen_glsl, input);

  glfx_picture_set_input (sharp, "blurred",
      glfx_picture_blur_area (
          input, glfx_effect_get_number (effect, "radius"), glfx_effect_get_area (effect), NULL));
  return sharp;
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "amount") == 0 ||
      glfx_effect_get_number (effect, "radius") == 0;
}

const GlfxEffectInfo glfx_sharpen_info = {
  .name = "sharpen",
  .description = "Sharpens detail by an unsharp mask on luma",
  .example = "amount=1.5",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE,
  .render = render,
  .is_neutral = is_neutral,
};
