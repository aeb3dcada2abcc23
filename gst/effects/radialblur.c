#include "effect_shaders.h"
#include "effects.h"

/* A path's zoom advances by a constant ratio at each step, so it must stay above 0. */
#define LEAST_ZOOM (1. / 256)

static const GlfxParam params[] = {
  { "centre-x", GLFX_PARAM_NUMBER, "What the streaks point at, as a fraction of the width", 0.5, -1,
      2 },
  { "centre-y", GLFX_PARAM_NUMBER, "What the streaks point at, as a fraction of the height", 0.5,
      -1, 2 },
  { "strength", GLFX_PARAM_NUMBER, "Length of a streak, as a fraction of its way to the centre",
      0.1, 0, 1 },
  { "quality", GLFX_PARAM_INTEGER, "Samples along a streak; 0 is smooth", 0, 0, 256 },
  { "follow-pointer", GLFX_PARAM_SWITCH, "Put the centre under the mouse" },
  { "dither", GLFX_PARAM_SWITCH, "Trade the sampled form's ghost copies for fine grain" },
  { "linear-light", GLFX_PARAM_SWITCH, "Blur light, not encoded values, so highlights spread" },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const gint quality = glfx_effect_get_number (effect, "quality");

  if (quality > 0) {
    GlfxPicture *sampled = glfx_effect_shade (effect, glfx_radialblur_glsl, input);

    glfx_picture_set_loop_bound (sampled, "MAX_SAMPLES", quality);
    return sampled;
  }

  const GlfxRect frame = glfx_picture_get_frame (input);
  const GlfxPath path = {
    .centre = { glfx_effect_get_number (effect, "centre-x") * frame.max[GLFX_X],
        glfx_effect_get_number (effect, "centre-y") * frame.max[GLFX_Y] },
    .zoom = MAX (1 - glfx_effect_get_number (effect, "strength"), LEAST_ZOOM),
  };
  return glfx_picture_streak (input, &path, glfx_effect_get_area (effect));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "strength") == 0;
}

const GlfxEffectInfo glfx_radialblur_info = {
  .name = "radialblur",
  .description = "Streaks toward a centre, as in a fast zoom",
  .example = "strength=0.2 centre-y=0.4",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
