/* A user's shaders as a GL program. All of this runs in the GL thread. */
#pragma once

#include "shader/assemble/assembly.h"
#include "shader/formats/recipe.h"
#include "shader/run/pointwise.h"
#include "shader/run/slots.h"

typedef struct {
  GlfxProgram *linked;
  /* Of GlfxSlot. */
  GArray *slots;
  /* Every uniform that any pass declares, in use or not; see glfx_list_uniforms(). */
  GHashTable *declared;
  /* Its images repeat, and its result is opaque. */
  gboolean is_shadertoy;
  /* Its fragment shader is the user's own, not a modified built-in one. */
  gboolean is_whole;
  /* It chooses mipmap levels, as with textureLod(), so its textures need mipmaps. */
  gboolean reads_levels;
  gboolean discards;
} GlfxUserProgram;

typedef struct {
  GlfxRecipe *recipe;
  /* A GlfxUserProgram for each pass. */
  GPtrArray *programs;
  /* The modifier as a snippet, or NULL. If it is set, it does the drawing, and the program only
   * describes the uniforms. */
  GlfxPointwise *pointwise;
} GlfxUserShader;

/* Takes @recipe. */
GlfxUserShader *glfx_user_shader_new (GstGLContext *context, GlfxRecipe *recipe, GError **error);
void glfx_user_shader_free (GlfxUserShader *shader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxUserShader, glfx_user_shader_free)
