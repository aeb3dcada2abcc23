/*   sink ------ adapter --+
 *                         +-- layers -- glfxgroup -- adapter -- src
 *   sink_NAME - adapter --+
 *
 * The bin negotiates for all of them. It answers caps queries at its own pads, and when caps
 * arrive it works out the output and gives each adapter its route. */
#include "bin/bin.h"

#include "bin/adapter.h"
#include "bin/children.h"
#include "bin/importer.h"
#include "bin/layers.h"
#include "bin/negotiation.h"
#include "coverage/layermeta.h"
#include "element/caps.h"
#include "element/fence.h"
#include "element/reframe.h"
#include "render/debug.h"

#define ADAPTER_KEY "glfx-adapter"
#define GIVEN_KEY "glfx-caps"
#define DEFAULT_LATENCY (40 * GST_MSECOND)
#define DEFAULT_LAYER_TIMEOUT 0.25

G_DECLARE_FINAL_TYPE (GlfxBin, glfx_bin, GLFX, BIN, GstBin)

struct _GlfxBin {
  GstBin parent;
  GstPad *sink, *src;
  GstElement *layers, *group, *download;

  /* Under the object lock. */
  GstClockTime latency;
  gdouble layer_timeout;
  gchar *renderer;
};

enum {
  PROP_EFFECTS = 1,
  PROP_LATENCY,
  PROP_LAYER_TIMEOUT,
  PROP_QOS,
  PROP_RENDERER,
  PROP_WARN_OF_ALPHA,
};

static void child_proxy_init (GstChildProxyInterface *iface);

G_DEFINE_TYPE_WITH_CODE (
    GlfxBin, glfx_bin, GST_TYPE_BIN, G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, child_proxy_init))
GST_ELEMENT_REGISTER_DEFINE (glfxbin, "glfxbin", GST_RANK_NONE, glfx_bin_get_type ())

/* Not a new reference. */
static GstElement *
adapter_behind (GstPad *ghost)
{
  return g_object_get_data (G_OBJECT (ghost), ADAPTER_KEY);
}

static void
note_renderer (GlfxBin *self, const gchar *renderer)
{
  GST_OBJECT_LOCK (self);
  const gboolean is_news = g_strcmp0 (self->renderer, renderer) != 0;
  g_free (self->renderer);
  self->renderer = g_strdup (renderer);
  GST_OBJECT_UNLOCK (self);
  if (is_news)
    g_object_notify (G_OBJECT (self), "renderer");
}

/* The formats that the group carries in its context at this size. NULL after posting an error. */
static GstCaps *
find_supported (GlfxBin *self, const GstCaps *video)
{
  g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (self->group));
  GstVideoInfo info;
  g_autoptr (GError) error = NULL;

  if (!context || !gst_video_info_from_caps (&info, video))
    return NULL;

  note_renderer (self, glfx_abilities_of (context)->renderer);
  if (!glfx_texture_check_size (context, info.width, info.height, &error)) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT, ("A frame of %s.", error->message), (NULL));
    return NULL;
  }

  g_autoptr (GstCaps) sized = glfx_caps_new_template ();

  gst_caps_set_simple (
      sized, "width", G_TYPE_INT, info.width, "height", G_TYPE_INT, info.height, NULL);
  return glfx_caps_transform (sized, context);
}

/* A DMABuf's caps may hide its format, and hardware most often gives 4:2:0. */
static const GstVideoFormatInfo *
get_source_format (const GstCaps *given)
{
  const gchar *name = gst_structure_get_string (gst_caps_get_structure (given, 0), "format");
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (name));

  return format && format->n_components > 0 ? format
                                            : gst_video_format_get_info (GST_VIDEO_FORMAT_NV12);
}

