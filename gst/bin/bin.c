/* The bin's parts, pads and properties. */
#include "bin/bin.h"

#include "bin/adapter.h"
#include "bin/analysis.h"
#include "bin/children.h"
#include "bin/importer.h"
#include "bin/layers.h"
#include "bin/negotiation.h"
#include "bin/routing.h"
#include "element/filter.h"
#include "element/group.h"
#include "inputs/layermeta.h"

#define DEFAULT_LATENCY (40 * GST_MSECOND)
#define DEFAULT_LAYER_TIMEOUT 0.25

enum {
  PROP_EFFECTS = 1,
  PROP_DETECT,
  PROP_LATENCY,
  PROP_LAYER_TIMEOUT,
  PROP_QOS,
  PROP_RENDERER,
  PROP_STATS,
  PROP_WARN_OF_ALPHA,
};

static guint analysed_signal;

static void child_proxy_init (GstChildProxyInterface *iface);

G_DEFINE_TYPE_WITH_CODE (
    GlfxBin, glfx_bin, GST_TYPE_BIN, G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, child_proxy_init))
GST_ELEMENT_REGISTER_DEFINE (glfxbin, "glfxbin", GST_RANK_NONE, glfx_bin_get_type ())

static GstPadProbeReturn
remove_layers (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = glfx_buffer_remove_layers (info->data);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
show_findings (GstPad *pad, GstPadProbeInfo *info, gpointer bin)
{
  if (!g_signal_has_handler_pending (bin, analysed_signal, 0, FALSE))
    return GST_PAD_PROBE_OK;

  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const GstSegment *segment = NULL;

  if (event)
    gst_event_parse_segment (event, &segment);

  g_autoptr (GstSample) sample = gst_sample_new (info->data, caps, segment, NULL);
  g_signal_emit (bin, analysed_signal, 0, sample);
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
add_part (GstElement *bin, const gchar *factory, const gchar *role)
{
  g_autofree gchar *name = g_strconcat ("glfxbin:", role, NULL);
  GstElement *part = gst_element_factory_make (factory, name);

  gst_bin_add (GST_BIN (bin), part);
  return part;
}

/* A ghost pad would pass a list on whole, past the probes that look at each frame. */
static GstFlowReturn
chain_one_by_one (GstPad *pad, GstObject *parent, GstBufferList *list)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (guint i = 0; i < gst_buffer_list_length (list) && flow == GST_FLOW_OK; i++)
    flow = gst_pad_chain (pad, gst_buffer_ref (gst_buffer_list_get (list, i)));
  gst_buffer_list_unref (list);
  return flow;
}

/* Gives @bin a ghost pad for the pad of @part that has the template's direction. */
static GstPad *
add_ghost (
    GlfxBin *self, GstElement *bin, const gchar *name, const gchar *template_name, GstElement *part)
{
  GstPadTemplate *template = gst_element_get_pad_template (GST_ELEMENT (self), template_name);
  gboolean is_sink = GST_PAD_TEMPLATE_DIRECTION (template) == GST_PAD_SINK;
  g_autoptr (GstPad) target = gst_element_get_static_pad (part, is_sink ? "sink" : "src");
  GstPad *ghost = gst_ghost_pad_new_from_template (name, target, template);

  if (is_sink)
    gst_pad_set_chain_list_function (ghost, chain_one_by_one);
  gst_element_add_pad (bin, ghost);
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

  GstElement *adapter = add_part (element, "glfxbin:adapter", name);

  link_parts (adapter, self->layers, name);
  gst_element_sync_state_with_parent (adapter);

  GstPad *ghost = add_ghost (self, element, name, template->name_template, adapter);
  glfx_routing_attach (self, ghost, adapter);
  return ghost;
}

static void
release_pad (GstElement *element, GstPad *ghost)
{
  GlfxBin *self = GLFX_BIN (element);
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (ghost));

  /* When the bin is disposed of, its elements go before its pads. */
  if (target) {
    GstElement *adapter = glfx_routing_get_adapter (ghost);
    g_autoptr (GstPad) layer = gst_element_get_static_pad (self->layers, GST_PAD_NAME (ghost));

    /* Flushing first frees a thread that waits in the layer, and stops it without an error. */
    gst_pad_set_active (layer, FALSE);
    gst_pad_set_active (ghost, FALSE);
    glfx_importer_remove (ghost, adapter);
    gst_element_set_locked_state (adapter, TRUE);
    gst_element_set_state (adapter, GST_STATE_NULL);
    gst_bin_remove (GST_BIN (self), adapter);
    gst_element_release_request_pad (self->layers, layer);
  }
  gst_element_remove_pad (element, ghost);
}

