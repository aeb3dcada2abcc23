#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* In narrower pixels than these, the longest streak would not fit a texture. */
#define MIN_PIXEL_ASPECT 0.125

static const GlfxParam params[] = {
  { "length", GLFX_PARAM_LENGTH, "Length of the streaks in pixels", 32, 0, 4096 },
  { "angle", GLFX_PARAM_NUMBER, "Their direction in degrees: 0 is to the right, 90 downward", 0,
      -36000, 36000 },
  { "centred", GLFX_PARAM_SWITCH, "Streak to both sides, so that nothing seems to shift", TRUE },
  { "quality", GLFX_PARAM_INTEGER, "Samples along a streak; 0 is smooth", 0, 0, 256 },
  { "follow-pointer", GLFX_PARAM_SWITCH,
      "Take the length and angle from the mouse to the middle of the frame" },
  { "dither", GLFX_PARAM_SWITCH, "Trade the sampled form's ghost copies for fine grain" },
  { "linear-light", GLFX_PARAM_SWITCH, "Blur light, not encoded values, so highlights spread" },
  { NULL },
};

static GlfxPath
find_path (const GlfxEffect *effect, const GlfxPicture *input)
{
  const gdouble *pointer = glfx_effect_get_pointer (effect);
  const gdouble length = glfx_effect_get_number (effect, "length");
  const gdouble angle = glfx_effect_get_number (effect, "angle") * G_PI / 180;
  const gdouble aspect = MAX (glfx_picture_get_pixel_aspect (input), MIN_PIXEL_ASPECT);
  GlfxPath path = { .zoom = 1, .travel = { length * cos (angle) / aspect, length * sin (angle) } };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    if (pointer)
      path.travel[axis] = (0.5 - pointer[axis]) * glfx_picture_get_frame (input).max[axis];
    if (glfx_effect_get_number (effect, "centred"))
      path.start[axis] = -path.travel[axis] / 2;
  }
  return path;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const gint quality = glfx_effect_get_number (effect, "quality");
  const GlfxPath path = find_path (effect, input);

  if (quality == 0)
    return glfx_picture_streak (input, &path, glfx_effect_get_area (effect));

  GlfxPicture *sampled = glfx_effect_shade (effect, glfx_motionblur_glsl, input);
  glfx_picture_set_uniform (
      sampled, "travel", GLFX_FLOATS (path.travel[GLFX_X], path.travel[GLFX_Y]));
  glfx_picture_set_loop_bound (sampled, "MAX_SAMPLES", quality);
  return sampled;
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "length") == 0 && !glfx_effect_get_pointer (effect);
}

const GlfxEffectInfo glfx_motionblur_info = {
  .name = "motionblur",
  .description = "Streaks in one direction, as in a fast pan",
  .example = "length=64 angle=30",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
