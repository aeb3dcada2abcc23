#include "elements.h"

#include "bin/bin.h"
#include "effects/effects.h"
#include "element/group.h"
#include "inputs/findings.h"
#include "shader/shader.h"

static const GlfxEffectInfo *const effects[] = {
  &glfx_background_info,
  &glfx_bloom_info,
  &glfx_blur_info,
  &glfx_fireflies_info,
  &glfx_fit_info,
  &glfx_fog_info,
  &glfx_frameblend_info,
  &glfx_grade_info,
  &glfx_grain_info,
  &glfx_key_info,
  &glfx_lensblur_info,
  &glfx_maskmix_info,
  &glfx_motionblur_info,
  &glfx_overlay_info,
  &glfx_pixelate_info,
  &glfx_radialblur_info,
  &glfx_redact_info,
  &glfx_shader_info,
  &glfx_sharpen_info,
  &glfx_spinblur_info,
  &glfx_theatre_info,
  &glfx_tonemap_info,
  &glfx_vignette_info,
  &glfx_water_info,
};

gboolean
glfx_private_register_elements (GstPlugin *plugin)
{
  /* Registering these types now lets any element attach the metas by name. */
  glfx_mask_meta_api_get_type ();
  glfx_mark_meta_api_get_type ();
  for (gsize i = 0; i < G_N_ELEMENTS (effects); i++) {
    g_autoptr (GError) error = NULL;

    if (!glfx_effect_register (plugin, effects[i], &error)) {
      g_warning ("%s", error->message);
      return FALSE;
    }
  }
  return GST_ELEMENT_REGISTER (glfxgroup, plugin) && GST_ELEMENT_REGISTER (glfxbin, plugin);
}
