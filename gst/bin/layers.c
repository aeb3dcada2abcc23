#include "bin/layers.h"

#include "bin/layerpad.h"
#include "inputs/layermeta.h"

/* How long a layer may take to start, for instance while decodebin finds its decoder. */
#define START_PATIENCE (5 * GST_SECOND)
#define LIVE_START_PATIENCE GST_SECOND
/* How long to wait for a layer's next frame when the current one seems to last long enough. Its
 * duration may be nominal, and only the next frame's timestamp confirms it. */
#define CONFIRMATION_PATIENCE GST_SECOND

/* The clock, the state and a layer's liveness change unannounced, so a wait looks this often. */
#define POLL_INTERVAL (20 * GST_MSECOND)

struct _GlfxLayers {
  GstElement parent;
  GstPad *sink, *src;

  GlfxRendezvous shared;
  /* A GlfxLayerPad for every layer ever requested, released ones included. */
  GPtrArray *pads;
  GstClockTime latency, timeout;
  gboolean flushing;
  gboolean main_live;
  GstClockTime main_latency;

  /* For the streaming thread alone. */
  GstSegment segment;
  /* The running time of a main frame that comes without a timestamp. */
  GstClockTimeDiff next_time;
  gboolean main_checked;
  gboolean main_sought;
};

G_DEFINE_TYPE (GlfxLayers, glfx_layers, GST_TYPE_ELEMENT)

/* The frame of the main video that is waiting for its layers. */
typedef struct {
  GlfxSpan span;
  /* When it arrived, by gst_util_get_timestamp(). */
  GstClockTime arrival;
} MainFrame;

static GPtrArray *
list_pads (GlfxLayers *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shared.lock);

  return g_ptr_array_copy (self->pads, (GCopyFunc) (GCallback) gst_object_ref, NULL);
}

/* Leaves the main video's answer in `query`. */
static gboolean
check_main_latency (GlfxLayers *self, GstQuery *query)
{
  if (!gst_pad_peer_query (self->sink, query))
    return FALSE;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shared.lock);

  gst_query_parse_latency (query, &self->main_live, &self->main_latency, NULL);
  if (!self->main_live)
    self->main_latency = 0;
  return TRUE;
}

/* How much longer a live layer is worth waiting for. The deadline is a time on the clock, so the
 * waits of successive frames overlap, and a layer that has stalled does not slow the video. */
static GstClockTimeDiff
live_patience (GlfxLayers *self, const MainFrame *main_frame)
{
  GstElement *element = GST_ELEMENT (self);
  GstClockTimeDiff patience = POLL_INTERVAL;

  if (GST_STATE (element) == GST_STATE_PLAYING) {
    GstClockTime now = gst_element_get_current_running_time (element);

    if (!GST_CLOCK_TIME_IS_VALID (now))
      return 0;
    patience = main_frame->span.start + GST_CLOCK_DIFF (now, self->main_latency + self->latency);
  }
  if (!self->main_live)
    return patience;
  return MIN (
      patience, GST_CLOCK_DIFF (gst_util_get_timestamp (), main_frame->arrival + self->latency));
}

/* How much longer to wait for a layer's frame. */
static GstClockTimeDiff
patience_for (GlfxLayers *self, GlfxLayerPad *pad, const MainFrame *main_frame)
{
  const GlfxPairing pairing = glfx_layer_pad_advance (pad, main_frame->span);

  if (pairing == GLFX_PAIRING_LIKELY && !pad->live && !pad->lags) {
    const GstClockTimeDiff left =
        GST_CLOCK_DIFF (gst_util_get_timestamp (), main_frame->arrival + CONFIRMATION_PATIENCE);

    pad->lags = left <= 0;
    return left;
  }
  if (pairing != GLFX_PAIRING_OPEN)
    return 0;
  if (pad->live)
    return live_patience (self, main_frame);
  if (pad->started)
    return POLL_INTERVAL;
  if (pad->overdue)
    return 0;
  return GST_CLOCK_DIFF (gst_util_get_timestamp (),
      main_frame->arrival + (self->main_live ? LIVE_START_PATIENCE : START_PATIENCE));
}

