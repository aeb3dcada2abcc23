#include "bin/adapter.h"

#include "bin/negotiation.h"
#include "bin/textures.h"
#include "element/display.h"
#include "element/fence.h"
#include "render/cpu/frame.h"
#include "render/video/video.h"

typedef struct {
  GstVideoInfo info;
  /* GST_GL_TEXTURE_TARGET_NONE for system memory. */
  GstGLTextureTarget target;
} Side;

struct _GlfxAdapter {
  GstGLBaseFilter parent;

  /* What the bin asked for, under the object lock. */
  GstCaps *from, *to;

  gboolean is_last;
  Side in, out;
  /* Downstream reads GstVideoMeta. */
  gboolean takes_any_layout;
  /* Each converter is made by the first frame that needs it. */
  GstVideoConverter *converter;
  GstGLColorConvert *swizzler;
};

G_DEFINE_TYPE (GlfxAdapter, glfx_adapter, GST_TYPE_GL_BASE_FILTER)

/* Replicates and box-averages chroma as the effects do, so that a round trip loses nothing. */
static GstVideoConverter *
new_converter (GstVideoInfo in, GstVideoInfo out)
{
  gboolean same_codes = GST_VIDEO_INFO_IS_RGB (&in) == GST_VIDEO_INFO_IS_RGB (&out);
  gboolean same_chroma = out.finfo->w_sub[GST_VIDEO_COMP_U] == in.finfo->w_sub[GST_VIDEO_COMP_U] &&
      out.finfo->h_sub[GST_VIDEO_COMP_U] == in.finfo->h_sub[GST_VIDEO_COMP_U];
  GstStructure *options = gst_structure_new_empty ("options");

  gst_structure_set (options, GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD,
      GST_VIDEO_DITHER_NONE, NULL);
  gst_structure_set (options, GST_VIDEO_CONVERTER_OPT_MATRIX_MODE, GST_TYPE_VIDEO_MATRIX_MODE,
      same_codes ? GST_VIDEO_MATRIX_MODE_NONE : GST_VIDEO_MATRIX_MODE_FULL, NULL);
  gst_structure_set (options, GST_VIDEO_CONVERTER_OPT_CHROMA_MODE, GST_TYPE_VIDEO_CHROMA_MODE,
      GST_VIDEO_CHROMA_MODE_DOWNSAMPLE_ONLY, NULL);
  /* GstVideoConverter's fast paths scale the chroma planes. Asking for any quantization turns them
   * off, and without dither it has no other effect. */
  if (!same_chroma)
    gst_structure_set (options, GST_VIDEO_CONVERTER_OPT_DITHER_QUANTIZATION, G_TYPE_UINT, 2, NULL);
  in.chroma_site = out.chroma_site = GST_VIDEO_CHROMA_SITE_NONE;
  return gst_video_converter_new (&in, &out, options);
}

/* Works between any two buffers, since GL memory transfers itself when it is mapped. */
static gboolean
convert_on_cpu (GlfxAdapter *self, GstBuffer *in, GstBuffer *out)
{
  GstVideoFrame from, to;

  if (!self->converter)
    self->converter = new_converter (self->in.info, self->out.info);
  if (!self->converter || !gst_video_frame_map (&from, &self->in.info, in, GST_MAP_READ))
    return FALSE;

  gboolean mapped = gst_video_frame_map (&to, &self->out.info, out, GST_MAP_WRITE);

  if (mapped) {
    if (!glfx_frame_repack (&to, &from))
      gst_video_converter_frame (self->converter, &from, &to);
    gst_video_frame_unmap (&to);
  }
  gst_video_frame_unmap (&from);
  return mapped;
}

static gboolean
keeps_format (GlfxAdapter *self)
{
  return self->in.info.finfo == self->out.info.finfo;
}

