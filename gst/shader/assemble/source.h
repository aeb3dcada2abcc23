/* One piece of a user's GLSL, from a property or a file. */
#pragma once

#include <gst/gst.h>

#define GLFX_MAX_SOURCE_SIZE (1 << 20)

/* Sets an error about a user's shader or its values, and is FALSE. */
#define glfx_shader_fail(error, ...) \
  (g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, __VA_ARGS__), FALSE)

typedef struct GlfxSource {
  /* What errors call it. */
  gchar *name;
  /* With no byte order mark, and "\n" for every line ending. */
  gchar *text;

  /* What its format puts around it, each of which may be NULL: generated lines before and after it,
   * and the Common tab of a Shadertoy export. */
  gchar *prologue;
  const gchar *epilogue;
  const struct GlfxSource *common;
  /* It is a tab of a Shadertoy export, and that tab is a buffer. Only a buffer keeps the alpha that
   * it writes. */
  gboolean is_exported, is_buffer;
} GlfxSource;

typedef enum {
  GLFX_SOURCE_VERTEX,
  GLFX_SOURCE_VERTEX_MODIFIER,
  GLFX_SOURCE_FRAGMENT,
  GLFX_SOURCE_MODIFIER,
  GLFX_N_SOURCES,
} GlfxSourceRole;

GlfxSource *glfx_source_new (const gchar *name, const gchar *text, gsize length, GError **error);
GlfxSource *glfx_source_read (const gchar *path, GError **error);
void glfx_source_free (GlfxSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxSource, glfx_source_free)
