/* Makes the two shaders of a program from what the user gave. There is no GL in this. */
#pragma once

#include "shader/assemble/dialect.h"
#include "shader/assemble/source.h"

typedef struct {
  GlfxCode *vertex;
  GlfxCode *fragment;
  /* As glfx_list_uniforms() fills it. A driver would leave out those that have no effect. */
  GHashTable *uniforms;
  gboolean is_shadertoy;
  /* The fragment shader chooses mipmap levels, as with textureLod(). */
  gboolean reads_levels;
  gboolean discards;
} GlfxAssembly;

/* Any of @sources may be NULL. They must outlive the result. */
GlfxAssembly *glfx_assemble (
    GlfxSource *const sources[GLFX_N_SOURCES], const GlfxCompiler *compiler, GError **error);
void glfx_assembly_free (GlfxAssembly *assembly);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxAssembly, glfx_assembly_free)
