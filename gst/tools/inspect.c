#include "inspect.h"

#include "pipeline.h"

gboolean
effects_check (GstElement *bin, GError **error)
{
  GstChildProxy *proxy = GST_CHILD_PROXY (bin);
  g_autofree gchar *description = NULL;
  guint n_effects = 0;

  /* The bin itself says what is wrong with one that it has not taken. */
  g_object_get (bin, "effects", &description, NULL);
  if (!description)
    return TRUE;

  for (guint i = 0, count = gst_child_proxy_get_children_count (proxy); i < count; i++) {
    g_autoptr (GObject) effect = gst_child_proxy_get_child_by_index (proxy, i);
    g_autofree gchar *roi = NULL;

    n_effects += !GST_IS_CHILD_PROXY (effect);
    g_object_get (effect, "roi", &roi, NULL);
    if (roi)
      return fail (error,
          "nothing here finds boxes for roi=%s: give the place with box, polygon, box-file or mask",
          roi);
  }
  return n_effects > 0 ||
      fail (error, "EFFECTS names no effect: write one, such as 'blur radius=24'");
}
