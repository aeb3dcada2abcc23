#include "effect_shaders.h"
#include "effects.h"

/* What `quality` or `directions` is when only the other one is set. */
enum {
  USUAL_QUALITY = 8,
  USUAL_DIRECTIONS = 16,
};

static const GlfxParam params[] = {
  { "radius", GLFX_PARAM_LENGTH, "Size of the blur in pixels; twice the Gaussian's sigma", 16, 0,
      1024 },
  { "quality", GLFX_PARAM_INTEGER,
      "Samples in each direction; with this and directions at 0, a true Gaussian", 0, 0, 32 },
  { "directions", GLFX_PARAM_INTEGER, "Directions to sample in", 0, 0, 32 },
  { "dither", GLFX_PARAM_SWITCH, "Trade the sampled form's ghost copies for fine grain" },
  { "linear-light", GLFX_PARAM_SWITCH, "Blur light, not encoded values, so highlights spread" },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  gint quality = glfx_effect_get_number (effect, "quality");
  gint directions = glfx_effect_get_number (effect, "directions");

  if (quality == 0 && directions == 0)
    return glfx_picture_blur_area (input, glfx_effect_get_number (effect, "radius"),
        glfx_effect_get_area (effect), glfx_effect_get_coverage (effect));

  quality = quality > 0 ? quality : USUAL_QUALITY;
  directions = directions > 0 ? directions : USUAL_DIRECTIONS;

  GlfxPicture *sampled = glfx_effect_shade (effect, glfx_blur_glsl, input);
  glfx_picture_set_uniform (sampled, "counts", GLFX_FLOATS (quality, directions));
  glfx_picture_set_loop_bound (sampled, "MAX_SAMPLES", quality);
  return sampled;
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "radius") == 0;
}

const GlfxEffectInfo glfx_blur_info = {
  .name = "blur",
  .description = "Gaussian blur, at a cost that hardly grows with its radius",
  .example = "radius=24",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .is_neutral = is_neutral,
};
