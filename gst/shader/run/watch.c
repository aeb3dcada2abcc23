#include "shader/run/watch.h"

#include <sys/stat.h>

/* Saving takes several steps, between which the file is missing or incomplete. */
#define SETTLING_TIME (100 * G_TIME_SPAN_MILLISECOND)

/* All zero for a missing file. */
typedef struct {
  guint64 inode;
  gint64 size;
  gint64 changed;
} Version;

typedef struct {
  Version known;
  Version latest;
  gint64 latest_since;
} File;

static Version
read_version (const gchar *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return (Version){ 0 };
  return (Version){
    .inode = status.st_ino,
    .size = status.st_size,
    .changed = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000,
  };
}

static gboolean
versions_differ (const Version *a, const Version *b)
{
  return memcmp (a, b, sizeof (Version)) != 0;
}

/* Whether the file has been left alone for SETTLING_TIME. Its own timestamp shows that even if
 * polls are rare. For a file that is missing, or dated by another machine's clock, what counts is
 * how long the polls have seen no change. */
static gboolean
is_stable (const File *file)
{
  return g_get_monotonic_time () - file->latest_since >= SETTLING_TIME ||
      (file->latest.changed && g_get_real_time () - file->latest.changed >= SETTLING_TIME);
}

GHashTable *
glfx_watch_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

void
glfx_watch_add (GHashTable *watch, const gchar *path)
{
  File *file = g_new0 (File, 1);

  file->known = file->latest = read_version (path);
  g_hash_table_insert (watch, g_strdup (path), file);
}

static gboolean
is_left_out (gpointer path, gpointer file, gpointer paths)
{
  return !g_hash_table_contains (paths, path);
}

void
glfx_watch_keep_only (GHashTable *watch, GHashTable *paths)
{
  g_hash_table_foreach_remove (watch, is_left_out, paths);
}

static void
accept_change (gpointer path, gpointer value, gpointer unused)
{
  File *file = value;

  file->known = file->latest;
}

gboolean
glfx_watch_poll (GHashTable *watch)
{
  gboolean changed = FALSE, stable = TRUE;
  GHashTableIter iter;
  gpointer path, value;

  g_hash_table_iter_init (&iter, watch);
  while (g_hash_table_iter_next (&iter, &path, &value)) {
    File *file = value;
    Version version = read_version (path);

    if (versions_differ (&version, &file->latest)) {
      file->latest = version;
      file->latest_since = g_get_monotonic_time ();
    }
    if (versions_differ (&version, &file->known)) {
      changed = TRUE;
      stable &= is_stable (file);
    }
  }
  if (changed && stable)
    g_hash_table_foreach (watch, accept_change, NULL);
  return changed && stable;
}
