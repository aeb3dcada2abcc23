#include "inputs/layermeta.h"

GType
glfx_layer_meta_api_get_type (void)
{
  static gsize type;

  if (g_once_init_enter (&type)) {
    /* The tag keeps transforms from copying the meta to their output. */
    static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };

    g_once_init_leave (&type, gst_meta_api_type_register ("GlfxLayerMetaAPI", tags));
  }
  return type;
}

static gboolean
layer_meta_init (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  GlfxLayerMeta *layer = (GlfxLayerMeta *) meta;

  layer->frame = NULL;
  gst_video_info_init (&layer->info);
  return TRUE;
}

static void
layer_meta_free (GstMeta *meta, GstBuffer *buffer)
{
  gst_clear_buffer (&((GlfxLayerMeta *) meta)->frame);
}

static gboolean
layer_meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  const GlfxLayerMeta *layer = (const GlfxLayerMeta *) meta;

  if (!GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;
  glfx_buffer_add_layer (to, layer->name, layer->frame, &layer->info, layer->timing);
  return TRUE;
}

static const GstMetaInfo *
layer_meta_get_info (void)
{
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info)) {
    g_once_init_leave (&info,
        gst_meta_register (glfx_layer_meta_api_get_type (), "GlfxLayerMeta", sizeof (GlfxLayerMeta),
            layer_meta_init, layer_meta_free, layer_meta_transform));
  }
  return info;
}

void
glfx_buffer_add_layer (GstBuffer *buffer, GQuark name, GstBuffer *frame, const GstVideoInfo *info,
    GlfxLayerTiming timing)
{
  GlfxLayerMeta *layer =
      (GlfxLayerMeta *) gst_buffer_add_meta (buffer, layer_meta_get_info (), NULL);

  layer->name = name;
  layer->timing = timing;
  if (frame) {
    layer->frame = gst_buffer_ref (frame);
    layer->info = *info;
  }
}

const GlfxLayerMeta *
glfx_buffer_find_layer (GstBuffer *buffer, const gchar *name)
{
  GQuark wanted = g_quark_try_string (name);
  GType api = glfx_layer_meta_api_get_type ();
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (buffer, &state, api));) {
    const GlfxLayerMeta *layer = (const GlfxLayerMeta *) meta;

    if (layer->name == wanted)
      return layer;
  }
  return NULL;
}

GstBuffer *
glfx_buffer_remove_layers (GstBuffer *buffer)
{
  GType api = glfx_layer_meta_api_get_type ();

  while (gst_buffer_get_meta (buffer, api)) {
    buffer = gst_buffer_make_writable (buffer);
    gst_buffer_remove_meta (buffer, gst_buffer_get_meta (buffer, api));
  }
  return buffer;
}
