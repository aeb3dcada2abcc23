#include "effects.h"

static const GlfxParam params[] = {
  { "centre-x", GLFX_PARAM_NUMBER, "What it turns about, as a fraction of the width", 0.5, -1, 2 },
  { "centre-y", GLFX_PARAM_NUMBER, "What it turns about, as a fraction of the height", 0.5, -1, 2 },
  { "angle", GLFX_PARAM_NUMBER, "Length of the streaks in degrees", 8, 0, 360 },
  { "follow-pointer", GLFX_PARAM_SWITCH, "Put the centre under the mouse" },
  { "linear-light", GLFX_PARAM_SWITCH, "Blur light, not encoded values, so highlights spread" },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const GlfxPath path = {
    .centre = { glfx_effect_get_number (effect, "centre-x") * frame.max[GLFX_X],
        glfx_effect_get_number (effect, "centre-y") * frame.max[GLFX_Y] },
    .zoom = 1,
    .turn = glfx_effect_get_number (effect, "angle") * G_PI / 180,
  };

  return glfx_picture_streak (input, &path, glfx_effect_get_area (effect));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "angle") == 0;
}

const GlfxEffectInfo glfx_spinblur_info = {
  .name = "spinblur",
  .description = "Streaks around a centre, as in a fast turn",
  .example = "angle=15",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
