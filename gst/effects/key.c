#include "effect_shaders.h"
#include "effects.h"

static const GlfxParam params[] = {
  { "key-colour", GLFX_PARAM_COLOUR, "The colour of the screen (0xRRGGBB)", 0xff00ff00 },
  { "tolerance", GLFX_PARAM_NUMBER,
      "How far from the key toward grey a colour still vanishes; at 1 grey itself does", 0.55, 0,
      1 },
  { "softness", GLFX_PARAM_NUMBER, "How much further it takes to become opaque", 0.25, 0, 1 },
  { "spill", GLFX_PARAM_NUMBER, "How much of the key's cast is taken from what stays", 1, 0, 1 },
  { NULL },
};

const GlfxEffectInfo glfx_key_info = {
  .name = "key",
  .description = "Chroma key: makes a green or blue screen transparent",
  .params = params,
  .shader = glfx_key_glsl,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_RANGE,
};
