#include "shader/formats/formats.h"

gboolean
glfx_recognise_format (GlfxRecipe *recipe, const gchar *path, GError **error)
{
  if (!recipe->passes[0].sources[GLFX_SOURCE_FRAGMENT])
    return TRUE;
  /* All these formats have their bottom row first, so `is_flipped` says that one has matched. */
  if (!glfx_read_shadertoy_export (recipe, error) ||
      (!recipe->is_flipped && !glfx_read_isf (recipe, path, error)))
    return FALSE;
  if (!recipe->is_flipped)
    glfx_read_transition (recipe);
  return TRUE;
}
