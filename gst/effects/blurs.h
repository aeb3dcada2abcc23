/* What the three blurs share. */
#pragma once

#include "effect/effect.h"

#define GLFX_BLUR_PARAMS                                                                      \
  { "dither", GLFX_PARAM_SWITCH, "Trade the sampled form's ghost copies for fine grain" },    \
  {                                                                                           \
    "linear-light", GLFX_PARAM_SWITCH, "Blur light, not encoded values, so highlights spread" \
  }

typedef GlfxPicture *(*GlfxBlurForm) (GlfxEffect *effect, GlfxPicture *input);

/* Runs @form, in linear light if that is asked for. */
static inline GlfxPicture *
glfx_blur_run (GlfxEffect *effect, GlfxPicture *input, GlfxBlurForm form)
{
  if (!glfx_effect_get_number (effect, "linear-light"))
    return form (effect, input);

  GlfxPicture *blurred = form (effect, glfx_picture_to_linear (input));
  blurred->opaque = input->opaque;
  return glfx_picture_from_linear (blurred);
}
