#include "bin/importer.h"

#include "inputs/boxmeta.h"

static gboolean
is_foreign (const GstCapsFeatures *features)
{
  for (guint i = 0; i < gst_caps_features_get_size (features); i++) {
    const gchar *name = gst_caps_features_get_nth (features, i);

    if (g_str_equal (name, GST_CAPS_FEATURE_META_GST_VIDEO_GL_TEXTURE_UPLOAD_META) ||
        (g_str_has_prefix (name, "memory:") &&
            !g_str_equal (name, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) &&
            !g_str_equal (name, GST_CAPS_FEATURE_MEMORY_GL_MEMORY)))
      return TRUE;
  }
  return FALSE;
}

gboolean
glfx_caps_need_import (const GstCaps *caps)
{
  return is_foreign (gst_caps_get_features (caps, 0));
}

gboolean
glfx_buffer_is_dmabuf (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) > 0 &&
      gst_memory_is_type (gst_buffer_peek_memory (buffer, 0), "dmabuf");
}

static gboolean
keep_foreign (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  return features && is_foreign (features);
}

GstCaps *
glfx_caps_importable (GstCaps *uploaded, GstGLContext *context)
{
  g_autoptr (GstGLUpload) upload = gst_gl_upload_new (context);
  GstCaps *caps = gst_caps_make_writable (
      gst_gl_upload_transform_caps (upload, context, GST_PAD_SRC, uploaded, NULL));

  gst_caps_filter_and_map_in_place (caps, keep_foreign, NULL);
  return caps;
}

GstElement *
glfx_importer_find (GstPad *ghost, GstElement *adapter)
{
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (ghost));

  return GST_PAD_PARENT (target) == adapter ? NULL : GST_PAD_PARENT (target);
}

static void
aim_at (GstPad *ghost, GstElement *element)
{
  gst_ghost_pad_set_target (GST_GHOST_PAD (ghost), GST_BASE_TRANSFORM_SINK_PAD (element));
}

/* glupload drops the boxes on a frame, so this copies them from its input to its output. */
static GstPadProbeReturn
keep_boxes (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GObject *importer = G_OBJECT (GST_PAD_PARENT (pad));

  if (GST_PAD_IS_SINK (pad)) {
    GstBuffer *boxes = gst_buffer_new ();

    glfx_boxes_copy (boxes, info->data);
    g_object_set_data_full (importer, "boxes", boxes, (GDestroyNotify) gst_buffer_unref);
    return GST_PAD_PROBE_OK;
  }

  g_autoptr (GArray) kept = glfx_boxes_read (info->data);
  if (kept->len == 0) {
    info->data = gst_buffer_make_writable (info->data);
    glfx_boxes_copy (info->data, g_object_get_data (importer, "boxes"));
  }
  return GST_PAD_PROBE_OK;
}

gboolean
glfx_importer_insert (GstPad *ghost, GstElement *adapter)
{
  g_autofree gchar *name = g_strconcat (GST_OBJECT_NAME (adapter), ":import", NULL);
  GstElement *importer = gst_element_factory_make ("glupload", name);

  if (!importer)
    return FALSE;
  for (GList *pad = importer->pads; pad; pad = pad->next)
    gst_pad_add_probe (pad->data, GST_PAD_PROBE_TYPE_BUFFER, keep_boxes, NULL, NULL);
  gst_bin_add (GST_BIN (GST_ELEMENT_PARENT (adapter)), importer);
  aim_at (ghost, importer);
  gst_element_link_pads_full (importer, "src", adapter, "sink", GST_PAD_LINK_CHECK_NOTHING);
  gst_element_sync_state_with_parent (importer);
  return TRUE;
}

void
glfx_importer_remove (GstPad *ghost, GstElement *adapter)
{
  GstElement *importer = glfx_importer_find (ghost, adapter);

  if (!importer)
    return;
  gst_element_set_locked_state (importer, TRUE);
  gst_element_set_state (importer, GST_STATE_NULL);
  gst_bin_remove (GST_BIN (GST_ELEMENT_PARENT (adapter)), importer);
  aim_at (ghost, adapter);
}