static GstFlowReturn
report_failure (GlfxAdapter *self, GstBuffer *in)
{
  const GstVideoInfo *info = &self->in.info;
  gsize size = gst_buffer_get_size (in);

  if (!self->in.target && size < info->size) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("A buffer of %" G_GSIZE_FORMAT " bytes is too small for a %dx%d frame of %s.", size,
            info->width, info->height, GST_VIDEO_INFO_NAME (info)),
        (NULL));
  } else {
    GST_ELEMENT_ERROR (self, STREAM, FAILED,
        ("This GL context cannot turn %s in %s memory into %s in %s memory.",
            GST_VIDEO_INFO_NAME (info), self->in.target ? "GL" : "system",
            GST_VIDEO_INFO_NAME (&self->out.info), self->out.target ? "GL" : "system"),
        (NULL));
  }
  return GST_FLOW_ERROR;
}

static gboolean
is_packed_rgb (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_IS_RGB (info) && GST_VIDEO_INFO_N_PLANES (info) == 1 &&
      GST_VIDEO_INFO_COMP_DEPTH (info, 0) == 8;
}

/* GstGL's converter gets Y'CbCr wrong, but reorders RGB exactly and reads external textures. */
static gboolean
needs_swizzle (GlfxAdapter *self)
{
  return self->in.target == GST_GL_TEXTURE_TARGET_EXTERNAL_OES ||
      (self->out.target && !keeps_format (self) && is_packed_rgb (&self->in.info) &&
          is_packed_rgb (&self->out.info));
}

static GstBuffer *
swizzle (GlfxAdapter *self, GstBuffer *in)
{
  if (!self->swizzler) {
    self->swizzler = gst_gl_color_convert_new (self->parent.context);
    if (!gst_gl_color_convert_set_caps (
            self->swizzler, self->parent.in_caps, self->parent.out_caps))
      gst_clear_object (&self->swizzler);
  }
  return self->swizzler ? gst_gl_color_convert_perform (self->swizzler, in) : NULL;
}

/* Whether the frame's strides are positive, and its memory holds all its rows. With @exactly, it
 * must also have the default layout, for a reader that ignores GstVideoMeta. */
static gboolean
has_layout (GstBuffer *frame, const GstVideoInfo *info, gboolean exactly)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (frame);
  const gsize size = gst_buffer_get_size (frame);
  gboolean has = meta ? meta->format == info->finfo->format && meta->width >= (guint) info->width &&
          meta->height >= (guint) GST_VIDEO_INFO_FIELD_HEIGHT (info)
                      : size >= info->size;

  has &= !exactly || size == info->size;
  for (guint i = 0; has && meta && i < meta->n_planes; i++) {
    const gsize n_rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT (
        info->finfo, glfx_format_get_first_component (info, i), meta->height);

    has = meta->stride[i] > 0 && meta->offset[i] + meta->stride[i] * n_rows <= size &&
        (!exactly || (meta->offset[i] == info->offset[i] && meta->stride[i] == info->stride[i]));
  }
  return has;
}

/* Whether the frame can go on as it is. */
static gboolean
can_hand_on (GlfxAdapter *self, GstBuffer *frame, gboolean has_textures)
{
  if (!keeps_format (self))
    return FALSE;
  if (has_textures && self->out.target)
    return GST_GL_MEMORY_CAST (gst_buffer_peek_memory (frame, 0))->tex_target == self->out.target;
  return !(self->is_last && self->out.target) &&
      has_layout (frame, &self->out.info, self->is_last && !self->takes_any_layout);
}

/* Returns a new reference. alphacolor converts a frame in place, and leaves its old format in the
 * video meta, with which it cannot be mapped. */
static GstBuffer *
correct_video_meta (GstBuffer *frame, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (frame);

  if (!meta || meta->format == info->finfo->format || meta->n_planes != info->finfo->n_planes)
    return gst_buffer_ref (frame);

  GstBuffer *copy = gst_buffer_copy (frame);
  gst_buffer_get_video_meta (copy)->format = info->finfo->format;
  return copy;
}

/* Returns the output, which may be `pooled` filled in, or NULL. */
static GstBuffer *
adapt (GlfxAdapter *self, GstBuffer *given, gboolean has_textures, GstBuffer *pooled)
{
  g_autoptr (GstBuffer) in = correct_video_meta (given, &self->in.info);

  if (has_textures && needs_swizzle (self))
    return swizzle (self, in);
  if (has_textures && self->out.target && keeps_format (self))
    return glfx_textures_copy (self->parent.context, in, pooled) ? gst_buffer_ref (pooled) : NULL;
  return convert_on_cpu (self, in, pooled) ? gst_buffer_ref (pooled) : NULL;
}

