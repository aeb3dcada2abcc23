#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* Fog has no fine detail, so it is drawn with this many cells in the frame's height. */
#define CELLS 120
#define DRIFT_PER_SECOND 0.05

static const GlfxParam params[] = {
  { "level", GLFX_PARAM_NUMBER, "The top of the fog, as a fraction of the height", 0.6, -1, 2 },
  { "density", GLFX_PARAM_NUMBER, "How thick the fog is", 0.5, 0, 4 },
  { "fog-colour", GLFX_PARAM_COLOUR, "The fog's colour, as 0xAARRGGBB", 0xffdde4ec },
  { "speed", GLFX_PARAM_NUMBER, "How fast the fog drifts", 1, -100, 100 },
  { "backdrop", GLFX_PARAM_SWITCH, "Draw on the input, not on transparency", TRUE },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const gdouble cell = glfx_picture_get_frame (input).max[GLFX_Y] / CELLS;
  const gdouble drift = DRIFT_PER_SECOND * glfx_effect_get_travel (effect, "speed");
  GlfxPicture *banks = glfx_effect_shade (effect, glfx_fog_banks_glsl, NULL);

  glfx_picture_set_uniform (banks, "drift", GLFX_FLOATS (fmod (drift, GLFX_NOISE_PERIOD)));
  banks = glfx_picture_render_coarse (banks, glfx_effect_get_area (effect), cell, cell);
  if (!glfx_effect_get_number (effect, "backdrop"))
    return banks;

  GlfxPicture *foggy = glfx_effect_shade (effect, glfx_fog_glsl, input);
  glfx_picture_set_input (foggy, "banks", banks);
  return glfx_picture_mark_opaque (foggy, glfx_picture_is_opaque (input));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "density") == 0 &&
      glfx_effect_get_number (effect, "backdrop");
}

const GlfxEffectInfo glfx_fog_info = {
  .name = "fog",
  .description = "Lays drifting fog over the lower part of the picture",
  .example = "level=0.5",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
