#include "inputs/findings.h"

#define MASK_META "GlfxMaskMeta"
#define MARK_META "GlfxMarkMeta"
#define PROFILE_META "GlfxProfileMeta"

/* Whether the display aspect ratio stays the same. If it changes, the scaler may have added
 * borders. */
static gboolean
only_stretches (const GstVideoMetaTransform *scaling)
{
  const GstVideoInfo *in = scaling->in_info, *out = scaling->out_info;
  const gdouble change = (gdouble) in->width * in->par_n * out->height * out->par_d / in->height /
      in->par_d / out->width / out->par_n;

  return change > 0.99 && change < 1.01;
}

static void
copy_fields (const GstStructure *from, GstStructure *to)
{
  for (gint i = 0; i < gst_structure_n_fields (from); i++) {
    const gchar *name = gst_structure_nth_field_name (from, i);

    gst_structure_set_value (to, name, gst_structure_get_value (from, name));
  }
}

/* A mask is stretched to its frame, so it stays right when that is only copied or scaled. A mark
 * follows the same rule, so that it is dropped wherever its boxes may have been lost. */
static gboolean
transform (
    GstBuffer *to, GstCustomMeta *meta, GstBuffer *from, GQuark type, gpointer data, gpointer name)
{
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type) ? !only_stretches (data)
                                               : !GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;
  copy_fields (gst_custom_meta_get_structure (meta),
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (to, name)));
  return TRUE;
}

static gpointer
register_meta (gpointer name)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  const GstMetaInfo *info = gst_meta_get_info (name);

  return (gpointer) (info ? info : gst_meta_register_custom (name, tags, transform, name, NULL));
}

GType
glfx_mask_meta_api_get_type (void)
{
  static GOnce once = G_ONCE_INIT;
  const GstMetaInfo *info = g_once (&once, register_meta, MASK_META);

  return info->api;
}

GType
glfx_mark_meta_api_get_type (void)
{
  static GOnce once = G_ONCE_INIT;
  const GstMetaInfo *info = g_once (&once, register_meta, MARK_META);

  return info->api;
}

GstStructure *
glfx_buffer_add_mark (GstBuffer *buffer, const gchar *label)
{
  glfx_mark_meta_api_get_type ();

  GstStructure *fields =
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (buffer, MARK_META));
  gst_structure_set (fields, "label", G_TYPE_STRING, label, NULL);
  return fields;
}

const gchar *
glfx_mark_get_label (GstMeta *meta)
{
  return meta->info->api == glfx_mark_meta_api_get_type ()
      ? gst_structure_get_string (gst_custom_meta_get_structure ((GstCustomMeta *) meta), "label")
      : NULL;
}

const gchar *
glfx_buffer_iterate_marks (GstBuffer *buffer, gpointer *state)
{
  const gchar *label = NULL;

  for (GstMeta *meta; !label && (meta = gst_buffer_iterate_meta (buffer, state));)
    label = glfx_mark_get_label (meta);
  return label;
}

gboolean
glfx_buffer_has_mark (GstBuffer *buffer, const gchar *label)
{
  gpointer state = NULL;

  if (*label == '@')
    return glfx_buffer_find_mask (buffer, label + 1).codes != NULL;
  for (const gchar *marked; (marked = glfx_buffer_iterate_marks (buffer, &state));) {
    if (g_ascii_strcasecmp (marked, label) == 0)
      return TRUE;
  }
  return FALSE;
}

gboolean
glfx_buffer_is_cut (GstBuffer *buffer)
{
  gpointer state = NULL;
  gboolean is_cut = FALSE;

  for (GstMeta *meta; !is_cut &&
       (meta = gst_buffer_iterate_meta_filtered (buffer, &state, glfx_mark_meta_api_get_type ()));)
    gst_structure_get_boolean (
        gst_custom_meta_get_structure ((GstCustomMeta *) meta), "cut", &is_cut);
  return is_cut;
}

void
glfx_buffer_add_mask (GstBuffer *buffer, const gchar *name, const GlfxMask *mask)
{
  glfx_mask_meta_api_get_type ();
  gst_structure_set (gst_custom_meta_get_structure (gst_buffer_add_custom_meta (buffer, MASK_META)),
      "name", G_TYPE_STRING, name, "width", G_TYPE_INT, mask->width, "height", G_TYPE_INT,
      mask->height, "codes", G_TYPE_BYTES, mask->codes, NULL);
}

GlfxMask
glfx_buffer_find_mask (GstBuffer *buffer, const gchar *name)
{
  GlfxMask found = { NULL };
  gpointer state = NULL;

  /* The last is the newest. */
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (
                           buffer, &state, glfx_mask_meta_api_get_type ()));) {
    const GstStructure *fields = gst_custom_meta_get_structure ((GstCustomMeta *) meta);
    g_autoptr (GBytes) codes = NULL;
    gint width, height;

    if (g_strcmp0 (gst_structure_get_string (fields, "name"), name) == 0 &&
        gst_structure_get (fields, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height,
            "codes", G_TYPE_BYTES, &codes, NULL) &&
        codes && width > 0 && height > 0 && g_bytes_get_size (codes) == (gsize) width * height)
      found = (GlfxMask){ codes, width, height };
  }
  return found;
}

static GType
profile_meta_api_get_type (void)
{
  static GOnce once = G_ONCE_INIT;
  const GstMetaInfo *info = g_once (&once, register_meta, PROFILE_META);

  return info->api;
}

void
glfx_buffer_add_profile (GstBuffer *buffer, const guint8 *profile, gsize size)
{
  g_autofree gchar *base64 = g_base64_encode (profile, size);

  profile_meta_api_get_type ();
  gst_structure_set (
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (buffer, PROFILE_META)), "base64",
      G_TYPE_STRING, base64, NULL);
}

const gchar *
glfx_buffer_find_profile (GstBuffer *buffer)
{
  GstCustomMeta *meta =
      (GstCustomMeta *) gst_buffer_get_meta (buffer, profile_meta_api_get_type ());

  return meta ? gst_structure_get_string (gst_custom_meta_get_structure (meta), "base64") : NULL;
}
