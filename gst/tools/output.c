#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pipeline.h"

static gboolean
fail_to_write (const gchar *path, GError **error)
{
  return fail (error, "cannot write '%s': %s", path, g_strerror (errno));
}

static gboolean
may_replace (const gchar *path, const GStatBuf *old, const GPtrArray *inputs, gboolean overwrite,
    GError **error)
{
  for (guint i = 0; i < inputs->len; i++) {
    const gchar *name = inputs->pdata[i];
    GStatBuf input;
    if (g_stat (name, &input) == 0 && input.st_dev == old->st_dev && input.st_ino == old->st_ino)
      return fail (error, "cannot write '%s': it is the input '%s'", path, name);
  }
  if (!S_ISREG (old->st_mode))
    return fail (error, "cannot write '%s': it is not a regular file", path);
  if (!overwrite)
    return fail (error, "'%s' exists: give --overwrite to replace it", path);
  return g_access (path, W_OK) == 0 || fail_to_write (path, error);
}

/* The file itself need not exist. */
static gchar *
follow_links (const gchar *path)
{
  gchar *whole = realpath (path, NULL);
  g_autofree gchar *given = g_path_get_dirname (path), *name = g_path_get_basename (path);
  g_autofree gchar *folder = realpath (given, NULL);

  return whole ? whole : g_build_filename (folder ? folder : given, name, NULL);
}

Output *
output_new (const gchar *path, const GPtrArray *inputs, gboolean overwrite, GError **error)
{
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;
  if (exists && !may_replace (path, &old, inputs, overwrite, error))
    return NULL;

  g_autofree gchar *target = follow_links (path);
  g_autofree gchar *folder = g_path_get_dirname (target);
  g_autofree gchar *draft = g_build_filename (folder, ".glfx-render-XXXXXX", NULL);
  gint fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  if (fd < 0) {
    fail_to_write (path, error);
    return NULL;
  }

  Output *output = g_new (Output, 1);
  *output = (Output){ path, g_steal_pointer (&target), g_steal_pointer (&draft), fd, overwrite };
  return output;
}

gboolean
output_write (const Output *output, const GByteArray *bytes, GError **error)
{
  for (gssize done = 0, step; done < bytes->len; done += step) {
    step = write (output->draft_fd, bytes->data + done, bytes->len - done);
    if (step < 0)
      return fail_to_write (output->path, error);
  }
  return TRUE;
}

gboolean
output_commit (Output *output, GError **error)
{
  /* Some file systems only now report that they are full. */
  if (g_fsync (output->draft_fd) != 0)
    return fail_to_write (output->path, error);

  g_autoptr (GFile) draft = g_file_new_for_path (output->draft);
  g_autoptr (GFile) target = g_file_new_for_path (output->target);
  GFileCopyFlags flags = output->overwrite ? G_FILE_COPY_OVERWRITE : G_FILE_COPY_NONE;
  if (!g_file_move (draft, target, flags, NULL, NULL, NULL, error)) {
    g_prefix_error (error, "cannot write '%s': ", output->path);
    return FALSE;
  }
  g_clear_pointer (&output->draft, g_free);
  return TRUE;
}

void
output_free (Output *output)
{
  g_close (output->draft_fd, NULL);
  if (output->draft)
    g_unlink (output->draft);
  g_free (output->draft);
  g_free (output->target);
  g_free (output);
}