/* Does all the work, because most ways to make the output bring their own buffer. */
static GstFlowReturn
prepare_output_buffer (GstBaseTransform *base, GstBuffer *in, GstBuffer **out)
{
  GlfxAdapter *self = GLFX_ADAPTER (base);
  const gboolean has_textures =
      self->in.target && glfx_buffer_has_textures (in, &self->in.info, self->parent.context);
  const gboolean hands_on = can_hand_on (self, in, has_textures);
  GstGLSyncMeta *sync = has_textures ? gst_buffer_get_gl_sync_meta (in) : NULL;

  /* If the textures are handed on as they are, their reader waits for the sync point instead. */
  if (sync && !(hands_on && self->out.target))
    gst_gl_sync_meta_wait (sync, self->parent.context);
  if (has_textures && !self->out.target && self->in.target != GST_GL_TEXTURE_TARGET_EXTERNAL_OES &&
      !glfx_textures_start_download (in))
    return report_failure (self, in);
  if (hands_on) {
    *out = in;
    return GST_FLOW_OK;
  }

  GstBuffer *pooled = NULL;
  GstFlowReturn flow = GST_BASE_TRANSFORM_CLASS (glfx_adapter_parent_class)
                           ->prepare_output_buffer (base, in, &pooled);

  if (flow != GST_FLOW_OK)
    return flow;
  *out = adapt (self, in, has_textures, pooled);
  if (*out && *out != pooled)
    GST_BASE_TRANSFORM_GET_CLASS (base)->copy_metadata (base, in, *out);
  gst_buffer_unref (pooled);
  if (*out && self->is_last)
    glfx_fence_frame (*out);
  return *out ? GST_FLOW_OK : report_failure (self, in);
}

static GstFlowReturn
transform (GstBaseTransform *base, GstBuffer *in, GstBuffer *out)
{
  return GST_FLOW_OK;
}

/* The picture stays as it is, so its metas are copied, except those about how it is stored. */
static gboolean
transform_meta (GstBaseTransform *base, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
  GType api = meta->info->api;

  return api != GST_GL_SYNC_META_API_TYPE && api != GST_PARENT_BUFFER_META_API_TYPE &&
      !gst_meta_api_type_has_tag (api, g_quark_from_string (GST_META_TAG_VIDEO_COLORSPACE_STR));
}

void
glfx_adapter_set_last (GlfxAdapter *adapter)
{
  adapter->is_last = TRUE;
}

void
glfx_adapter_set_route (GlfxAdapter *adapter, GstCaps *from, GstCaps *to)
{
  GST_OBJECT_LOCK (adapter);
  gst_caps_replace (&adapter->from, from);
  gst_caps_replace (&adapter->to, to);
  GST_OBJECT_UNLOCK (adapter);
  gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (adapter));
}

static GstCaps *
transform_caps (GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GlfxAdapter *self = GLFX_ADAPTER (base);

  GST_OBJECT_LOCK (self);
  GstCaps *routed = direction == GST_PAD_SINK ? self->to : self->from;
  g_autoptr (GstCaps) other =
      routed ? gst_caps_ref (routed) : gst_pad_get_pad_template_caps (base->sinkpad);
  GST_OBJECT_UNLOCK (self);

  return filter ? gst_caps_intersect_full (filter, other, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&other);
}

static gboolean
read_side (Side *side, const GstCaps *caps)
{
  const gchar *target =
      gst_structure_get_string (gst_caps_get_structure (caps, 0), "texture-target");

  side->target = GST_GL_TEXTURE_TARGET_NONE;
  if (glfx_caps_are_gl (caps))
    side->target = target ? gst_gl_texture_target_from_string (target) : GST_GL_TEXTURE_TARGET_2D;
  return gst_video_info_from_caps (&side->info, caps);
}

static void
clear_converters (GlfxAdapter *self)
{
  g_clear_pointer (&self->converter, gst_video_converter_free);
  gst_clear_object (&self->swizzler);
}

static gboolean
set_caps (GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
  GlfxAdapter *self = GLFX_ADAPTER (base);

  clear_converters (self);
  return read_side (&self->in, in) && read_side (&self->out, out) &&
      GST_BASE_TRANSFORM_CLASS (glfx_adapter_parent_class)->set_caps (base, in, out);
}

