#include "bin/children.h"

/* Code that wraps a launch line in a bin ghosts the first unlinked pad that it finds, at any depth,
 * so an effect's pads are removed. The effect keeps a reference to each, because its base class
 * points to them. */
static gboolean
hide_pad (GstElement *effect, GstPad *pad, gpointer unused)
{
  g_object_set_data_full (
      G_OBJECT (effect), GST_PAD_NAME (pad), gst_object_ref (pad), gst_object_unref);
  return gst_element_remove_pad (effect, pad);
}

static void
on_removed (GstBin *bin, GstElement *effect)
{
  if (gst_object_has_as_parent (GST_OBJECT (effect), GST_OBJECT (bin)))
    gst_bin_remove (bin, effect);
}

static void
on_added (GstBin *bin, GstElement *effect, const gchar *name)
{
  g_autoptr (GstElement) namesake = gst_bin_get_by_name (bin, name);

  if (namesake && gst_element_is_locked_state (namesake))
    on_removed (bin, namesake);

  /* The group renders the effect; as an element it only holds the properties. */
  gst_element_set_locked_state (effect, TRUE);
  gst_element_foreach_pad (effect, hide_pad, NULL);
  gst_bin_add (bin, effect);
}

void
glfx_children_adopt (GstBin *bin, GstElement *group)
{
  g_signal_connect_object (group, "child-added", G_CALLBACK (on_added), bin, G_CONNECT_SWAPPED);
  g_signal_connect_object (group, "child-removed", G_CALLBACK (on_removed), bin, G_CONNECT_SWAPPED);
}
