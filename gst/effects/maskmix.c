#include "effects.h"

static const GlfxParam params[] = {
  { "second", GLFX_PARAM_IMAGE, "The image file, or @LAYER, that shows where the mask is white" },
  { NULL },
};

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  if (glfx_effect_get_text (effect, "second"))
    return TRUE;

  g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
      "glfxmaskmix has nothing to show: set \"second\" to an image file or @LAYER");
  return FALSE;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  return glfx_effect_get_picture (effect, "second");
}

const GlfxEffectInfo glfx_maskmix_info = {
  .name = "maskmix",
  .description = "Shows a second picture through the mask or region",
  .example = "second=picture.png mask=mask.png",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_RANGE,
  .update = update,
  .render = render,
};