/* Returns FALSE if a flush ends the wait. */
static gboolean
await_layer (GlfxLayers *self, GlfxLayerPad *pad, const MainFrame *main_frame)
{
  GlfxRendezvous *shared = &self->shared;
  GstClockTimeDiff patience;

  g_mutex_lock (&shared->lock);
  while (!self->flushing && (patience = patience_for (self, pad, main_frame)) > 0) {
    gint64 until = g_get_monotonic_time () + GST_TIME_AS_USECONDS (MIN (patience, POLL_INTERVAL));

    g_cond_broadcast (&shared->changed);
    if (!g_cond_wait_until (&shared->changed, &shared->lock, until) && !pad->live) {
      g_mutex_unlock (&shared->lock);
      glfx_layer_pad_check_live (pad);
      g_mutex_lock (&shared->lock);
    }
  }
  gboolean flushing = self->flushing;
  gboolean gave_up = !flushing && !pad->started && !pad->live && !pad->overdue;
  pad->overdue |= gave_up;
  g_mutex_unlock (&shared->lock);

  if (gave_up) {
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("Nothing feeds the layer @%s. The video goes on without it.",
            g_quark_to_string (pad->name)),
        (NULL));
  }
  return !flushing;
}

static void
attach_layer (GlfxLayers *self, GlfxLayerPad *pad, const MainFrame *main_frame, GstBuffer *buffer)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shared.lock);
  const GlfxTimedFrame *frame = pad->timeline.current;
  GlfxLayerTiming timing = glfx_timeline_judge (
      &pad->timeline, main_frame->span, pad->live ? self->timeout : GST_CLOCK_TIME_NONE);

  if (pad->missed_seek && !glfx_timeline_is_still (&pad->timeline))
    timing = GLFX_LAYER_STALE;
  glfx_buffer_add_layer (
      buffer, pad->name, frame ? frame->buffer : NULL, frame ? &frame->info : NULL, timing);
  pad->sought &= pad->flushing;
  g_cond_broadcast (&self->shared.changed);
}

/* Seeks a layer to where the main video has landed. Passing on the user's seek would not do: each
 * stream would snap to a key frame of its own, and the seek may come by another sink. */
static void
follow_seek (GlfxLayers *self, GlfxLayerPad *pad)
{
  const GstSegment *segment = &self->segment;
  guint32 seqnum = gst_util_seqnum_next ();

  g_mutex_lock (&self->shared.lock);
  gboolean needless = pad->live || pad->sought || glfx_timeline_is_still (&pad->timeline);
  pad->own_seek = seqnum;
  pad->missed_seek = !needless;
  g_mutex_unlock (&self->shared.lock);
  if (needless || segment->format != GST_FORMAT_TIME)
    return;

  GstSeekFlags flags = GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE;

  if (segment->flags & GST_SEGMENT_FLAG_SEGMENT)
    flags |= GST_SEEK_FLAG_SEGMENT;

  GstEvent *seek = gst_event_new_seek (segment->rate * segment->applied_rate, GST_FORMAT_TIME,
      flags, GST_SEEK_TYPE_SET, (gint64) segment->time, GST_SEEK_TYPE_SET,
      (gint64) gst_segment_to_stream_time (segment, GST_FORMAT_TIME, segment->stop));

  gst_event_set_seqnum (seek, seqnum);
  gst_pad_push_event (GST_PAD (pad), seek);

  /* Not every source marks its flush with the seek's number. */
  g_mutex_lock (&self->shared.lock);
  pad->sought &= pad->flushing;
  g_mutex_unlock (&self->shared.lock);
}

static GstFlowReturn
chain (GstPad *sink, GstObject *parent, GstBuffer *buffer)
{
  GlfxLayers *self = GLFX_LAYERS (parent);
  g_autoptr (GPtrArray) pads = list_pads (self);
  gboolean sought = self->main_sought;
  MainFrame main_frame = { glfx_span_of (&self->segment, buffer), gst_util_get_timestamp () };

  self->main_sought = FALSE;
  if (pads->len == 0)
    return gst_pad_push (self->src, buffer);

  if (!GST_CLOCK_STIME_IS_VALID (main_frame.span.start))
    main_frame.span.start = self->next_time;
  self->next_time = main_frame.span.start +
      (GST_CLOCK_TIME_IS_VALID (main_frame.span.duration)
              ? (GstClockTimeDiff) main_frame.span.duration
              : 1);
  if (!self->main_checked) {
    g_autoptr (GstQuery) query = gst_query_new_latency ();

    self->main_checked = check_main_latency (self, query);
  }
  for (guint i = 0; sought && i < pads->len; i++)
    follow_seek (self, pads->pdata[i]);

  buffer = gst_buffer_make_writable (buffer);
  for (guint i = 0; i < pads->len; i++) {
    if (!await_layer (self, pads->pdata[i], &main_frame)) {
      gst_buffer_unref (buffer);
      return GST_FLOW_FLUSHING;
    }
    attach_layer (self, pads->pdata[i], &main_frame, buffer);
  }
  return gst_pad_push (self->src, buffer);
}

