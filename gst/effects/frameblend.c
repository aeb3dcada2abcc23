#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* What is left of a frame after `duration` seconds. */
#define FADED 0.01

static const GlfxParam params[] = {
  { "duration", GLFX_PARAM_NUMBER, "Seconds in which a frame fades to a hundredth", 0.5, 0, 60 },
  { NULL },
};

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  *(gdouble *) glfx_effect_get_state (effect) = fabs (delta);
  return TRUE;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const gdouble *delta = glfx_effect_get_state (effect);
  GlfxPicture *past = glfx_effect_recall (effect, "blend"), *blend = input;

  if (past) {
    blend = glfx_effect_shade (effect, glfx_frameblend_glsl, input);
    glfx_picture_set_input (blend, "past", past);
    glfx_picture_set_uniform (blend, "kept",
        GLFX_FLOATS (pow (FADED, *delta / glfx_effect_get_number (effect, "duration"))));
  }
  return glfx_effect_keep (effect, "blend", blend);
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "duration") == 0;
}

const GlfxEffectInfo glfx_frameblend_info = {
  .name = "frameblend",
  .description = "Mixes in earlier frames, which leaves trails",
  .example = "duration=1",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .state_size = sizeof (gdouble),
  .update = update,
  .render = render,
  .is_neutral = is_neutral,
};
