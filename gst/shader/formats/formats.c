#include "shader/formats/formats.h"

gboolean
glfx_recognise_format (GlfxRecipe *recipe, const gchar *path, GError **error)
{
  static const GlfxFormatReader readers[] = { glfx_read_shadertoy_export, glfx_read_isf,
    glfx_read_transition };
  gboolean good = TRUE;

  /* Each format that has recognised itself is flipped. */
  for (gsize i = 0; i < G_N_ELEMENTS (readers) && good && !recipe->is_flipped &&
       recipe->passes[0].sources[GLFX_SOURCE_FRAGMENT];
       i++)
    good = readers[i](recipe, path, error);
  return good;
}
