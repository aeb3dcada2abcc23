/* The form into which every format of shader is read: a list of passes, each with its sources. */
#pragma once

#include "shader/assemble/source.h"
#include "shader/formats/settings.h"

enum {
  GLFX_MAX_PASSES = 32
};

typedef enum {
  GLFX_READS_VIDEO,
  GLFX_READS_TARGET,
  /* An image from `uniforms`, or else black. */
  GLFX_READS_IMAGE,
} GlfxChannelKind;

/* What a sampler reads, and how. */
typedef struct {
  const gchar *sampler;
  /* The target's name, or what a missing image is called in a warning. */
  const gchar *name;
  GlfxChannelKind kind;
  gboolean nearest, mipmaps, repeats;
  /* Its rows are in the other order than those of the recipe's other pictures. */
  gboolean is_upside_down;
} GlfxChannel;

typedef struct {
  /* They are borrowed, and may be NULL. */
  GlfxSource *sources[GLFX_N_SOURCES];
  /* The name of the buffer that it draws into, or NULL for none. Either way, what the last pass
   * draws is the effect's result. */
  const gchar *target;
  gboolean is_persistent, is_float;
  /* Expressions, or NULL for the frame's size. */
  const gchar *width, *height;
  /* Shadertoy's inputs. A sampler that is not among them reads the target of its name, if there is
   * one. */
  GlfxChannel channels[4];
} GlfxRecipePass;

typedef struct {
  GlfxRecipePass passes[GLFX_MAX_PASSES];
  guint n_passes;
  /* Of GlfxSetting: values that `uniforms` may replace. */
  GArray *defaults;
  /* Its pictures have their bottom row first. */
  gboolean is_flipped;
  /* A sampler that `uniforms` must give an image, or NULL. */
  const gchar *required;

  /* Other files that were read or looked for, which `watch` has to follow. */
  GPtrArray *paths;
  /* These own the sources and the strings that the fields above borrow. */
  GPtrArray *sources;
  GStringChunk *strings;
} GlfxRecipe;

/* One pass of these sources, which it takes. */
GlfxRecipe *glfx_recipe_new (GlfxSource *const sources[GLFX_N_SOURCES]);
void glfx_recipe_free (GlfxRecipe *recipe);

void glfx_recipe_add_default (GlfxRecipe *recipe, const gchar *name, const gchar *value);
/* A copy that lasts as long as the recipe. NULL gives NULL. */
const gchar *glfx_recipe_keep (GlfxRecipe *recipe, const gchar *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxRecipe, glfx_recipe_free)
