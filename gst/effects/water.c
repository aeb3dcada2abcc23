#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* The waves are drawn on a coarse grid. They are wide and flat, so a cell's width and height are
 * the frame's height divided by these. */
#define CELLS_ACROSS 90
#define CELLS_DOWN 360
#define DRIFT_PER_SECOND 0.4
/* The furthest that water.glsl shifts a reflection, in multiples of `ripple`. */
#define MAX_BEND 4

static const GlfxParam params[] = {
  { "level", GLFX_PARAM_NUMBER, "The waterline, as a fraction of the height", 0.7, 0, 1 },
  { "ripple", GLFX_PARAM_LENGTH, "How far the waves bend the reflection, in pixels", 6, 0, 256 },
  { "speed", GLFX_PARAM_NUMBER, "How fast the waves move", 1, -100, 100 },
  { NULL },
};

static GlfxPicture *
draw_waves (GlfxEffect *effect, GlfxRect pool)
{
  const gdouble height = pool.max[GLFX_Y];
  const gdouble drift = DRIFT_PER_SECOND * glfx_effect_get_travel (effect, "speed");
  GlfxPicture *waves = glfx_effect_shade (effect, glfx_water_waves_glsl, NULL);

  glfx_picture_set_uniform (waves, "drift", GLFX_FLOATS (fmod (drift, GLFX_NOISE_PERIOD)));
  return glfx_picture_render_coarse (waves, pool, height / CELLS_ACROSS, height / CELLS_DOWN);
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const gdouble shore = glfx_effect_get_number (effect, "level") * frame.max[GLFX_Y];
  const gdouble reach =
      frame.max[GLFX_Y] - shore + MAX_BEND * glfx_effect_get_number (effect, "ripple");
  const GlfxRect pool = { { 0, floor (shore) }, { frame.max[GLFX_X], frame.max[GLFX_Y] } };
  const GlfxRect land = { { 0, MAX (shore - reach - 1, 0) }, { frame.max[GLFX_X], shore } };
  GlfxPicture *water = glfx_effect_shade (effect, glfx_water_glsl, input);

  glfx_picture_set_input (water, "waves", draw_waves (effect, pool));
  glfx_picture_set_input (water, "source", glfx_picture_render_coarse (input, land, 1, 1));
  glfx_picture_mark_changed (water, input, pool);
  return water;
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "level") == 1;
}

const GlfxEffectInfo glfx_water_info = {
  .name = "water",
  .description = "Floods the lower part of the picture with a rippling reflection",
  .example = "level=0.65",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