/* Sets @error only if downstream does not take the size. */
static gboolean
route_output (GlfxBin *self, const GstCaps *input, GError **error)
{
  /* These differ only behind an importer. */
  const GstCaps *given = g_object_get_data (G_OBJECT (self->sink), GIVEN_KEY);

  gst_pad_check_reconfigure (self->src);

  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (self->src, NULL);
  g_autoptr (GstCaps) result = glfx_reframe_caps (
      GLFX_FILTER (self->group), glfx_caps_need_import (given) ? input : given, allowed, error);
  g_autoptr (GstCaps) output = result ? glfx_caps_nearest (result, allowed) : NULL;
  g_autoptr (GstCaps) supported = output ? find_supported (self, output) : NULL;
  g_autoptr (GstCaps) written = supported ? glfx_caps_working (output, supported) : NULL;

  if (!written)
    return FALSE;
  GLFX_FILTER (self->group)->source_format = get_source_format (given);
  GLFX_LOG ("caps", self, "gives %" GST_PTR_FORMAT ", the nearest to its input of %" GST_PTR_FORMAT,
      output, allowed);
  glfx_adapter_set_route (GLFX_ADAPTER (self->download), written, output);
  gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (self->group));
  return TRUE;
}

/* Routes the `input` of the adapter behind `ghost`, and for the main video the output too. */
static gboolean
route (GlfxBin *self, GstPad *ghost, GstCaps *input)
{
  g_autoptr (GstCaps) supported = find_supported (self, input);
  g_autoptr (GstCaps) read = supported ? glfx_caps_working (input, supported) : NULL;
  g_autoptr (GError) error = NULL;
  const gboolean good = read && (ghost != self->sink || route_output (self, input, &error));

  if (good)
    glfx_adapter_set_route (GLFX_ADAPTER (adapter_behind (ghost)), input, read);
  else if (error)
    glfx_post (GST_ELEMENT (self), GST_MESSAGE_ERROR, error);
  return good;
}

/* If no new route can be found the old one stays. */
static gboolean
reroute (GstObject *bin)
{
  GlfxBin *self = GLFX_BIN (bin);
  g_autoptr (GstCaps) input =
      gst_pad_get_current_caps (GST_BASE_TRANSFORM_SINK_PAD (adapter_behind (self->sink)));

  return input && route_output (self, input, NULL);
}

static GstCaps *
possible_caps (GlfxBin *self, GstPad *pad)
{
  g_autoptr (GstCaps) supported =
      gst_pad_get_pad_template_caps (GST_BASE_TRANSFORM_SINK_PAD (self->group));

  if (pad != self->sink && pad != self->src)
    return glfx_caps_for_layer (supported);

  g_autoptr (GstCaps) peer =
      gst_pad_peer_query_caps (pad == self->sink ? self->src : self->sink, NULL);
  g_autoptr (GstCaps) sizes = glfx_reframe_widen (GLFX_FILTER (self->group), peer);
  return glfx_caps_widen (sizes, supported);
}

static gboolean
asks_for_caps (GstQuery *query)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_CAPS ||
      GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS;
}

static void
answer_with (GstQuery *query, GstCaps *caps)
{
  GstCaps *given;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps (query, &given);
    gst_query_set_accept_caps_result (query, gst_caps_can_intersect (given, caps));
    return;
  }
  gst_query_parse_caps (query, &given);

  g_autoptr (GstCaps) result =
      given ? gst_caps_intersect_full (given, caps, GST_CAPS_INTERSECT_FIRST) : gst_caps_ref (caps);
  gst_query_set_caps_result (query, result);
}

static gboolean
handle_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GlfxBin *self = GLFX_BIN (parent);

  if (!asks_for_caps (query))
    return gst_pad_query_default (pad, parent, query);

  g_autoptr (GstCaps) caps = possible_caps (self, pad);
  if (GST_PAD_IS_SINK (pad)) {
    g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (self->group));
    g_autoptr (GstCaps) uploaded = glfx_caps_only_gl (caps);

    gst_caps_append (caps, glfx_caps_importable (uploaded, context));
  }
  answer_with (query, caps);
  return TRUE;
}

