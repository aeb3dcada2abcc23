#include "bin/layerpad.h"

#include "render/video/format.h"

/* A layer that is not live is held back at this many waiting frames. */
#define LOOKAHEAD 2
/* A live layer cannot be held back, and loses its oldest frames beyond this many. */
#define LIVE_BACKLOG 128

G_DEFINE_TYPE (GlfxLayerPad, glfx_layer_pad, GST_TYPE_PAD)

gboolean
glfx_layer_pad_check_live (GlfxLayerPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = FALSE;

  if (gst_pad_peer_query (GST_PAD (pad), query))
    gst_query_parse_latency (query, &live, NULL, NULL);

  g_mutex_lock (&pad->shared->lock);
  gboolean has_changed = live != pad->live;
  pad->live = live;
  g_cond_broadcast (&pad->shared->changed);
  g_mutex_unlock (&pad->shared->lock);

  g_autoptr (GstElement) element = gst_pad_get_parent_element (GST_PAD (pad));

  if (has_changed && element)
    gst_element_post_message (element, gst_message_new_latency (GST_OBJECT (element)));
  return live;
}

void
glfx_lap_follow (GlfxLap *lap, GstEvent *event, guint n_seeks)
{
  const GstSegment *segment;

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    *lap = (GlfxLap){ n_seeks };
  if (GST_EVENT_TYPE (event) != GST_EVENT_SEGMENT || gst_event_get_seqnum (event) == lap->seqnum)
    return;
  gst_event_parse_segment (event, &segment);
  *lap = (GlfxLap){ n_seeks, gst_event_get_seqnum (event),
    lap->number == n_seeks ? lap->base : segment->base };
}

GlfxPairing
glfx_layer_pad_advance (GlfxLayerPad *pad, GlfxSpan main)
{
  const GlfxLap *main_lap = &pad->shared->main_lap;
  GlfxTimeline *timeline = &pad->timeline;

  if (pad->loops && pad->lap.number > main_lap->number) {
    glfx_timeline_advance (timeline, main);
    return GLFX_PAIRING_FINAL;
  }
  if (pad->loops && pad->timeline_lap != main_lap->number) {
    const gboolean ended = timeline->ended || GST_CLOCK_STIME_IS_VALID (timeline->silent_until);

    glfx_timeline_flush (timeline);
    timeline->ended = ended;
    if (pad->lap.number < main_lap->number)
      return GLFX_PAIRING_OPEN;
    pad->timeline_lap = main_lap->number;
  }
  return glfx_timeline_advance (timeline, main);
}

/* The layer's segment in the running time of the main video. */
static GstSegment
get_segment (const GlfxLayerPad *pad)
{
  GstSegment segment = pad->segment;

  if (pad->loops && pad->lap.number == pad->shared->main_lap.number)
    segment.base += pad->shared->main_lap.base - pad->lap.base;
  return segment;
}

static gboolean
must_wait (const GlfxLayerPad *pad)
{
  const gboolean is_early = pad->loops && pad->lap.number != pad->timeline_lap &&
      pad->lap.number >= pad->shared->main_lap.number;

  return !pad->live && !pad->flushing && !pad->shared->main_ended &&
      (is_early || pad->timeline.upcoming.length >= LOOKAHEAD);
}

static GstFlowReturn
chain (GstPad *base, GstObject *parent, GstBuffer *buffer)
{
  GlfxLayerPad *pad = GLFX_LAYER_PAD (base);
  GlfxRendezvous *shared = pad->shared;
  GlfxTimeline *timeline = &pad->timeline;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared->lock);

  while (must_wait (pad))
    g_cond_wait (&shared->changed, &shared->lock);

  /* A live source goes on after the main video's end, since no seek could restart it. */
  if (pad->flushing || shared->main_ended) {
    gst_buffer_unref (buffer);
    if (pad->flushing)
      return GST_FLOW_FLUSHING;
    timeline->moves = TRUE;
    return pad->live ? GST_FLOW_OK : GST_FLOW_EOS;
  }

  const GstSegment segment = get_segment (pad);
  const GlfxTimedFrame frame = { buffer, pad->info, glfx_span_of (&segment, buffer),
    .reversed = segment.rate < 0 };

  if (pad->live && !GST_CLOCK_STIME_IS_VALID (frame.span.start))
    glfx_timeline_flush (timeline);
  if (timeline->upcoming.length >= LIVE_BACKLOG)
    glfx_timeline_step (timeline);
  glfx_timeline_push (timeline, &frame);
  g_cond_broadcast (&shared->changed);
  return GST_FLOW_OK;
}

