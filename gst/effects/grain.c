#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* 2 ^ 32 over the golden ratio, for Fibonacci hashing: neighbouring times get unrelated seeds. */
#define GOLDEN_HASH 2654435769U

static const GlfxParam params[] = {
  { "amount", GLFX_PARAM_NUMBER, "Its standard deviation in mid grey; 1 is white", 0.04, 0, 0.5 },
  { "size", GLFX_PARAM_LENGTH, "The size of a grain in pixels", 1.5, 1, 64 },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  /* The time is rounded to milliseconds, so the grain is the same whatever the container's
   * precision. */
  const guint32 seed = (guint64) llround (glfx_effect_get_time (effect) * 1000) * GOLDEN_HASH;
  GlfxPicture *grainy = glfx_effect_shade (effect, glfx_grain_glsl, input);

  glfx_picture_set_uniform (
      grainy, "seed", GLFX_FLOATS (seed >> 24, seed >> 16 & 0xff, seed >> 8 & 0xff));
  return grainy;
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "amount") == 0;
}

const GlfxEffectInfo glfx_grain_info = {
  .name = "grain",
  .description = "Film grain, new in each frame",
  .example = "amount=0.06",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