/* Towards an importer, the adapter's pad answers as the bin's own would. */
static GstPadProbeReturn
on_import (GstPad *pad, GstPadProbeInfo *info, gpointer ghost)
{
  GlfxBin *self = GLFX_BIN (GST_PAD_PARENT (ghost));

  if (!glfx_importer_find (ghost, adapter_behind (ghost)))
    return GST_PAD_PROBE_REMOVE;
  if (GST_IS_QUERY (info->data) && asks_for_caps (info->data)) {
    g_autoptr (GstCaps) possible = possible_caps (self, ghost);
    g_autoptr (GstCaps) uploaded = glfx_caps_only_gl (possible);

    answer_with (info->data, uploaded);
    return GST_PAD_PROBE_HANDLED;
  }
  if (GST_IS_EVENT (info->data) && GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS) {
    GstCaps *caps;

    gst_event_parse_caps (info->data, &caps);
    if (!route (self, ghost, caps))
      return GST_PAD_PROBE_DROP;
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
start_importing (GstPad *ghost)
{
  GstElement *upload = adapter_behind (ghost);

  if (glfx_importer_find (ghost, upload))
    return TRUE;

  if (!glfx_importer_insert (ghost, upload)) {
    GST_ELEMENT_ERROR (
        upload, CORE, MISSING_PLUGIN, ("This kind of memory needs the element glupload."), (NULL));
    return FALSE;
  }
  gst_pad_add_probe (GST_BASE_TRANSFORM_SINK_PAD (upload),
      GST_PAD_PROBE_TYPE_PUSH | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM |
          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      on_import, ghost, NULL);
  return TRUE;
}

/* A software renderer has to map the memory in any case, and is quicker from system memory. */
static GstPadProbeReturn
import_if_dmabuf (GstPad *ghost, GstPadProbeInfo *info, gpointer data)
{
  GlfxBin *self = data;

  if (glfx_buffer_is_dmabuf (info->data) && !glfx_importer_find (ghost, adapter_behind (ghost))) {
    g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (self->group));
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (ghost);
    g_autoptr (GstCaps) uploadable = gst_gl_upload_get_input_template_caps ();

    if (context && !glfx_abilities_favour_cpu (glfx_abilities_of (context)) &&
        gst_caps_can_intersect (caps, uploadable))
      start_importing (ghost);
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
take_caps (GlfxBin *self, GstPad *ghost, GstCaps *caps)
{
  g_object_set_data_full (
      G_OBJECT (ghost), GIVEN_KEY, gst_caps_ref (caps), (GDestroyNotify) gst_caps_unref);
  if (glfx_caps_need_import (caps))
    return start_importing (ghost);
  glfx_importer_remove (ghost, adapter_behind (ghost));
  return route (self, ghost, caps);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    if (!take_caps (GLFX_BIN (parent), pad, caps)) {
      gst_event_unref (event);
      return FALSE;
    }
  }
  return gst_pad_event_default (pad, parent, event);
}

/* A request to reconfigure passes the inner elements by, so that their routes change only between
 * two frames. It has marked the source pad on its way. */
static gboolean
src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE)
    return gst_pad_push_event (GLFX_BIN (parent)->sink, event);
  return gst_pad_event_default (pad, parent, event);
}