/* No pool is offered: a decoder is better off in its own memory than in mapped GL buffers. */
static gboolean
propose_allocation (GstBaseTransform *base, GstQuery *decided, GstQuery *query)
{
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  if (GLFX_ADAPTER (base)->in.target)
    gst_query_add_allocation_meta (query, GST_GL_SYNC_META_API_TYPE, NULL);
  return TRUE;
}

/* Writes to downstream's system memory where it offers some, and never to its textures. Inside the
 * bin, a frame that is repacked stays in the kind of memory that it came in. */
static gboolean
decide_allocation (GstBaseTransform *base, GstQuery *query)
{
  GlfxAdapter *self = GLFX_ADAPTER (base);
  g_autoptr (GstBufferPool) pool = NULL;
  const gboolean makes_textures = self->out.target && (self->in.target || self->is_last);
  GstCaps *caps;
  guint size = 0, min = 0, max = 0;

  if (!gst_gl_base_filter_find_gl_context (&self->parent))
    return FALSE;
  if (gst_query_get_n_allocation_pools (query) == 0)
    gst_query_add_allocation_pool (query, NULL, 0, 0, 0);
  if (!self->out.target)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &min, &max);
  if (!pool) {
    pool = makes_textures ? gst_gl_buffer_pool_new (self->parent.context)
                          : gst_video_buffer_pool_new ();
    while (gst_query_get_n_allocation_params (query) > 0)
      gst_query_remove_nth_allocation_param (query, 0);
  }

  GstStructure *config = gst_buffer_pool_get_config (pool);

  size = MAX (size, self->out.info.size);
  gst_query_parse_allocation (query, &caps, NULL);
  gst_buffer_pool_config_set_params (config, caps, size, min, max);
  self->takes_any_layout = gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  if (self->takes_any_layout)
    gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (makes_textures)
    gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_GL_SYNC_META);
  gst_buffer_pool_set_config (pool, config);
  gst_query_set_nth_allocation_pool (query, 0, pool, size, min, max);
  return GST_BASE_TRANSFORM_CLASS (glfx_adapter_parent_class)->decide_allocation (base, query);
}

static gboolean
query (GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
  glfx_display_prepare_query (GST_GL_BASE_FILTER (base), query);
  return GST_BASE_TRANSFORM_CLASS (glfx_adapter_parent_class)->query (base, direction, query);
}

static gboolean
stop (GstBaseTransform *base)
{
  clear_converters (GLFX_ADAPTER (base));
  return GST_BASE_TRANSFORM_CLASS (glfx_adapter_parent_class)->stop (base);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (!glfx_display_ensure (GST_GL_BASE_FILTER (element), transition))
    return GST_STATE_CHANGE_FAILURE;
  return GST_ELEMENT_CLASS (glfx_adapter_parent_class)->change_state (element, transition);
}

static void
finalize (GObject *object)
{
  GlfxAdapter *self = GLFX_ADAPTER (object);

  gst_clear_caps (&self->from);
  gst_clear_caps (&self->to);

  gst_clear_object (&self->parent.display);
  G_OBJECT_CLASS (glfx_adapter_parent_class)->finalize (object);
}

static void
glfx_adapter_class_init (GlfxAdapterClass *class)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (class);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (class);
  g_autoptr (GstCaps) caps = gst_caps_from_string (GLFX_TEMPLATE_CAPS);

  G_OBJECT_CLASS (class)->finalize = finalize;
  element_class->change_state = change_state;
  transform_class->transform_caps = transform_caps;
  transform_class->set_caps = set_caps;
  transform_class->propose_allocation = propose_allocation;
  transform_class->decide_allocation = decide_allocation;
  transform_class->prepare_output_buffer = prepare_output_buffer;
  transform_class->transform = transform;
  transform_class->transform_meta = transform_meta;
  transform_class->query = query;
  transform_class->stop = stop;

  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata (element_class, "glfxbin's adapter", "Converter/Video",
      "Moves frames into and out of the effects' textures", "The glfx project");
}

static void
glfx_adapter_init (GlfxAdapter *self)
{
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), FALSE);
}
