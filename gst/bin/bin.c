/*   sink ------ adapter --+
 *                         +-- layers -- glfxgroup -- adapter -- src
 *   sink_NAME - adapter --+
 *
 * The bin negotiates for all of them. It answers caps queries at its own pads, and when caps
 * arrive it works out the output and gives each adapter its route. */
#include "bin/bin.h"

#include <gst/gl/gstglfuncs.h>

#include "bin/adapter.h"
#include "bin/children.h"
#include "bin/formats.h"
#include "bin/layers.h"
#include "effect/host.h"
#include "effect/layermeta.h"

#define DEFAULT_LATENCY (40 * GST_MSECOND)
#define DEFAULT_LAYER_TIMEOUT 0.25

#define GLFX_TYPE_BIN (glfx_bin_get_type ())
G_DECLARE_FINAL_TYPE (GlfxBin, glfx_bin, GLFX, BIN, GstBin)

struct _GlfxBin {
  GstBin parent;
  GstPad *sink, *src;
  GstElement *layers, *group, *outlet;

  /* Under the object lock. */
  GstClockTime latency;
  gdouble layer_timeout;
};

enum {
  PROP_EFFECTS = 1,
  PROP_LATENCY,
  PROP_LAYER_TIMEOUT,
};

static void child_proxy_init (GstChildProxyInterface *iface);

G_DEFINE_TYPE_WITH_CODE (
    GlfxBin, glfx_bin, GST_TYPE_BIN, G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, child_proxy_init))
GST_ELEMENT_REGISTER_DEFINE (glfxbin, "glfxbin", GST_RANK_NONE, GLFX_TYPE_BIN)

static GstElement *
adapter_behind (GstPad *ghost)
{
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (ghost));

  return gst_pad_get_parent_element (target);
}

static void
read_size_limit (GstGLContext *context, gpointer limit)
{
  context->gl_vtable->GetIntegerv (GL_MAX_TEXTURE_SIZE, limit);
}

/* The formats that the group carries in its context at this size. NULL after posting an error. */
static GstCaps *
find_natives (GlfxBin *self, const GstCaps *video)
{
  GstBaseTransform *group = GST_BASE_TRANSFORM (self->group);
  g_autoptr (GstGLContext) context = glfx_host_find_context (GLFX_HOST (group));
  GstVideoInfo info;
  GLint limit = 0;

  if (!context || !gst_video_info_from_caps (&info, video))
    return NULL;

  gst_gl_context_thread_add (context, read_size_limit, &limit);
  if (MAX (info.width, info.height) > limit) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("A frame of %dx%d is beyond this GL context's texture size of %d.", info.width,
            info.height, limit),
        (NULL));
    return NULL;
  }

  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (group->srcpad);
  g_autoptr (GstCaps) sized = gst_caps_copy (all);

  gst_caps_set_simple (
      sized, "width", G_TYPE_INT, info.width, "height", G_TYPE_INT, info.height, NULL);
  return GST_BASE_TRANSFORM_GET_CLASS (group)->transform_caps (group, GST_PAD_SINK, sized, all);
}

