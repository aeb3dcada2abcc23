#include "batch.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "input/input.h"
#include "interrupt.h"
#include "output/formats.h"
#include "report.h"

/* A kind of file that cannot be written gets the usual extension of a picture or a video. */
static gchar *
name_output (const Job *job, const gchar *path)
{
  g_autofree gchar *name = g_path_get_basename (path);
  const Format *format = format_for_path (name, NULL);
  gchar *dot = strrchr (name, '.');

  if (format && (!job->keeps_alpha || format_holds_alpha (format)))
    return g_build_filename (job->output, name, NULL);
  if (dot && dot > name)
    *dot = '\0';

  g_autofree gchar *renamed = g_strconcat (name,
      input_seems_picture (path) ? ".png"
          : job->keeps_alpha     ? ".mov"
                                 : ".mp4",
      NULL);
  return g_build_filename (job->output, renamed, NULL);
}

/* Names that differ only in letter case collide too, as they do on a memory card. */
static GPtrArray *
name_outputs (const Job *job, gchar **paths, GError **error)
{
  g_autoptr (GPtrArray) outputs = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (; *paths; paths++) {
    gchar *output = name_output (job, *paths), *key = g_ascii_strdown (output, -1);
    const gchar *other = g_hash_table_lookup (sources, key);

    g_ptr_array_add (outputs, output);
    g_hash_table_insert (sources, key, *paths);
    if (other) {
      fail (error, "'%s' and '%s' would both become '%s'", other, *paths, output);
      return NULL;
    }
  }
  return g_steal_pointer (&outputs);
}

gboolean
batch_render (const Job *job, gchar **paths, Session *session, GError **error)
{
  g_autoptr (GPtrArray) outputs = name_outputs (job, paths, error);
  g_autoptr (GString) failures = g_string_new (NULL);
  g_autoptr (GError) first = NULL;
  guint n_failed = 0, n_like_first = 0;

  if (!outputs)
    return FALSE;
  if (g_mkdir_with_parents (job->output, 0777) != 0)
    return fail (error, "cannot write to '%s': %s", job->output, g_strerror (errno));

  for (guint i = 0; i < outputs->len && interrupt_count () == 0; i++) {
    g_autoptr (GError) fault = NULL;
    Job one = *job;

    one.output = outputs->pdata[i];
    one.label = paths[i];
    /* A batch may mix pictures and videos, and these options apply only to the videos. */
    if (format_for_path (one.output, NULL)->picture_pixels)
      one.crf = one.bitrate = NULL;
    g_free (job->inputs->pdata[0]);
    job->inputs->pdata[0] = g_strdup (paths[i]);
    if (!render (&one, session, &fault)) {
      g_string_append_printf (failures, "\n  %s: %s", paths[i], fault->message);
      if (n_failed++ == 0)
        first = g_error_copy (fault);
      n_like_first += g_str_equal (fault->message, first->message);
    }
  }
  /* A fault in the effects or the installation is not that of any one file. */
  if (first && n_like_first == outputs->len)
    return fail (error, "%s", first->message);
  return n_failed == 0 ||
      fail (error, "%u of %u files failed:%s", n_failed, outputs->len, failures->str);
}