/* The effects, and then the analysers that are named with them. */
static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  GstElement *group = GLFX_BIN (proxy)->group;
  const guint n_effects = gst_child_proxy_get_children_count (GST_CHILD_PROXY (group));
  g_autoptr (GPtrArray) analysers = glfx_group_list_analysers (group);

  return index >= n_effects && index - n_effects < analysers->len
      ? gst_object_ref (analysers->pdata[index - n_effects])
      : gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (group), index);
}

static guint
get_children_count (GstChildProxy *proxy)
{
  GstElement *group = GLFX_BIN (proxy)->group;
  g_autoptr (GPtrArray) analysers = glfx_group_list_analysers (group);

  return gst_child_proxy_get_children_count (GST_CHILD_PROXY (group)) + analysers->len;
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

  if (id == PROP_EFFECTS || id == PROP_DETECT || id == PROP_QOS) {
    g_object_set_property (G_OBJECT (self->group), spec->name, value);
    return;
  }
  if (id == PROP_WARN_OF_ALPHA) {
    g_atomic_int_set (&self->host.warns_of_alpha, g_value_get_boolean (value));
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

  if (id == PROP_EFFECTS || id == PROP_DETECT || id == PROP_QOS) {
    g_object_get_property (G_OBJECT (self->group), spec->name, value);
    return;
  }
  if (id == PROP_STATS) {
    g_value_take_boxed (value, glfx_filter_get_stats (GLFX_FILTER (self->group)));
    return;
  }

  GST_OBJECT_LOCK (self);
  if (id == PROP_LATENCY)
    g_value_set_uint64 (value, self->latency);
  else if (id == PROP_WARN_OF_ALPHA)
    g_value_set_boolean (value, g_atomic_int_get (&self->host.warns_of_alpha));
  else if (id == PROP_RENDERER)
    g_value_set_string (value, self->renderer);
  else
    g_value_set_double (value, self->layer_timeout);
  GST_OBJECT_UNLOCK (self);
}

/* An application may hold the group for longer than the bin. */
static void
dispose (GObject *object)
{
  GlfxBin *self = GLFX_BIN (object);

  if (self->group)
    GLFX_FILTER (g_steal_pointer (&self->group))->host = NULL;
  G_OBJECT_CLASS (glfx_bin_parent_class)->dispose (object);
}

static void
finalize (GObject *object)
{
  glfx_analysis_free (GLFX_BIN (object)->analysis);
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

  object_class->dispose = dispose;
  object_class->finalize = finalize;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;

  g_object_class_install_property (object_class, PROP_EFFECTS,
      g_param_spec_string ("effects", "Effects",
          "The effects to apply, such as \"blur radius=8 ! pixelate size=12\"", NULL, flags));
  g_object_class_install_property (object_class, PROP_DETECT,
      g_param_spec_boolean ("detect", "Detect",
          "Find faces and people for the effects; off leaves that to another detector", TRUE,
          flags));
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
  g_object_class_install_property (object_class, PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics",
          "The counts of frames, frames-with-boxes and frames-in-doubt since the start",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  analysed_signal = g_signal_new ("analysed", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL,
      NULL, NULL, G_TYPE_NONE, 1, GST_TYPE_SAMPLE | G_SIGNAL_TYPE_STATIC_SCOPE);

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

  GstElement *bin = GST_ELEMENT (self), *input = add_part (bin, "bin", "input");
  GstElement *adapter = add_part (input, "glfxbin:adapter", "sink");

  self->layers = add_part (bin, "glfxbin:layers", "layers");
  self->group = add_part (bin, "glfxgroup", "effects");
  GLFX_FILTER (self->group)->host = &self->host;
  self->download = add_part (bin, "glfxbin:adapter", "src");
  glfx_adapter_set_last (GLFX_ADAPTER (self->download));
  self->sink = add_ghost (self, input, "sink", "sink", adapter);
  add_ghost (self, input, "src", "src", adapter);
  link_parts (input, self->layers, "sink");
  link_parts (self->layers, self->group, "sink");
  link_parts (self->group, self->download, "sink");
  self->analysis = glfx_analysis_new (self, add_ghost (self, bin, "sink", "sink", input));
  self->src = add_ghost (self, bin, "src", "src", self->download);
  glfx_routing_attach (self, self->sink, adapter);
  glfx_routing_attach (self, self->src, self->download);
  gst_pad_add_probe (self->sink, GST_PAD_PROBE_TYPE_BUFFER, show_findings, self, NULL);
  glfx_routing_follow_output (self);
  glfx_children_adopt (GST_BIN (self), self->group);
  gst_pad_add_probe (GST_BASE_TRANSFORM_SRC_PAD (self->group), GST_PAD_PROBE_TYPE_BUFFER,
      remove_layers, NULL, NULL);
}