static GstPadProbeReturn
reroute_if_asked (GstPad *sink, GstPadProbeInfo *info, gpointer bin)
{
  if (gst_pad_needs_reconfigure (GLFX_BIN (bin)->src))
    reroute (bin);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
remove_layers (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = glfx_buffer_remove_layers (info->data);
  return GST_PAD_PROBE_OK;
}

/* GES wants every element in a bin to have a factory, but these are of no use to anyone else, so
 * they are registered outside the plugin. The colon keeps their names apart from the effects'. */
static gpointer
register_parts (gpointer unused)
{
  gst_element_register (NULL, "glfxbin:adapter", GST_RANK_NONE, GLFX_TYPE_ADAPTER);
  gst_element_register (NULL, "glfxbin:layers", GST_RANK_NONE, GLFX_TYPE_LAYERS);
  return NULL;
}

static GstElement *
add_part (GlfxBin *self, const gchar *factory, const gchar *role)
{
  g_autofree gchar *name = g_strconcat ("glfxbin:", role, NULL);
  GstElement *part = gst_element_factory_make (factory, name);

  gst_bin_add (GST_BIN (self), part);
  return part;
}

static GstPad *
new_ghost (GlfxBin *self, const gchar *name, const gchar *template_name, GstElement *adapter)
{
  GstPadTemplate *template = gst_element_get_pad_template (GST_ELEMENT (self), template_name);
  gboolean is_sink = GST_PAD_TEMPLATE_DIRECTION (template) == GST_PAD_SINK;
  g_autoptr (GstPad) target = gst_element_get_static_pad (adapter, is_sink ? "sink" : "src");
  GstPad *ghost = gst_ghost_pad_new_from_template (name, target, template);

  g_object_set_data (G_OBJECT (ghost), ADAPTER_KEY, adapter);
  if (is_sink)
    gst_pad_add_probe (ghost, GST_PAD_PROBE_TYPE_BUFFER, import_if_dmabuf, self, NULL);
  gst_pad_set_query_function (ghost, handle_query);
  gst_pad_set_event_function (ghost, is_sink ? sink_event : src_event);
  gst_element_add_pad (GST_ELEMENT (self), ghost);
  return ghost;
}

static void
link_parts (GstElement *from, GstElement *to, const gchar *pad_name)
{
  gst_element_link_pads_full (from, "src", to, pad_name, GST_PAD_LINK_CHECK_NOTHING);
}

/* A layer without a name could never be used, so linking to "any pad" does not make one. */
static GstPad *
request_new_pad (
    GstElement *element, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  GlfxBin *self = GLFX_BIN (element);
  g_autoptr (GstPad) namesake = name ? gst_element_get_static_pad (element, name) : NULL;

  if (!name || namesake || g_str_equal (name, template->name_template))
    return NULL;

  GstElement *upload = add_part (self, "glfxbin:adapter", name);

  link_parts (upload, self->layers, name);
  gst_element_sync_state_with_parent (upload);
  return new_ghost (self, name, template->name_template, upload);
}

static void
release_pad (GstElement *element, GstPad *ghost)
{
  GlfxBin *self = GLFX_BIN (element);
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (ghost));

  /* When the bin is disposed of, its elements go before its pads. */
  if (target) {
    GstElement *upload = adapter_behind (ghost);
    g_autoptr (GstPad) layer = gst_element_get_static_pad (self->layers, GST_PAD_NAME (ghost));

    /* Flushing first frees a thread that waits in the layer, and stops it without an error. */
    gst_pad_set_active (layer, FALSE);
    gst_pad_set_active (ghost, FALSE);
    glfx_importer_remove (ghost, upload);
    gst_element_set_locked_state (upload, TRUE);
    gst_element_set_state (upload, GST_STATE_NULL);
    gst_bin_remove (GST_BIN (self), upload);
    gst_element_release_request_pad (self->layers, layer);
  }
  gst_element_remove_pad (element, ghost);
}

static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  return gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (GLFX_BIN (proxy)->group), index);
}

static guint
get_children_count (GstChildProxy *proxy)
{
  return gst_child_proxy_get_children_count (GST_CHILD_PROXY (GLFX_BIN (proxy)->group));
}

static void
child_proxy_init (GstChildProxyInterface *iface)
{
  iface->get_child_by_index = get_child_by_index;
  iface->get_children_count = get_children_count;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GlfxBin *self = GLFX_BIN (object);

  if (id == PROP_EFFECTS || id == PROP_QOS) {
    g_object_set_property (G_OBJECT (self->group), spec->name, value);
    return;
  }
  if (id == PROP_WARN_OF_ALPHA) {
    g_atomic_int_set (&GLFX_FILTER (self->group)->warns_of_alpha, g_value_get_boolean (value));
    return;
  }

  GST_OBJECT_LOCK (self);
  if (id == PROP_LATENCY)
    self->latency = g_value_get_uint64 (value);
  else
    self->layer_timeout = g_value_get_double (value);
  GstClockTime latency = self->latency;
  GstClockTime timeout = (GstClockTime) (self->layer_timeout * GST_SECOND);
  GST_OBJECT_UNLOCK (self);

  glfx_layers_set_timing (GLFX_LAYERS (self->layers), latency, timeout);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GlfxBin *self = GLFX_BIN (object);

  if (id == PROP_EFFECTS || id == PROP_QOS) {
    g_object_get_property (G_OBJECT (self->group), spec->name, value);
    return;
  }

  GST_OBJECT_LOCK (self);
  if (id == PROP_LATENCY)
    g_value_set_uint64 (value, self->latency);
  else if (id == PROP_WARN_OF_ALPHA)
    g_value_set_boolean (value, g_atomic_int_get (&GLFX_FILTER (self->group)->warns_of_alpha));
  else if (id == PROP_RENDERER)
    g_value_set_string (value, self->renderer);
  else
    g_value_set_double (value, self->layer_timeout);
  GST_OBJECT_UNLOCK (self);
}

