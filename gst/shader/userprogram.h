/* A user's shaders as a GL program. All of this runs in the GL thread. */
#pragma once

#include "shader/assembly.h"
#include "shader/slots.h"

typedef struct {
  GlfxProgram *linked;
  /* Of GlfxSlot. */
  GArray *slots;
  /* Every uniform that is declared, in use or not; see glfx_list_uniforms(). */
  GHashTable *declared;
  /* Its pictures have their bottom row first, and its result is opaque. */
  gboolean is_shadertoy;
  /* Its fragment shader is the user's own, not a modified built-in one. */
  gboolean is_whole;

} GlfxUserProgram;

GlfxUserProgram *glfx_user_program_new (
    GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES], GError **error);
void glfx_user_program_free (GlfxUserProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxUserProgram, glfx_user_program_free)
