/* Picks a version of GLSL that the context has, and puts code from any other into it. */
#pragma once

#include "shader/assemble/code.h"

typedef struct {
  /* As after #version. */
  guint number;
  gboolean es;
} GlfxVersion;

/* What a context's compiler takes. */
typedef struct {
  GlfxVersion newest;
  /* Desktop GL that takes "300 es" as well. */
  gboolean has_es3;
  /* GLES that can turn an int into a float unasked, as desktop GL does. */
  gboolean has_conversions;
  /* The GPU may be too small for a shader, and skip its draws without an error; see
   * render/canary.h. */
  gboolean skips_draws;
  /* A shader that names no version gets the newest, not the most portable. */
  gboolean prefers_newest;
} GlfxCompiler;

/* The version for shaders that name none. */
GlfxVersion glfx_version_plain (const GlfxCompiler *compiler);
/* The nearest to Shadertoy's. */
GlfxVersion glfx_version_shadertoy (const GlfxCompiler *compiler);
/* Raises @version to what the #version line of @code asks for, if it has one. */
gboolean glfx_version_raise (
    GlfxVersion *version, const GlfxCode *code, const GlfxCompiler *compiler, GError **error);

/* Returns a shader that is ready to compile. */
GlfxCode *glfx_translate (
    const GlfxCode *code, gboolean is_vertex, GlfxVersion version, const GlfxCompiler *compiler);