static void
set_main_state (GlfxLayers *self, gboolean flushing, gboolean ended)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shared.lock);

  self->flushing = flushing;
  self->shared.main_ended = ended;
  g_cond_broadcast (&self->shared.changed);
}

static gboolean
sink_event (GstPad *sink, GstObject *parent, GstEvent *event)
{
  GlfxLayers *self = GLFX_LAYERS (parent);

  g_mutex_lock (&self->shared.lock);
  glfx_lap_follow (&self->shared.main_lap, event, self->shared.n_seeks);
  g_mutex_unlock (&self->shared.lock);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      self->main_checked = FALSE;
      set_main_state (self, FALSE, FALSE);
      break;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &self->segment);
      break;
    case GST_EVENT_EOS:
      set_main_state (self, FALSE, TRUE);
      break;
    case GST_EVENT_FLUSH_START:
      set_main_state (self, TRUE, FALSE);
      break;
    case GST_EVENT_FLUSH_STOP:
      gst_event_parse_flush_stop (event, &self->main_sought);
      self->next_time = 0;
      set_main_state (self, FALSE, FALSE);
      break;
    default:
      break;
  }
  return gst_pad_event_default (sink, parent, event);
}

static gboolean
activate_sink (GstPad *sink, GstObject *parent, GstPadMode mode, gboolean active)
{
  GlfxLayers *self = GLFX_LAYERS (parent);

  if (active) {
    self->next_time = 0;
    self->main_sought = FALSE;
  }
  set_main_state (self, !active, FALSE);
  return mode == GST_PAD_MODE_PUSH;
}

/* Counts a seek before it is sent, as its segments may come at once. A @step of -1 takes it back.
 */
static void
count_seek (GlfxLayers *self, const GPtrArray *pads, gint step)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shared.lock);

  self->shared.n_seeks += step;
  for (guint i = 0; i < pads->len; i++) {
    GlfxLayerPad *pad = pads->pdata[i];

    if (!pad->loops)
      pad->timeline_lap = pad->lap.number;
    pad->loops = pad->started && !pad->live && !glfx_timeline_is_still (&pad->timeline);
  }
}

/* A seek without a flush, as for looping, queues behind what is playing, in every stream. */
static gboolean
src_event (GstPad *src, GstObject *parent, GstEvent *taken)
{
  GlfxLayers *self = GLFX_LAYERS (parent);
  g_autoptr (GstEvent) event = taken;
  GstSeekFlags flags = GST_SEEK_FLAG_FLUSH;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  if (flags & (GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_INSTANT_RATE_CHANGE))
    return gst_pad_push_event (self->sink, g_steal_pointer (&event));

  g_autoptr (GPtrArray) pads = list_pads (self);

  count_seek (self, pads, 1);
  if (!gst_pad_push_event (self->sink, gst_event_ref (event))) {
    count_seek (self, pads, -1);
    return FALSE;
  }
  for (guint i = 0; i < pads->len; i++) {
    GlfxLayerPad *pad = pads->pdata[i];

    if (glfx_layer_pad_check_live (pad) ||
        !gst_pad_push_event (GST_PAD (pad), gst_event_ref (event))) {
      g_mutex_lock (&self->shared.lock);
      pad->loops = FALSE;
      g_mutex_unlock (&self->shared.lock);
    }
  }
  return TRUE;
}

static gboolean
src_query (GstPad *src, GstObject *parent, GstQuery *query)
{
  GlfxLayers *self = GLFX_LAYERS (parent);

  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return gst_pad_query_default (src, parent, query);
  if (!check_main_latency (self, query))
    return FALSE;

  g_autoptr (GPtrArray) pads = list_pads (self);
  gboolean waits = FALSE, live;
  GstClockTime max;

  for (guint i = 0; i < pads->len; i++)
    waits |= glfx_layer_pad_check_live (pads->pdata[i]);
  if (!waits)
    return TRUE;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shared.lock);

  gst_query_parse_latency (query, &live, NULL, &max);
  gst_query_set_latency (query, TRUE, self->main_latency + self->latency,
      live && GST_CLOCK_TIME_IS_VALID (max) ? max + self->latency : GST_CLOCK_TIME_NONE);
  return TRUE;
}