/* Routes the input of `ghost`, and for the main video the output too. */
static gboolean
route (GlfxBin *self, GstPad *ghost, GstCaps *input)
{
  g_autoptr (GstCaps) natives = find_natives (self, input);
  g_autoptr (GstCaps) read = natives ? glfx_caps_carrier (input, natives) : NULL;
  g_autoptr (GstElement) inlet = adapter_behind (ghost);

  if (!read)
    return FALSE;

  if (ghost == self->sink) {
    gst_pad_check_reconfigure (self->src);

    g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (self->src, NULL);
    g_autoptr (GstCaps) output = glfx_caps_nearest (input, allowed);
    g_autoptr (GstCaps) written = output ? glfx_caps_carrier (output, natives) : NULL;

    if (!written)
      return FALSE;
    const gchar *format = gst_structure_get_string (gst_caps_get_structure (input, 0), "format");
    GLFX_HOST (self->group)->source_format =
        gst_video_format_get_info (gst_video_format_from_string (format));
    glfx_adapter_set_route (GLFX_ADAPTER (self->outlet), written, output);
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (self->group));
  }
  glfx_adapter_set_route (GLFX_ADAPTER (inlet), input, read);
  return TRUE;
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    if (!route (GLFX_BIN (parent), pad, caps)) {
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

/* If no new route can be found the old one stays, and it is for downstream to refuse it. */
static GstPadProbeReturn
reroute_if_asked (GstPad *sink, GstPadProbeInfo *info, gpointer data)
{
  GlfxBin *self = data;

  if (gst_pad_needs_reconfigure (self->src)) {
    g_autoptr (GstCaps) input = gst_pad_get_current_caps (sink);

    if (input)
      route (self, sink, input);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
remove_layers (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = glfx_buffer_remove_layers (info->data);
  return GST_PAD_PROBE_OK;
}

static GstCaps *
possible_caps (GlfxBin *self, GstPad *pad)
{
  g_autoptr (GstCaps) natives =
      gst_pad_get_pad_template_caps (GST_BASE_TRANSFORM_SINK_PAD (self->group));

  if (pad != self->sink && pad != self->src)
    return glfx_caps_for_layer (natives);

  g_autoptr (GstCaps) peer =
      gst_pad_peer_query_caps (pad == self->sink ? self->src : self->sink, NULL);

  return glfx_caps_widen (peer, natives);
}

static gboolean
handle_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstQueryType type = GST_QUERY_TYPE (query);
  GstCaps *given;

  if (type != GST_QUERY_CAPS && type != GST_QUERY_ACCEPT_CAPS)
    return gst_pad_query_default (pad, parent, query);

  g_autoptr (GstCaps) caps = possible_caps (GLFX_BIN (parent), pad);

  if (type == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps (query, &given);
    gst_query_set_accept_caps_result (query, gst_caps_can_intersect (given, caps));
    return TRUE;
  }

  gst_query_parse_caps (query, &given);
  if (given)
    gst_caps_take (&caps, gst_caps_intersect_full (given, caps, GST_CAPS_INTERSECT_FIRST));
  gst_query_set_caps_result (query, caps);
  return TRUE;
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

  GstElement *inlet = add_part (self, "glfxbin:adapter", name);

  link_parts (inlet, self->layers, name);
  gst_element_sync_state_with_parent (inlet);
  return new_ghost (self, name, template->name_template, inlet);
}

static void
release_pad (GstElement *element, GstPad *ghost)
{
  GlfxBin *self = GLFX_BIN (element);
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (ghost));

  /* When the bin is disposed of, its elements go before its pads. */
  if (target) {
    g_autoptr (GstElement) inlet = adapter_behind (ghost);
    g_autoptr (GstPad) layer = gst_element_get_static_pad (self->layers, GST_PAD_NAME (ghost));

    /* Flushing first frees a thread that waits in the layer, and stops it without an error. */
    gst_pad_set_active (layer, FALSE);
    gst_pad_set_active (ghost, FALSE);
    gst_element_set_locked_state (inlet, TRUE);
    gst_element_set_state (inlet, GST_STATE_NULL);
    gst_bin_remove (GST_BIN (self), inlet);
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

  if (id == PROP_EFFECTS) {
    g_object_set_property (G_OBJECT (self->group), "effects", value);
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

  if (id == PROP_EFFECTS) {
    g_object_get_property (G_OBJECT (self->group), "effects", value);
    return;
  }

  GST_OBJECT_LOCK (self);
  if (id == PROP_LATENCY)
    g_value_set_uint64 (value, self->latency);
  else
    g_value_set_double (value, self->layer_timeout);
  GST_OBJECT_UNLOCK (self);
}

static void
glfx_bin_class_init (GlfxBinClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GstElementClass *element_class = GST_ELEMENT_CLASS (class);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  g_autoptr (GstCaps) caps = gst_caps_from_string (GLFX_ANY_VIDEO_CAPS);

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

  GstElement *inlet = add_part (self, "glfxbin:adapter", "sink");

  self->layers = add_part (self, "glfxbin:layers", "layers");
  self->group = add_part (self, "glfxgroup", "effects");
  self->outlet = add_part (self, "glfxbin:adapter", "src");
  link_parts (inlet, self->layers, "sink");
  link_parts (self->layers, self->group, "sink");
  link_parts (self->group, self->outlet, "sink");
  self->sink = new_ghost (self, "sink", "sink", inlet);
  self->src = new_ghost (self, "src", "src", self->outlet);

  /* Every frame comes out, however late. */
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self->group), FALSE);
  glfx_children_adopt (GST_BIN (self), self->group);
  gst_pad_add_probe (self->sink, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST,
      reroute_if_asked, self, NULL);
  gst_pad_add_probe (GST_BASE_TRANSFORM_SRC_PAD (self->group), GST_PAD_PROBE_TYPE_BUFFER,
      remove_layers, NULL, NULL);
}
