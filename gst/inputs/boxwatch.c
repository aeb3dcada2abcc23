#include "inputs/boxwatch.h"

#include <gio/gio.h>

#include "inputs/suspect.h"

struct GlfxBoxWatch {
  /* From an element to its GlfxSuspect. */
  GHashTable *suspects;
  /* Cancelled, from any thread, once the last walk is out of date. NULL before the first. */
  GCancellable *last_walk;
};

typedef struct {
  GlfxBoxWatch *watch;
  /* The elements that have been reached, because a pipeline may hold a loop. */
  GHashTable *visited;
  /* The suspect that owns the next sink pad, or NULL. */
  GlfxSuspect *suspect;
} Walk;

/* Has @signal mark the walk as out of date. The handler is disconnected when `last_walk` is
 * freed. */
static void
expire_on (const Walk *walk, gpointer instance, const gchar *signal)
{
  g_signal_connect_object (instance, signal, G_CALLBACK (g_cancellable_cancel),
      walk->watch->last_walk, G_CONNECT_SWAPPED);
}

static gboolean
walk_upstream (GstElement *owner, GstPad *sink_pad, gpointer data)
{
  Walk walk = *(const Walk *) data;

  expire_on (&walk, sink_pad, "linked");
  expire_on (&walk, sink_pad, "unlinked");

  g_autoptr (GstPad) peer = gst_pad_get_peer (sink_pad);
  if (walk.suspect)
    glfx_suspect_watch_pad (walk.suspect, sink_pad);
  walk.suspect = NULL;
  if (peer && GST_IS_PROXY_PAD (peer)) {
    g_autoptr (GstPad) inner = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (peer)));

    return !inner || walk_upstream (NULL, inner, &walk);
  }

  g_autoptr (GstElement) element = peer ? gst_pad_get_parent_element (peer) : NULL;
  if (!element || GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SOURCE))
    return TRUE;
  walk.suspect = g_hash_table_lookup (walk.watch->suspects, element);
  if (!walk.suspect && (walk.suspect = glfx_suspect_new (element, peer)))
    g_hash_table_insert (walk.watch->suspects, element, walk.suspect);
  if (walk.suspect)
    glfx_suspect_watch_pad (walk.suspect, peer);
  if (!g_hash_table_add (walk.visited, element))
    return TRUE;
  expire_on (&walk, element, "pad-added");

  /* Beside a pad called "sink", the others are for layers, text and the like. */
  g_autoptr (GstPad) main_pad = gst_element_get_static_pad (element, "sink");
  if (main_pad)
    walk_upstream (element, main_pad, &walk);
  else
    gst_element_foreach_sink_pad (element, walk_upstream, &walk);
  return TRUE;
}

static gboolean
is_unvisited (gpointer element, gpointer suspect, gpointer visited)
{
  return !g_hash_table_contains (visited, element);
}

void
glfx_box_watch_update (GlfxBoxWatch *watch, GstPad *sink_pad)
{
  if (sink_pad && watch->last_walk && !g_cancellable_is_cancelled (watch->last_walk))
    return;

  g_autoptr (GHashTable) visited = g_hash_table_new (NULL, NULL);
  g_clear_object (&watch->last_walk);
  if (sink_pad) {
    watch->last_walk = g_cancellable_new ();
    walk_upstream (NULL, sink_pad, &(Walk){ watch, visited });
  }
  g_hash_table_foreach_remove (watch->suspects, is_unvisited, visited);
}

gboolean
glfx_box_watch_check (GlfxBoxWatch *watch, const gchar *roi, GError **error)
{
  GHashTableIter iter;
  gpointer suspect;

  g_hash_table_iter_init (&iter, watch->suspects);
  while (g_hash_table_iter_next (&iter, NULL, &suspect)) {
    if (!glfx_suspect_check (suspect, roi, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
began_later (gpointer element, gpointer suspect, gpointer time)
{
  return glfx_suspect_has_missed (suspect, *(const GstClockTime *) time);
}

gboolean
glfx_box_watch_has_missed (GlfxBoxWatch *watch, GstClockTime time)
{
  return g_hash_table_find (watch->suspects, began_later, &time) != NULL;
}

GlfxBoxWatch *
glfx_box_watch_new (void)
{
  GlfxBoxWatch *watch = g_new0 (GlfxBoxWatch, 1);

  watch->suspects = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) glfx_suspect_free);
  return watch;
}

void
glfx_box_watch_free (GlfxBoxWatch *watch)
{
  g_hash_table_unref (watch->suspects);
  g_clear_object (&watch->last_walk);
  g_free (watch);
}
