#include "effect_shaders.h"
#include "effects.h"

/* From here on, the blur hides that its light was gathered in squares of four pixels. */
#define MIN_RADIUS_TO_BIN 20

static const GlfxParam params[] = {
  { "threshold", GLFX_PARAM_NUMBER, "The linear light above which things glow; 1 is white", 0.7, 0,
      64 },
  { "radius", GLFX_PARAM_LENGTH, "How far the glow spreads, in pixels", 48, 0, 1024 },
  { "intensity", GLFX_PARAM_NUMBER, "How much of the glow is added", 1, 0, 16 },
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
  GlfxPicture *light = glfx_picture_to_linear (input);
  GlfxPicture *sum = glfx_effect_shade (effect, glfx_bloom_glsl, light);

  glfx_picture_set_input (sum, "glow", draw_glow (effect, light));
  return glfx_picture_from_linear (glfx_picture_mark_opaque (sum, glfx_picture_is_opaque (input)));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "intensity") == 0;
}

const GlfxEffectInfo glfx_bloom_info = {
  .name = "bloom",
  .description = "Makes bright parts glow",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE,
  .render = render,
  .is_neutral = is_neutral,
};
