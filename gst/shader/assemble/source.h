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

  /* What its format puts around it, or NULL: our own lines, and a user's that several share. */
  gchar *prologue;
  const gchar *epilogue;
  const struct GlfxSource *common;
  /* It is a tab of a Shadertoy export. The alpha of a buffer's tab counts. */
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
