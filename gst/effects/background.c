#include "effect_shaders.h"
#include "effects.h"

/* The colours on each side of the edge are sampled in cells of this fraction of the frame's longer
 * side, and blurred over five cells. That reaches across the edge of glfxperson's mask. */
#define CELL (1. / 240)

static const GlfxParam params[] = {
  { "subject", GLFX_PARAM_IMAGE, "A mask of what stays sharp", .initial_text = "@person" },
  { "radius", GLFX_PARAM_LENGTH, "Size of the blur in pixels", 40, 0, 1024 },
  { "image", GLFX_PARAM_IMAGE, "A picture, or @LAYER, to show instead of the blur" },
  { NULL },
};

/* Pixels that may belong to the subject are left out of the blur, so that it leaves no halo. */
static GlfxPicture *
blur_behind (GlfxEffect *effect, GlfxPicture *input, GlfxPicture *mask)
{
  const gdouble radius = glfx_effect_get_number (effect, "radius");

  return radius > 0 ? glfx_picture_blur_area (input, radius, glfx_effect_get_area (effect),
                          mask ? glfx_picture_ramp (mask, 0.5, 0.1) : NULL)
                    : input;
}

/* The local mean colour of the pixels that @weight selects. Its alpha is their total weight. */
static GlfxPicture *
sample_colours (GlfxEffect *effect, GlfxPicture *input, GlfxPicture *weight)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const gdouble cell = MAX (CELL * MAX (frame.max[GLFX_X], frame.max[GLFX_Y]), 1);
  GlfxPicture *samples = glfx_effect_shade (effect, glfx_background_samples_glsl, input);

  glfx_picture_set_input (samples, "weight", weight);
  samples = glfx_picture_render_coarse (samples, frame, cell, cell);
  /* glfx_picture_blur_area() would first enlarge the cells to pixels. */
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    samples = glfx_effect_shade (effect, glfx_background_blur_glsl, samples);
    glfx_picture_set_uniform (
        samples, "stride", GLFX_FLOATS (axis == GLFX_X ? cell : 0, axis == GLFX_Y ? cell : 0));
    samples = glfx_picture_render_coarse (samples, frame, cell, cell);
  }
  return samples;
}

static GlfxPicture *
replace (GlfxEffect *effect, GlfxPicture *input, GlfxPicture *mask, GlfxPicture *image)
{
  GlfxPicture *result = glfx_effect_shade (effect, glfx_background_glsl, input);

  glfx_picture_set_input (result, "mask", mask);
  glfx_picture_set_input (
      result, "near", sample_colours (effect, input, glfx_picture_ramp (mask, 0.6, 1)));
  glfx_picture_set_input (
      result, "far", sample_colours (effect, input, glfx_picture_ramp (mask, 0.15, 0)));
  glfx_picture_set_input (result, "behind", image);
  return glfx_picture_mark_opaque (
      result, glfx_picture_is_opaque (input) && glfx_picture_is_opaque (image));
}

/* Only a replaced background needs the fine edge: a rim of the old background cannot be seen
 * against its own blur. */
static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *mask = glfx_effect_get_mask (effect, "subject");
  GlfxPicture *image = glfx_effect_get_picture (effect, "image");

  if (image)
    return mask ? replace (effect, input, mask, image) : image;

  GlfxPicture *blurred = blur_behind (effect, input, mask);
  return mask ? glfx_picture_mix (blurred, input, glfx_picture_ramp (mask, 0.2, 0.7)) : blurred;
}

const GlfxEffectInfo glfx_background_info = {
  .name = "background",
  .description = "Keeps the person, and blurs or replaces the rest",
  .example = "image=picture.png",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
};
