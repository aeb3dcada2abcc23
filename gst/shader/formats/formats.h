/* The formats of other programs' shaders. Each function leaves a recipe as it is unless its
 * fragment shader is of that format, and else rewrites it. @path is that shader's file, or NULL. */
#pragma once

#include "shader/formats/recipe.h"

gboolean glfx_read_isf (GlfxRecipe *recipe, const gchar *path, GError **error);
void glfx_read_transition (GlfxRecipe *recipe);
gboolean glfx_read_shadertoy_export (GlfxRecipe *recipe, GError **error);

/* Tries each reader in turn. */
gboolean glfx_recognise_format (GlfxRecipe *recipe, const gchar *path, GError **error);