/* Every sink pad leads to the source pad, but that leads back to the main video alone. */
static GstIterator *
iterate_main_sink (GstPad *src, GstObject *parent)
{
  g_auto (GValue) sink = G_VALUE_INIT;

  g_value_set_object (g_value_init (&sink, GST_TYPE_PAD), GLFX_LAYERS (parent)->sink);
  return gst_iterator_new_single (GST_TYPE_PAD, &sink);
}

/* A released pad stays in the list, and serves again when its name is requested. */
static GstPad *
request_new_pad (
    GstElement *element, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  GlfxLayers *self = GLFX_LAYERS (element);
  GQuark layer = g_quark_from_string (name + strlen (GLFX_LAYER_PAD_PREFIX));
  GlfxLayerPad *pad = NULL;

  g_mutex_lock (&self->shared.lock);
  for (guint i = 0; i < self->pads->len; i++) {
    if (GLFX_LAYER_PAD (self->pads->pdata[i])->name == layer)
      pad = self->pads->pdata[i];
  }
  if (!pad) {
    pad = gst_object_ref_sink (glfx_layer_pad_new (template, name, layer, &self->shared));
    g_ptr_array_add (self->pads, pad);
  }
  g_mutex_unlock (&self->shared.lock);

  return gst_element_add_pad (element, GST_PAD (pad)) ? GST_PAD (pad) : NULL;
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  gst_pad_set_active (pad, FALSE);
  gst_element_remove_pad (element, pad);
}

void
glfx_layers_set_timing (GlfxLayers *layers, GstClockTime latency, GstClockTime timeout)
{
  g_mutex_lock (&layers->shared.lock);
  gboolean has_changed = latency != layers->latency;
  layers->latency = latency;
  layers->timeout = timeout;
  g_mutex_unlock (&layers->shared.lock);

  if (has_changed)
    gst_element_post_message (GST_ELEMENT (layers), gst_message_new_latency (GST_OBJECT (layers)));
}

static void
finalize (GObject *object)
{
  GlfxLayers *self = GLFX_LAYERS (object);

  g_ptr_array_unref (self->pads);
  g_mutex_clear (&self->shared.lock);
  g_cond_clear (&self->shared.changed);
  G_OBJECT_CLASS (glfx_layers_parent_class)->finalize (object);
}

static GstStaticPadTemplate sink_template =
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
static GstStaticPadTemplate src_template =
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
static GstStaticPadTemplate layer_template = GST_STATIC_PAD_TEMPLATE (
    GLFX_LAYER_PAD_PREFIX "%s", GST_PAD_SINK, GST_PAD_REQUEST, GST_STATIC_CAPS_ANY);

static void
glfx_layers_class_init (GlfxLayersClass *class)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);
  gst_element_class_add_static_pad_template (element_class, &layer_template);
  gst_element_class_set_static_metadata (element_class, "glfxbin's layers", "Generic",
      "Attaches each layer's frame to the main video", "The glfx project");
}

static void
glfx_layers_init (GlfxLayers *self)
{
  g_mutex_init (&self->shared.lock);
  g_cond_init (&self->shared.changed);
  self->pads = g_ptr_array_new_with_free_func (gst_object_unref);
  gst_segment_init (&self->segment, GST_FORMAT_TIME);

  self->sink = gst_pad_new_from_static_template (&sink_template, "sink");
  gst_pad_set_chain_function (self->sink, chain);
  gst_pad_set_event_function (self->sink, sink_event);
  gst_pad_set_activatemode_function (self->sink, activate_sink);
  GST_PAD_SET_PROXY_CAPS (self->sink);
  GST_PAD_SET_PROXY_ALLOCATION (self->sink);
  gst_element_add_pad (GST_ELEMENT (self), self->sink);

  self->src = gst_pad_new_from_static_template (&src_template, "src");
  gst_pad_set_event_function (self->src, src_event);
  gst_pad_set_query_function (self->src, src_query);
  gst_pad_set_iterate_internal_links_function (self->src, iterate_main_sink);
  GST_PAD_SET_PROXY_CAPS (self->src);
  gst_element_add_pad (GST_ELEMENT (self), self->src);
}
