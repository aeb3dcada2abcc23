#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* The length of `flies` in fireflies_swarm.glsl. Compilers unroll a loop this short. */
#define BATCH 8
#define FLIES_IN_PASS (3 * BATCH)
/* The light is smooth, so it is drawn on a coarse grid with this many cells to a body's radius. */
#define CELLS_IN_SIZE 3

static const GlfxParam params[] = {
  { "count", GLFX_PARAM_INTEGER, "How many fireflies there are", 24, 0, 512 },
  { "size", GLFX_PARAM_LENGTH, "The radius of a firefly's body, in pixels", 6, 0, 256 },
  { "glow-colour", GLFX_PARAM_COLOUR, "The colour of their light, as 0xAARRGGBB", 0xffe0ff70 },
  { "speed", GLFX_PARAM_NUMBER, "How fast they drift and blink", 1, -100, 100 },
  { "backdrop", GLFX_PARAM_SWITCH, "Draw on the input, not on transparency", TRUE },
  { NULL },
};

/* A fixed number from 0 to 1 for one trait of a fly; @prime selects the trait. Multiples of an
 * irrational number, modulo 1, spread evenly (a Weyl sequence), which keeps the flies apart. */
static gdouble
trait (gint fly, gint prime)
{
  return fmod ((fly + 1) * sqrt (prime), 1);
}

/* A sine of @time. Each fly has its own phase, and its own speed of 0.5 to 1.5 times @rate. */
static gdouble
sway (gint fly, gint prime, gdouble rate, gdouble time)
{
  return sin ((0.5 + trait (fly, prime)) * rate * time + fly * fly + prime);
}

/* Sets the fly's element of `flies`. Its path is worked out here in doubles, because a shader's
 * floats would make it jerky once the time is large. */
static void
place_fly (gint fly, const GlfxRect *frame, gdouble size, gdouble time, gfloat uniform[4])
{
  const gdouble x =
      trait (fly, 2) + 0.06 * sway (fly, 5, 0.3, time) + 0.015 * sway (fly, 7, 1.1, time);
  const gdouble y =
      trait (fly, 3) + 0.07 * sway (fly, 11, 0.3, time) + 0.025 * sway (fly, 13, 1.1, time);
  const gdouble nearness = 0.6 + 0.6 * trait (fly, 17);

  uniform[0] = x * frame->max[GLFX_X];
  uniform[1] = y * frame->max[GLFX_Y];
  uniform[2] = 1 / pow (MAX (size * nearness, 0.5), 2);
  uniform[3] = (0.6 + 0.4 * sway (fly, 19, 1.8, time)) * MIN (size, 1);
}

static GlfxPicture *
draw_swarm (GlfxEffect *effect, const GlfxPicture *input)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const gint count = glfx_effect_get_number (effect, "count");
  const gdouble size = glfx_effect_get_number (effect, "size");
  const gdouble time = glfx_effect_get_travel (effect, "speed");
  const gdouble cell = floor (size / CELLS_IN_SIZE);
  const GlfxRect area = glfx_effect_get_area (effect);
  gboolean *has_drawn = glfx_effect_get_state (effect);
  GlfxPicture *swarm = NULL;

  /* The first pass has no input, so its program differs from that of later passes. The first frame
   * starts with an empty pass, so that both are compiled at once, and not when `count` grows. */
  for (gint first = *has_drawn ? 0 : -FLIES_IN_PASS; first < MAX (count, 1);
       first += FLIES_IN_PASS) {
    for (gint batch = first; batch < first + FLIES_IN_PASS; batch += BATCH) {
      gfloat flies[BATCH][4] = { 0 };

      for (gint i = 0; batch >= 0 && i < MIN (count - batch, BATCH); i++)
        place_fly (batch + i, &frame, size, time, flies[i]);
      swarm = glfx_effect_shade (effect, glfx_fireflies_swarm_glsl, swarm);
      glfx_picture_set_uniform (swarm, "flies", flies[0], 4 * BATCH);
    }
    swarm = glfx_picture_render_coarse (
        swarm, area, cell / MAX (glfx_picture_get_pixel_aspect (input), 1), cell);
  }
  *has_drawn = TRUE;
  return swarm;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const gboolean backdrop = glfx_effect_get_number (effect, "backdrop");
  GlfxPicture *swarm = draw_swarm (effect, input);
  GlfxPicture *lit = glfx_effect_shade (effect, glfx_fireflies_glsl, backdrop ? input : NULL);

  glfx_picture_set_input (lit, "swarm", swarm);
  return glfx_picture_mark_opaque (lit, backdrop && glfx_picture_is_opaque (input));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "count") == 0 &&
      glfx_effect_get_number (effect, "backdrop");
}

const GlfxEffectInfo glfx_fireflies_info = {
  .name = "fireflies",
  .description = "Adds drifting, blinking points of light",
  .example = "count=60",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE,
  .state_size = sizeof (gboolean),
  .render = render,
  .is_neutral = is_neutral,
};
