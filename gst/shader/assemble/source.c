#include "shader/assemble/source.h"

#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static gboolean
check_size (const gchar *name, guint64 size, GError **error)
{
  return size <= GLFX_MAX_SOURCE_SIZE ||
      glfx_shader_fail (error, "%s: a shader is limited to 1 MiB", name);
}

GlfxSource *
glfx_source_new (const gchar *name, const gchar *text, gsize length, GError **error)
{
  if (!check_size (name, length, error))
    return NULL;
  if (memchr (text, '\0', length)) {
    (void) glfx_shader_fail (
        error, "%s: this is not UTF-8 text; if it is UTF-16, save it again", name);
    return NULL;
  }

  GString *clean = g_string_sized_new (length);
  for (gsize i = 0; i < length; i++) {
    if (text[i] != '\r')
      g_string_append_c (clean, text[i]);
    else if (i + 1 == length || text[i + 1] != '\n')
      g_string_append_c (clean, '\n');
  }
  if (g_str_has_prefix (clean->str, BYTE_ORDER_MARK))
    g_string_erase (clean, 0, strlen (BYTE_ORDER_MARK));

  GlfxSource *source = g_new0 (GlfxSource, 1);
  source->name = g_strdup (name);
  source->text = g_string_free (clean, FALSE);
  return source;
}

/* A pipe or a device could hold up the stream for ever. An editor empties a file before it writes
 * it, and an empty modifier would let the picture through untreated. */
static gboolean
check_file (const gchar *path, const gchar *name, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return TRUE; /* Reading it says why. */
  if (!S_ISREG (status.st_mode))
    return glfx_shader_fail (error, "%s: this is not a regular file", name);
  if (status.st_size == 0)
    return glfx_shader_fail (error, "%s: the file is empty", name);
  return check_size (name, status.st_size, error);
}

GlfxSource *
glfx_source_read (const gchar *path, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (path);
  g_autofree gchar *text = NULL;
  gsize length;

  if (!check_file (path, name, error) || !g_file_get_contents (path, &text, &length, error))
    return NULL;
  return glfx_source_new (name, text, length, error);
}

void
glfx_source_free (GlfxSource *source)
{
  g_free (source->name);
  g_free (source->text);
  g_free (source->prologue);
  g_free (source);
}
