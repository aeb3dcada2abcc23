#include "bin/analysis.h"

#include "bin/layers.h"
#include "element/filter.h"
#include "element/group.h"
#include "inputs/findings.h"

struct GlfxAnalysis {
  GlfxBin *bin;
  /* The internal pad of the bin's sink pad, from which frames go to the first analyser. */
  GstPad *inside;
  /* The analysers between the entrance and the bin's `sink`, in order. */
  GPtrArray *running;
  /* The analysers with default settings, each made when it is first needed. */
  GstElement *own[GLFX_N_ANALYSERS];
  /* The analysers whose marks have come on frames of this stream. They run upstream, so the bin
   * does not run them again. */
  GlfxAnalyserSet upstream;
};

static gboolean
is_of_factory (gconstpointer element, gconstpointer factory)
{
  return g_str_equal (GST_OBJECT_NAME (gst_element_get_factory (GST_ELEMENT (element))), factory);
}

/* glfxtext finds words only if it has some, and glfxfollow may have been given another label. */
static gboolean
is_set_up_for (gconstpointer element, gconstpointer data)
{
  const GlfxAnalyserInfo *info = data;
  g_autofree gchar *setting = NULL;

  if (!is_of_factory (element, info->factory))
    return FALSE;
  if (!info->example)
    return TRUE;

  const gboolean is_follower = info == &glfx_analysers[GLFX_FOLLOWED];
  g_object_get ((gpointer) element, is_follower ? "label" : info->label, &setting, NULL);
  return is_follower ? !setting || g_ascii_strcasecmp (setting, info->label) == 0 : setting != NULL;
}

static GPtrArray *
choose_analysers (GlfxAnalysis *self, GstBuffer *frame, GError **error)
{
  GstElement *group = self->bin->group;
  g_autoptr (GPtrArray) chosen = glfx_group_list_analysers (group);
  g_autoptr (GstPad) layer =
      gst_element_get_static_pad (GST_ELEMENT (self->bin), GLFX_LAYER_PAD_PREFIX "person");
  const GlfxAnalyserSet needs = GLFX_FILTER_GET_CLASS (group)->find_needs (GLFX_FILTER (group)) &
      ~(layer ? 1U << GLFX_PERSON : 0);

  for (GlfxAnalyserKind kind = 0; kind < GLFX_N_ANALYSERS; kind++) {
    const GlfxAnalyserInfo *info = &glfx_analysers[kind];

    self->upstream |= glfx_buffer_has_mark (frame, info->label) << kind;
    if (!(needs & ~self->upstream & 1U << kind) ||
        g_ptr_array_find_with_equal_func (chosen, info, is_set_up_for, NULL))
      continue;
    if (info->example) {
      g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
          "Nothing says what roi=%s is: begin the effects with %s, or set detect=false if a "
          "detector of your own finds it",
          info->label, info->example);
      return NULL;
    }
    if (!self->own[kind] && !(self->own[kind] = glfx_analyser_new (kind, error)))
      return NULL;
    g_ptr_array_add (chosen, gst_object_ref (self->own[kind]));
  }
  return g_steal_pointer (&chosen);
}

static GstPadProbeReturn
on_event (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxAnalysis *self = data;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_STREAM_START)
    self->upstream = 0;
  return GST_PAD_PROBE_OK;
}

/* The drain query first pushes out the frames that the analysers hold back. */
static void
remove_analysers (GlfxAnalysis *self)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  if (self->running->len > 0)
    gst_pad_query (GST_BASE_TRANSFORM_SINK_PAD (self->running->pdata[0]), drain);
  while (self->running->len > 0) {
    g_autoptr (GstElement) analyser = g_ptr_array_steal_index (self->running, 0);

    gst_bin_remove (GST_BIN (self->bin), analyser);
    gst_element_set_state (analyser, GST_STATE_NULL);
  }
}

/* If upstream negotiated again, its query could wait for ever behind a sink that has prerolled. */
static void
link_without_reconfigure (GstPad *from, GstPad *to)
{
  gst_pad_link_full (from, to, GST_PAD_LINK_CHECK_NO_RECONFIGURE);
}

/* Returns FALSE if an analyser does not start. It posts the error itself. */
static gboolean
insert_analysers (GlfxAnalysis *self, const GPtrArray *analysers)
{
  g_autoptr (GstPad) target = gst_pad_get_peer (self->inside);
  GstPad *next = self->bin->sink;
  GlfxAnalyserSet kinds = 0;
  gboolean good = TRUE;

  if (target)
    gst_pad_unlink (self->inside, target);
  for (guint i = analysers->len; good && i-- > 0;) {
    GstElement *analyser = analysers->pdata[i];

    g_ptr_array_insert (self->running, 0, gst_object_ref (analyser));
    gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (analyser),
        gst_base_transform_is_qos_enabled (GST_BASE_TRANSFORM (self->bin->group)));
    gst_bin_add (GST_BIN (self->bin), analyser);
    link_without_reconfigure (GST_BASE_TRANSFORM_SRC_PAD (analyser), next);
    next = GST_BASE_TRANSFORM_SINK_PAD (analyser);
    good = gst_element_sync_state_with_parent (analyser);
  }
  link_without_reconfigure (self->inside, next);
  for (GlfxAnalyserKind kind = 0; kind < GLFX_N_ANALYSERS; kind++)
    kinds |= g_ptr_array_find_with_equal_func (
                 self->running, glfx_analysers[kind].factory, is_of_factory, NULL)
        << kind;
  g_atomic_int_set (&self->bin->host.analysers, kinds);

  /* The new analysers have missed the pipeline's latency query, which tells them whether the video
   * is live. */
  g_autoptr (GstQuery) latency = gst_query_new_latency ();
  gst_pad_peer_query (self->bin->sink, latency);
  return good;
}

static GstPadProbeReturn
on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxAnalysis *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) chosen = choose_analysers (self, info->data, &error);

  if (!chosen) {
    glfx_post (GST_ELEMENT (self->bin), GST_MESSAGE_ERROR, error);
  } else if (chosen->len == self->running->len &&
      (chosen->len == 0 ||
          memcmp (chosen->pdata, self->running->pdata, chosen->len * sizeof (gpointer)) == 0)) {
    return GST_PAD_PROBE_OK;
  } else {
    remove_analysers (self);
    if (insert_analysers (self, chosen))
      return GST_PAD_PROBE_OK;
  }
  gst_mini_object_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_ERROR;
  return GST_PAD_PROBE_HANDLED;
}

/* An application's probes on the bin's pad may attach marks, so the probes here go on the internal
 * pad behind it. */
GlfxAnalysis *
glfx_analysis_new (GlfxBin *bin, GstPad *entrance)
{
  GlfxAnalysis *self = g_new (GlfxAnalysis, 1);
  g_autoptr (GstPad) inside = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (entrance)));

  *self = (GlfxAnalysis){ bin, inside, g_ptr_array_new_with_free_func (gst_object_unref) };
  gst_pad_add_probe (inside, GST_PAD_PROBE_TYPE_BUFFER, on_frame, self, NULL);
  gst_pad_add_probe (inside, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event, self, NULL);
  return self;
}

void
glfx_analysis_free (GlfxAnalysis *self)
{
  for (GlfxAnalyserKind kind = 0; kind < GLFX_N_ANALYSERS; kind++)
    gst_clear_object (&self->own[kind]);
  g_ptr_array_unref (self->running);
  g_free (self);
}
