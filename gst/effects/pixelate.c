#include "effect_shaders.h"
#include "effects.h"

enum {
  SAMPLE_AVERAGE,
  SAMPLE_POINT
};

static const GlfxParam params[] = {
  { "size", GLFX_PARAM_LENGTH, "Side of a block in pixels; 1 or less changes nothing", 16, 0,
      1024 },
  { "sample", GLFX_PARAM_CHOICE,
      "A block shows the mean of its pixels, or one point, which shimmers",
      .choices = "average|point" },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  if (glfx_effect_get_number (effect, "sample") == SAMPLE_POINT)
    return glfx_effect_shade (effect, glfx_pixelate_glsl, input);
  return glfx_picture_mosaic (
      input, glfx_effect_get_number (effect, "size"), glfx_effect_get_area (effect));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "size") <= 1;
}

const GlfxEffectInfo glfx_pixelate_info = {
  .name = "pixelate",
  .description = "Square blocks of one colour each",
  .example = "size=24",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
