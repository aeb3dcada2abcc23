#include "effects.h"

static const GlfxParam params[] = {
  { "subject", GLFX_PARAM_IMAGE, "A mask of what stays sharp", .initial_text = "@person" },
  { "radius", GLFX_PARAM_LENGTH, "Size of the blur in pixels", 40, 0, 1024 },
  { "image", GLFX_PARAM_IMAGE, "A picture, or @LAYER, to show instead of the blur" },
  { NULL },
};

/* What may be the subject does not count, so it leaves no halo. */
static GlfxPicture *
blur_behind (GlfxEffect *effect, GlfxPicture *input, GlfxPicture *mask)
{
  const gdouble radius = glfx_effect_get_number (effect, "radius");

  return radius > 0 ? glfx_picture_blur_area (input, radius, glfx_effect_get_area (effect),
                          mask ? glfx_picture_ramp (mask, 0.5, 0.1) : NULL)
                    : input;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *mask = glfx_effect_get_mask (effect, "subject");
  GlfxPicture *image = glfx_effect_get_picture (effect, "image");
  GlfxPicture *behind = image ? image : blur_behind (effect, input, mask);

  if (!mask)
    return behind;

  /* A rim of the old background hides in its own blur, but would show on a picture. */
  return glfx_picture_mix (behind, input,
      image ? glfx_picture_ramp (mask, 0.35, 0.75) : glfx_picture_ramp (mask, 0.2, 0.7));
}

const GlfxEffectInfo glfx_background_info = {
  .name = "background",
  .description = "Keeps the person, and blurs or replaces the rest",
  .example = "image=picture.png",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
};
