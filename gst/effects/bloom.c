#include "effect_shaders.h"
#include "effects.h"

/* From this radius on, the light is gathered at half size, and the blur hides that. */
#define MIN_RADIUS_TO_BIN 20

static const GlfxParam params[] = {
  { "threshold", GLFX_PARAM_NUMBER, "The linear light above which things glow; 1 is white", 0.25, 0,
      64 },
  { "radius", GLFX_PARAM_LENGTH, "How far the glow spreads, in pixels", 32, 0, 1024 },
  { "intensity", GLFX_PARAM_NUMBER, "How strong the glow is", 4, 0, 16 },
  { NULL },
};

static GlfxPicture *
draw_glow (GlfxEffect *effect, GlfxPicture *light)
{
  const gdouble radius = glfx_effect_get_number (effect, "radius");
  GlfxPicture *bright = glfx_effect_shade (effect, glfx_bloom_bright_glsl, light);

  if (radius >= MIN_RADIUS_TO_BIN * MAX (glfx_picture_get_pixel_aspect (light), 1))
    bright = glfx_picture_downsample (bright, 2);
  return glfx_picture_blur (bright, radius);
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *sum = glfx_effect_shade (effect, glfx_bloom_glsl, input);

  glfx_picture_set_input (sum, "glow", draw_glow (effect, glfx_picture_to_linear (input)));
  return sum;
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "intensity") == 0;
}

const GlfxEffectInfo glfx_bloom_info = {
  .name = "bloom",
  .description = "Makes bright parts glow",
  .example = "radius=48",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
