#include "output/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "report.h"

static gboolean
fail_to_write (const gchar *path, GError **error)
{
  return fail (error, "cannot write '%s': %s", path, g_strerror (errno));
}

static gboolean
is_none_of (const gchar *path, const GStatBuf *old, const GPtrArray *inputs, GError **error)
{
  for (guint i = 0; i < inputs->len; i++) {
    const gchar *name = inputs->pdata[i];
    GStatBuf input;
    if (g_stat (name, &input) == 0 && input.st_dev == old->st_dev && input.st_ino == old->st_ino)
      return fail (error, "cannot write '%s': it is the input '%s'", path, name);
  }
  return TRUE;
}

static gboolean
may_replace (const gchar *path, const GStatBuf *old, const Job *job, GError **error)
{
  if (!is_none_of (path, old, job->inputs, error) ||
      !is_none_of (path, old, job->needs.files, error))
    return FALSE;
  if (!S_ISREG (old->st_mode))
    return fail (error, "cannot write '%s': it is not a regular file", path);
  if (!job->overwrite)
    return fail (error, "'%s' exists: give --overwrite to replace it", path);
  return g_access (path, W_OK) == 0 || fail_to_write (path, error);
}

/* Resolves the symbolic links in @path. The file itself need not exist. */
static gchar *
follow_links (const gchar *path)
{
  gchar *whole = realpath (path, NULL);
  g_autofree gchar *given = g_path_get_dirname (path), *name = g_path_get_basename (path);
  g_autofree gchar *folder = realpath (given, NULL);

  return whole ? whole : g_build_filename (folder ? folder : given, name, NULL);
}

Draft *
draft_new (const gchar *path, const Job *job, GError **error)
{
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;
  if (exists && !may_replace (path, &old, job, error))
    return NULL;

  g_autofree gchar *target = follow_links (path);
  g_autofree gchar *folder = g_path_get_dirname (target);
  g_autofree gchar *draft = g_build_filename (folder, ".glfx-render-XXXXXX", NULL);
  gint fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  if (fd < 0) {
    fail_to_write (path, error);
    return NULL;
  }

  Draft *self = g_new (Draft, 1);
  *self = (Draft){ path, g_steal_pointer (&target), g_steal_pointer (&draft), fd, job->overwrite };
  return self;
}

gboolean
draft_write (const Draft *self, const GString *text, GError **error)
{
  for (gssize done = 0, step; done < (gssize) text->len; done += step) {
    step = write (self->fd, text->str + done, (gssize) text->len - done);
    if (step < 0)
      return fail_to_write (self->name, error);
  }
  return TRUE;
}

gboolean
draft_commit (Draft *self, GError **error)
{
  /* Some file systems only now report that they are full. */
  if (g_fsync (self->fd) != 0)
    return fail_to_write (self->name, error);

  g_autoptr (GFile) draft = g_file_new_for_path (self->path);
  g_autoptr (GFile) target = g_file_new_for_path (self->target);
  GFileCopyFlags flags = self->overwrite ? G_FILE_COPY_OVERWRITE : G_FILE_COPY_NONE;
  if (!g_file_move (draft, target, flags, NULL, NULL, NULL, error))
    return blame (error, "write", self->name);
  g_clear_pointer (&self->path, g_free);
  return TRUE;
}

void
draft_free (Draft *self)
{
  g_close (self->fd, NULL);
  if (self->path)
    g_unlink (self->path);
  g_free (self->path);
  g_free (self->target);
  g_free (self);
}
