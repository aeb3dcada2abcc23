#include "effect/boxbridge.h"

#include "effect/detections.h"

/* A pipeline may hold a loop. */
enum {
  MAX_DISTANCE = 64
};

#define BRIDGE_KEY "glfx-box-bridge"

static gboolean
has_boxes (GstBuffer *buffer)
{
  gpointer state = NULL;

  for (const GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));) {
    if (glfx_meta_holds_boxes (meta))
      return TRUE;
  }
  return FALSE;
}

static void
copy_boxes (GstBuffer *to, GstBuffer *from)
{
  GstMetaTransformCopy whole = { .region = FALSE, .size = -1 };
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (from, &state));) {
    if (glfx_meta_holds_boxes (meta))
      meta->info->transform_func (to, meta, from, _gst_meta_transform_copy, &whole);
  }
}

/* Both probes run in turn in the element's streaming thread. @slot holds an empty buffer with the
 * boxes of the frame that is inside the element. */
static GstPadProbeReturn
take_boxes (GstPad *pad, GstPadProbeInfo *info, gpointer slot)
{
  GstBuffer **held = slot;

  gst_clear_buffer (held);
  if (has_boxes (info->data)) {
    *held = gst_buffer_new ();
    copy_boxes (*held, info->data);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
return_boxes (GstPad *pad, GstPadProbeInfo *info, gpointer slot)
{
  GstBuffer **held = slot;

  if (*held && !has_boxes (info->data)) {
    info->data = gst_buffer_make_writable (info->data);
    copy_boxes (info->data, *held);
  }
  return GST_PAD_PROBE_OK;
}

static void
free_slot (gpointer slot)
{
  gst_clear_buffer (slot);
  g_free (slot);
}

static void
bridge (GstElement *element, GstPad *sink_pad, GstPad *src_pad)
{
  static const gchar *const names[] = { "glupload", "glcolorconvert", NULL };
  GstElementFactory *factory = gst_element_get_factory (element);

  if (!factory || !g_strv_contains (names, GST_OBJECT_NAME (factory)) ||
      g_object_get_data (G_OBJECT (element), BRIDGE_KEY))
    return;

  GstBuffer **slot = g_new0 (GstBuffer *, 1);
  g_object_set_data_full (G_OBJECT (element), BRIDGE_KEY, slot, free_slot);
  gst_pad_add_probe (sink_pad, GST_PAD_PROBE_TYPE_BUFFER, take_boxes, slot, NULL);
  gst_pad_add_probe (src_pad, GST_PAD_PROBE_TYPE_BUFFER, return_boxes, slot, NULL);
}

/* The sink pad that feeds @src_pad, through an element or the wall of a bin. */
static GstPad *
find_feeder (GstPad *src_pad)
{
  if (GST_IS_PROXY_PAD (src_pad))
    return GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (src_pad)));

  g_autoptr (GstElement) element = gst_pad_get_parent_element (src_pad);
  GstPad *sink_pad = element ? gst_element_get_static_pad (element, "sink") : NULL;

  if (sink_pad)
    bridge (element, sink_pad, src_pad);
  return sink_pad;
}

void
glfx_bridge_boxes (GstPad *sink_pad)
{
  g_autoptr (GstPad) pad = gst_object_ref (sink_pad);

  for (guint distance = 0; pad && distance < MAX_DISTANCE; distance++) {
    g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

    gst_object_unref (pad);
    pad = peer ? find_feeder (peer) : NULL;
  }
}
