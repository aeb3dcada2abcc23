#include "element/pacer.h"

#include <math.h>

#define N_REMEMBERED 64
/* The weight of a new sample in a running mean. */
#define GAIN 0.15
/* The field in which a QoS event keeps the lateness that the sink reported, once a pacer has
 * lowered it. */
#define SINK_JITTER "glfx-sink-jitter"

/* A running mean, and the mean of how far samples exceed it, in nanoseconds. */
typedef struct {
  gdouble mean, excess;
  guint n_samples;
} Estimate;

typedef struct {
  GstClockTime pts, running_time;
  /* The pipeline's running time when the frame came in. */
  GstClockTime arrival;
} Frame;

struct GlfxPacer {
  GstBaseTransform *element;

  /* Under the element's object lock. */
  struct Pace {
    /* A ring of the frames that were last let in. */
    Frame frames[N_REMEMBERED];
    guint n_frames;
    GstClockTime period, last_time;
    /* If the last frame was skipped, how long after its running time it arrived. Otherwise
     * infinity. */
    gdouble skipped_age;
    /* From a frame's arrival until it leaves the element. */
    Estimate processing;
    /* How late the sink gets a frame that arrives here exactly at its own time. */
    Estimate lateness;
  } pace;
  gboolean is_live, has_been_late;
  GstClockTime latency;
};

static void
forget_pace (GlfxPacer *self)
{
  self->pace = (struct Pace){ .period = GST_SECOND / 30, .last_time = GST_CLOCK_TIME_NONE };
}

/* Updates an exponential moving average. The first frame also waits for shaders or a model, so the
 * second sample replaces the first. Later samples are capped, since one stall says nothing of the
 * frames after it. A sample far below the mean gets more weight, since a frame is never quick by
 * accident. */
static void
add_sample (Estimate *estimate, gdouble sample, GstClockTime period)
{
  const gdouble limit = 8 * estimate->excess + period, error = MIN (sample - estimate->mean, limit);

  if (estimate->n_samples++ < 2) {
    estimate->mean = sample;
    return;
  }
  estimate->mean += (error < -limit ? 0.5 : GAIN) * error;
  estimate->excess += GAIN * (MAX (error, 0) - estimate->excess);
}

/* A value that few samples exceed: the mean plus four deviations, as in TCP's retransmission
 * timer. */
static gdouble
get_upper_bound (const Estimate *estimate)
{
  return estimate->mean + 4 * estimate->excess;
}

/* The newest frame whose timestamp is @time, if that @is_timestamp. Otherwise the newest whose
 * running time is not after @time. */
static const Frame *
find_frame (const struct Pace *pace, GstClockTime time, gboolean is_timestamp)
{
  for (guint back = 1; back <= MIN (pace->n_frames, N_REMEMBERED); back++) {
    const Frame *frame = &pace->frames[(pace->n_frames - back) % N_REMEMBERED];

    if (is_timestamp ? frame->pts == time : frame->running_time <= time)
      return frame;
  }
  return NULL;
}

/* A sink still shows a frame that is one period late. To aim for that, and not for the frame's own
 * time, keeps the sink from holding up this thread while it waits for the clock. */
static gboolean
should_skip (const GlfxPacer *self, gdouble age)
{
  const struct Pace *pace = &self->pace;

  /* Once frames stop getting fresher, skipping more would not help. */
  return self->has_been_late && pace->lateness.n_samples >= 2 &&
      age + get_upper_bound (&pace->lateness) > pace->period &&
      age < pace->skipped_age - pace->period / 8.;
}

static GstPadProbeReturn
on_input (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxPacer *self = data;
  struct Pace *pace = &self->pace;
  const GstBuffer *buffer = info->data;
  const GstSegment *segment = &self->element->segment;

  if (segment->format != GST_FORMAT_TIME || GST_STATE (self->element) != GST_STATE_PLAYING ||
      !gst_base_transform_is_qos_enabled (self->element))
    return GST_PAD_PROBE_OK;

  const Frame frame = { buffer->pts,
    gst_segment_to_running_time (segment, GST_FORMAT_TIME, buffer->pts),
    gst_element_get_current_running_time (GST_ELEMENT (self->element)) };
  if (!GST_CLOCK_TIME_IS_VALID (frame.running_time) || !GST_CLOCK_TIME_IS_VALID (frame.arrival))
    return GST_PAD_PROBE_OK;

  GST_OBJECT_LOCK (self->element);
  if (GST_BUFFER_DURATION_IS_VALID (buffer))
    pace->period = buffer->duration / fabs (segment->rate);
  else if (frame.running_time > pace->last_time)
    pace->period = frame.running_time - pace->last_time;
  pace->last_time = frame.running_time;

  const gdouble age = GST_CLOCK_DIFF (frame.running_time, frame.arrival);
  const gboolean skips = should_skip (self, age);
  pace->skipped_age = skips ? age : INFINITY;
  if (!skips)
    pace->frames[pace->n_frames++ % N_REMEMBERED] = frame;
  GST_OBJECT_UNLOCK (self->element);

  /* The base class then drops the frame, counts it and tells the application. */
  if (skips)
    gst_base_transform_update_qos (self->element, 1, 0, frame.running_time);
  return GST_PAD_PROBE_OK;
}