static void
note_gap (GlfxLayerPad *pad, GstEvent *gap)
{
  const GstSegment segment = get_segment (pad);
  GstClockTime timestamp, duration;

  gst_event_parse_gap (gap, &timestamp, &duration);
  if (pad->segment.rate > 0 && GST_CLOCK_TIME_IS_VALID (duration))
    timestamp += duration;
  pad->timeline.silent_until = glfx_running_time (&segment, timestamp);
}

static void
note_segment_done (GlfxLayerPad *pad)
{
  const GstSegment segment = get_segment (pad);
  const GstClockTime end = segment.rate > 0 ? segment.stop : segment.start;

  pad->timeline.silent_until = glfx_running_time (&segment, end);
  pad->timeline.ended = !GST_CLOCK_STIME_IS_VALID (pad->timeline.silent_until);
}

/* A layer's events end here: only the main video's go downstream. */
static gboolean
handle_event (GstPad *base, GstObject *parent, GstEvent *taken)
{
  GlfxLayerPad *pad = GLFX_LAYER_PAD (base);
  g_autoptr (GstEvent) event = taken;
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    glfx_layer_pad_check_live (pad);
    gst_event_parse_caps (event, &caps);
    return glfx_format_read_caps (&pad->info, caps);
  }

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pad->shared->lock);

  glfx_lap_follow (&pad->lap, event, pad->shared->n_seeks);
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      pad->started = TRUE;
      pad->timeline.ended = FALSE;
      break;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &pad->segment);
      pad->timeline.ended = FALSE;
      if (pad->loops && pad->lap.number != pad->timeline_lap)
        pad->timeline.silent_until = GST_CLOCK_STIME_NONE;
      /* A stream's first segment is no answer to a seek that came before it started. */
      if (pad->timeline.current || gst_event_get_seqnum (event) == pad->own_seek)
        pad->missed_seek = FALSE;
      break;
    case GST_EVENT_GAP:
      note_gap (pad, event);
      break;
    case GST_EVENT_SEGMENT_DONE:
      note_segment_done (pad);
      break;
    case GST_EVENT_EOS:
      pad->timeline.ended = TRUE;
      break;
    case GST_EVENT_FLUSH_START:
      pad->flushing = TRUE;
      pad->sought = gst_event_get_seqnum (event) != pad->own_seek;
      glfx_timeline_flush (&pad->timeline);
      break;
    case GST_EVENT_FLUSH_STOP:
      pad->flushing = pad->missed_seek = pad->loops = FALSE;
      glfx_timeline_flush (&pad->timeline);
      break;
    default:
      break;
  }
  g_cond_broadcast (&pad->shared->changed);
  return TRUE;
}

static gboolean
handle_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  /* Of what lies downstream, only the GL context concerns a layer. */
  if (GST_QUERY_IS_SERIALIZED (query))
    return GST_QUERY_TYPE (query) == GST_QUERY_DRAIN;
  return gst_pad_query_default (pad, parent, query);
}

static gboolean
activate (GstPad *base, GstObject *parent, GstPadMode mode, gboolean active)
{
  GlfxLayerPad *pad = GLFX_LAYER_PAD (base);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pad->shared->lock);

  /* A pad that is released before it starts is about to be requested again, and stays awaited. */
  pad->overdue = !active && pad->started;
  pad->started = pad->live = pad->sought = pad->missed_seek = pad->lags = pad->loops = FALSE;
  pad->flushing = !active;
  glfx_timeline_reset (&pad->timeline);
  g_cond_broadcast (&pad->shared->changed);
  return mode == GST_PAD_MODE_PUSH;
}

GlfxLayerPad *
glfx_layer_pad_new (
    GstPadTemplate *template, const gchar *name, GQuark layer, GlfxRendezvous *shared)
{
  GlfxLayerPad *pad = g_object_new (
      GLFX_TYPE_LAYER_PAD, "name", name, "direction", GST_PAD_SINK, "template", template, NULL);

  pad->name = layer;
  pad->shared = shared;
  gst_pad_set_chain_function (GST_PAD (pad), chain);
  gst_pad_set_event_function (GST_PAD (pad), handle_event);
  gst_pad_set_query_function (GST_PAD (pad), handle_query);
  gst_pad_set_activatemode_function (GST_PAD (pad), activate);
  return pad;
}

static void
finalize (GObject *object)
{
  glfx_timeline_reset (&GLFX_LAYER_PAD (object)->timeline);
  G_OBJECT_CLASS (glfx_layer_pad_parent_class)->finalize (object);
}

static void
glfx_layer_pad_class_init (GlfxLayerPadClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
glfx_layer_pad_init (GlfxLayerPad *pad)
{
  gst_segment_init (&pad->segment, GST_FORMAT_TIME);
  glfx_timeline_reset (&pad->timeline);
}
