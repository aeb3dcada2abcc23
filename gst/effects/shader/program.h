/* A user's shaders as a GL program. All of this runs in the GL thread. */
#pragma once

#include "effects/shader/assembly.h"
#include "effects/shader/slots.h"

typedef struct {
  GstGLContext *context;
  guint handle;
  /* Of GlfxSlot. */
  GArray *slots;
  /* Every uniform that is declared, in use or not; see glfx_list_uniforms(). */
  GHashTable *declared;
  /* Its pictures have their bottom row first, and its result is opaque. */
  gboolean is_shadertoy;
  /* Its fragment shader is the user's own, not a modified built-in one. */
  gboolean is_whole;
  /* The location of glfx_canary while the program has yet to pass that test, or -1. */
  gint canary;

  /*< private >*/
  GArray *attributes;
  guint corners;
  guint vertex_array;
} GlfxUserProgram;

GlfxUserProgram *glfx_user_program_new (
    GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES], GError **error);
void glfx_user_program_free (GlfxUserProgram *program);

/* Draws the frame's rectangle. The program must be in use. */
void glfx_user_program_draw (gconstpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxUserProgram, glfx_user_program_free)