static void
finalize (GObject *object)
{
  g_free (GLFX_BIN (object)->renderer);
  G_OBJECT_CLASS (glfx_bin_parent_class)->finalize (object);
}

static void
glfx_bin_class_init (GlfxBinClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GstElementClass *element_class = GST_ELEMENT_CLASS (class);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  g_autoptr (GstCaps) caps = gst_caps_from_string (GLFX_TEMPLATE_CAPS);

  object_class->finalize = finalize;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;

  g_object_class_install_property (object_class, PROP_EFFECTS,
      g_param_spec_string ("effects", "Effects",
          "The effects to apply, such as \"blur radius=8 ! pixelate size=12\"", NULL, flags));
  g_object_class_install_property (object_class, PROP_LATENCY,
      g_param_spec_uint64 ("latency", "Latency",
          "How long a frame waits for a live layer, in nanoseconds", 0, 3600 * GST_SECOND,
          DEFAULT_LATENCY, flags | G_PARAM_CONSTRUCT));
  g_object_class_install_property (object_class, PROP_LAYER_TIMEOUT,
      g_param_spec_double ("layer-timeout", "Layer timeout",
          "The age in seconds past which a live mask is stale, and everything is covered", 0, 1e9,
          DEFAULT_LAYER_TIMEOUT, flags | G_PARAM_CONSTRUCT));
  g_object_class_install_property (object_class, PROP_QOS,
      g_param_spec_boolean ("qos", "QoS", "Skip frames that a sink would drop for being late", TRUE,
          flags | G_PARAM_CONSTRUCT));
  g_object_class_install_property (object_class, PROP_WARN_OF_ALPHA,
      g_param_spec_boolean ("warn-of-alpha", "Warn of alpha",
          "Post a warning when a format without alpha loses transparency", FALSE, flags));
  g_object_class_install_property (object_class, PROP_RENDERER,
      g_param_spec_string ("renderer", "Renderer",
          "The name of the GL renderer, once caps have come", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new (GLFX_LAYER_PAD_PREFIX "%s", GST_PAD_SINK, GST_PAD_REQUEST, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata (element_class, "OpenGL effects", "Filter/Effect/Video",
      "Applies a chain of glfx effects to any raw video", "The glfx project");
}

static void
glfx_bin_init (GlfxBin *self)
{
  static GOnce registered = G_ONCE_INIT;

  g_once (&registered, register_parts, NULL);

  GstElement *upload = add_part (self, "glfxbin:adapter", "sink");

  self->layers = add_part (self, "glfxbin:layers", "layers");
  self->group = add_part (self, "glfxgroup", "effects");
  self->download = add_part (self, "glfxbin:adapter", "src");
  link_parts (upload, self->layers, "sink");
  link_parts (self->layers, self->group, "sink");
  link_parts (self->group, self->download, "sink");
  self->sink = new_ghost (self, "sink", "sink", upload);
  self->src = new_ghost (self, "src", "src", self->download);

  /* Between the inner elements there is one context, and no need of a fence. */
  gst_pad_remove_probe (
      GST_BASE_TRANSFORM_SRC_PAD (self->group), GLFX_FILTER (self->group)->fence_probe);
  glfx_fence_output (self->src);
  GLFX_FILTER (self->group)->reroute = reroute;
  glfx_children_adopt (GST_BIN (self), self->group);
  gst_pad_add_probe (self->sink, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST,
      reroute_if_asked, self, NULL);
  gst_pad_add_probe (GST_BASE_TRANSFORM_SRC_PAD (self->group), GST_PAD_PROBE_TYPE_BUFFER,
      remove_layers, NULL, NULL);
}
