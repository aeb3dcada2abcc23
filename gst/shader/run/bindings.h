/* What a program's uniforms are set to. */
#pragma once

#include "shader/run/userprogram.h"

typedef struct {
  const GlfxSlot *slot;
  gdouble numbers[GLFX_MAX_TYPE_WIDTH];
  /* A sampler's file or @LAYER, or NULL. */
  gchar *image;
  /* The value comes from the user or the shader's defaults, so no built-in one replaces it. */
  gboolean is_given;
} GlfxBinding;

typedef struct {
  const GlfxUserProgram *program;
  /* One for each of the program's slots. */
  GlfxBinding *items;
  guint n_items;
  /* From a name to its binding, or to an array's first. */
  GHashTable *by_name;
} GlfxBindings;

/* Both arrays are of GlfxSetting. @program must outlive the result. */
GlfxBindings *glfx_bindings_new (
    const GlfxUserProgram *program, const GArray *defaults, const GArray *settings, GError **error);
void glfx_bindings_free (GlfxBindings *bindings);

/* Gives a built-in value to the uniform of that name, if there is one that it fits. */
void glfx_bindings_offer (
    GlfxBindings *bindings, const gchar *name, const gfloat *numbers, gsize n_numbers);

/* Sets the number that an `animate` track drives: a scalar, or a component such as "centre.x". */
gboolean glfx_bindings_drive (
    GlfxBindings *bindings, const gchar *name, gdouble value, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxBindings, glfx_bindings_free)
