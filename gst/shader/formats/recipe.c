#include "shader/formats/recipe.h"

GlfxRecipe *
glfx_recipe_new (GlfxSource *const sources[GLFX_N_SOURCES])
{
  GlfxRecipe *recipe = g_new0 (GlfxRecipe, 1);

  recipe->n_passes = 1;
  recipe->defaults = glfx_settings_parse ("", NULL);
  recipe->paths = g_ptr_array_new_with_free_func (g_free);
  recipe->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) glfx_source_free);
  recipe->strings = g_string_chunk_new (256);
  for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++) {
    recipe->passes[0].sources[role] = sources[role];
    if (sources[role])
      g_ptr_array_add (recipe->sources, sources[role]);
  }
  return recipe;
}

void
glfx_recipe_free (GlfxRecipe *recipe)
{
  g_array_unref (recipe->defaults);
  g_ptr_array_unref (recipe->paths);
  g_ptr_array_unref (recipe->sources);
  g_string_chunk_free (recipe->strings);
  g_free (recipe);
}

void
glfx_recipe_add_default (GlfxRecipe *recipe, const gchar *name, const gchar *value)
{
  g_array_append_vals (recipe->defaults, &(GlfxSetting){ g_strdup (name), g_strdup (value) }, 1);
}

const gchar *
glfx_recipe_keep (GlfxRecipe *recipe, const gchar *text)
{
  return text ? g_string_chunk_insert (recipe->strings, text) : NULL;
}
