/* The sizes of what a recipe's passes draw into, and the limits on them. */
#pragma once

#include "chain/effect.h"
#include "shader/formats/recipe.h"

/* Sets the size of each pass for a @frame, before anything is drawn. @settings, of GlfxSetting, are
 * those of `uniforms`. */
gboolean glfx_targets_measure (const GlfxRecipe *recipe, const GlfxEffect *effect,
    const GArray *settings, GlfxRect frame, GlfxRect sizes[GLFX_MAX_PASSES], GError **error);
