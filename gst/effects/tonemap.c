#include "effects.h"

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  return glfx_picture_to_bt709 (input);
}

const GlfxEffectInfo glfx_tonemap_info = {
  .name = "tonemap",
  .description = "Turns HDR or wide-gamut video into ordinary BT.709",
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_GIVES_BT709,
  .render = render,
};