/* Recalculates the pipeline's latency as well as posting the message. Many applications ignore the
 * message, and their video would stay late. */
static void
announce_latency (GstElement *element, gpointer unused)
{
  g_autoptr (GstObject) top = gst_object_ref (element);

  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);
  if (GST_IS_BIN (top))
    gst_bin_recalculate_latency (GST_BIN (top));
  gst_element_post_message (element, gst_message_new_latency (GST_OBJECT (element)));
}

/* Updates the reported latency, and returns whether it has changed. Sound skips at each change, so
 * there is a wide dead band, and a margin of 10%. */
static gboolean
follow_processing_time (GlfxPacer *self)
{
  const gdouble needed = get_upper_bound (&self->pace.processing);

  if (!self->is_live || !self->has_been_late || self->pace.processing.n_samples < 2 ||
      (needed <= self->latency + self->pace.period / 4. &&
          needed >= self->latency / 2. - self->pace.period))
    return FALSE;

  const GstClockTime latency = 1.1 * needed;
  self->pace.lateness.mean -= GST_CLOCK_DIFF (self->latency, latency);
  self->latency = latency;
  return TRUE;
}

static GstPadProbeReturn
on_output (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxPacer *self = data;
  const GstClockTime now = gst_element_get_current_running_time (GST_ELEMENT (self->element));

  GST_OBJECT_LOCK (self->element);
  const Frame *frame = find_frame (&self->pace, GST_BUFFER_PTS (info->data), TRUE);
  if (frame && GST_CLOCK_TIME_IS_VALID (now) && now >= frame->arrival)
    add_sample (&self->pace.processing, now - frame->arrival, self->pace.period);

  const gboolean has_changed = follow_processing_time (self);
  GST_OBJECT_UNLOCK (self->element);
  if (has_changed)
    gst_element_call_async (GST_ELEMENT (self->element), announce_latency, NULL, NULL);
  return GST_PAD_PROBE_OK;
}

/* A decoder drops the next frame after any lateness at all. So upstream is told only of what goes
 * beyond the lateness that should_skip() aims for. */
static GstPadProbeReturn
on_upstream_event (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxPacer *self = data;
  GstClockTimeDiff reported, jitter;
  GstClockTime time;
  GstQOSType type;
  gdouble proportion;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_QOS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_qos (info->data, &type, &proportion, &reported, &time);
  if (!gst_structure_get_int64 (gst_event_get_structure (info->data), SINK_JITTER, &jitter))
    jitter = reported;

  GST_OBJECT_LOCK (self->element);
  const Frame *frame = type == GST_QOS_TYPE_THROTTLE ? NULL : find_frame (&self->pace, time, FALSE);
  const GstClockTimeDiff period = self->pace.period;
  if (frame) {
    add_sample (&self->pace.lateness, jitter - GST_CLOCK_DIFF (frame->running_time, frame->arrival),
        period);
    self->has_been_late |= jitter > period / 2;
  }
  GST_OBJECT_UNLOCK (self->element);

  if (frame && jitter > 0) {
    gst_event_unref (info->data);
    info->data = gst_event_new_qos (type, proportion, MAX (jitter - period, 0), time);
    gst_structure_set (
        gst_event_writable_structure (info->data), SINK_JITTER, G_TYPE_INT64, jitter, NULL);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_downstream_event (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxPacer *self = data;

  GST_OBJECT_LOCK (self->element);
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP ||
      GST_EVENT_TYPE (info->data) == GST_EVENT_STREAM_START)
    forget_pace (self);
  GST_OBJECT_UNLOCK (self->element);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_answered_query (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxPacer *self = data;
  GstClockTime min, max;

  if (GST_QUERY_TYPE (info->data) != GST_QUERY_LATENCY)
    return GST_PAD_PROBE_OK;

  GST_OBJECT_LOCK (self->element);
  gst_query_parse_latency (info->data, &self->is_live, &min, &max);
  if (self->is_live)
    gst_query_set_latency (info->data, TRUE, min + self->latency,
        GST_CLOCK_TIME_IS_VALID (max) ? max + self->latency : max);
  GST_OBJECT_UNLOCK (self->element);
  return GST_PAD_PROBE_OK;
}

GlfxPacer *
glfx_pacer_attach (GstBaseTransform *element)
{
  GlfxPacer *self = g_new0 (GlfxPacer, 1);

  self->element = element;
  forget_pace (self);
  g_object_set_data_full (G_OBJECT (element), "glfx-pacer", self, g_free);
  gst_pad_add_probe (element->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, on_input, self, NULL);
  gst_pad_add_probe (element->sinkpad,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH, on_downstream_event,
      self, NULL);
  gst_pad_add_probe (element->srcpad, GST_PAD_PROBE_TYPE_BUFFER, on_output, self, NULL);
  gst_pad_add_probe (
      element->srcpad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, on_upstream_event, self, NULL);
  gst_pad_add_probe (element->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PULL,
      on_answered_query, self, NULL);
  return self;
}

gboolean
glfx_pacer_is_timing (GlfxPacer *pacer)
{
  GST_OBJECT_LOCK (pacer->element);
  const gboolean is_timing = pacer->is_live && pacer->has_been_late;
  GST_OBJECT_UNLOCK (pacer->element);
  return is_timing;
}
