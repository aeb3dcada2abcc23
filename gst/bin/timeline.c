#include "bin/timeline.h"

/* Containers round timestamps to a millisecond, and durations differently. */
#define ROUNDING (2 * GST_MSECOND)

GstClockTimeDiff
glfx_running_time (const GstSegment *segment, GstClockTime timestamp)
{
  guint64 magnitude;

  if (segment->format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID (timestamp))
    return GST_CLOCK_STIME_NONE;

  gint sign = gst_segment_to_running_time_full (segment, GST_FORMAT_TIME, timestamp, &magnitude);

  return sign ? sign * (GstClockTimeDiff) magnitude : GST_CLOCK_STIME_NONE;
}

GlfxSpan
glfx_span_of (const GstSegment *segment, const GstBuffer *buffer)
{
  GlfxSpan span = { glfx_running_time (segment, GST_BUFFER_PTS (buffer)),
    GST_BUFFER_DURATION (buffer) };

  if (GST_CLOCK_TIME_IS_VALID (span.duration))
    span.duration = (GstClockTime) ((gdouble) span.duration / ABS (segment->rate));
  return span;
}

static void
timed_frame_free (GlfxTimedFrame *frame)
{
  gst_buffer_unref (frame->buffer);
  g_free (frame);
}

void
glfx_timeline_step (GlfxTimeline *timeline)
{
  g_clear_pointer (&timeline->current, timed_frame_free);
  timeline->current = g_queue_pop_head (&timeline->upcoming);
  timeline->leftover = FALSE;
}

void
glfx_timeline_flush (GlfxTimeline *timeline)
{
  while (timeline->upcoming.length > 0)
    glfx_timeline_step (timeline);
  *timeline = (GlfxTimeline){
    .current = timeline->current,
    .leftover = TRUE,
    .moves = timeline->moves,
    .silent_until = GST_CLOCK_STIME_NONE,
  };
}

void
glfx_timeline_reset (GlfxTimeline *timeline)
{
  glfx_timeline_flush (timeline);
  g_clear_pointer (&timeline->current, timed_frame_free);
  timeline->moves = FALSE;
}

void
glfx_timeline_push (GlfxTimeline *timeline, const GlfxTimedFrame *frame)
{
  if (timeline->leftover)
    g_clear_pointer (&timeline->current, timed_frame_free);
  g_queue_push_tail (&timeline->upcoming, g_memdup2 (frame, sizeof *frame));
  timeline->moves |= ++timeline->n_frames > 1;
}

/* How much later @frame starts than the main one, in the order of their timestamps. */
static GstClockTimeDiff
get_lead (const GlfxTimedFrame *frame, GlfxSpan main)
{
  return frame->reversed ? main.start - frame->span.start : frame->span.start - main.start;
}

/* Half of @duration, which may be unknown, but at least the rounding of timestamps. */
static GstClockTimeDiff
get_half (GstClockTime duration)
{
  return MAX (GST_CLOCK_TIME_IS_VALID (duration) ? duration / 2 : 0, ROUNDING);
}

/* Whether @span is far shorter than @beside. After a seek, rounding may leave such a sliver of the
 * frame before the one that was sought. */
static gboolean
is_sliver (GlfxSpan span, GlfxSpan beside)
{
  return span.duration < MIN ((GstClockTime) ROUNDING, beside.duration / 4);
}

static gboolean
prefers_later (const GlfxTimedFrame *earlier, const GlfxTimedFrame *later, GlfxSpan main)
{
  const GstClockTimeDiff lead = get_lead (later, main);

  return lead <= 0 || lead < MIN (get_half (main.duration), -get_lead (earlier, main));
}

/* Whether a frame still shows well into the main one. */
static gboolean
lasts (const GlfxTimedFrame *frame, GlfxSpan main)
{
  const GstClockTimeDiff age = -get_lead (frame, main);
  const GstClockTime duration = frame->span.duration;

  if (!GST_CLOCK_TIME_IS_VALID (duration))
    return age < get_half (main.duration);
  return age <= 0 || age + get_half (MIN (duration, main.duration)) < (GstClockTimeDiff) duration;
}

GlfxPairing
glfx_timeline_advance (GlfxTimeline *timeline, GlfxSpan main)
{
  for (GlfxTimedFrame *next; (next = g_queue_peek_head (&timeline->upcoming));) {
    const GlfxTimedFrame *current = timeline->current;

    /* Frames without timestamps go one to each main frame. */
    if (!GST_CLOCK_STIME_IS_VALID (next->span.start)) {
      next->span = main;
      glfx_timeline_step (timeline);
      return GLFX_PAIRING_FINAL;
    }
    if (current && !is_sliver (current->span, main) &&
        (next->reversed ? prefers_later (next, current, main)
                        : !prefers_later (current, next, main)))
      return GLFX_PAIRING_FINAL;
    glfx_timeline_step (timeline);
  }

  if (timeline->ended || timeline->silent_until > main.start)
    return GLFX_PAIRING_FINAL;
  if (!timeline->current || timeline->leftover || is_sliver (timeline->current->span, main))
    return GLFX_PAIRING_OPEN;
  if (timeline->current->span.start >= main.start)
    return GLFX_PAIRING_FINAL;
  return !timeline->current->reversed && lasts (timeline->current, main) ? GLFX_PAIRING_LIKELY
                                                                         : GLFX_PAIRING_OPEN;
}

gboolean
glfx_timeline_is_still (const GlfxTimeline *timeline)
{
  return timeline->ended && !timeline->moves;
}

GlfxLayerTiming
glfx_timeline_judge (const GlfxTimeline *timeline, GlfxSpan main, GstClockTime timeout)
{
  const GlfxTimedFrame *frame = timeline->current;

  if (!frame || (GstClockTime) ABS (get_lead (frame, main)) > timeout)
    return GLFX_LAYER_STALE;
  if (glfx_timeline_is_still (timeline))
    return GLFX_LAYER_ON_TIME;
  if (timeline->leftover)
    return GLFX_LAYER_STALE;

  const gboolean came_first = timeline->n_frames == timeline->upcoming.length + 1;
  const gboolean came_last = timeline->ended && timeline->upcoming.length == 0;
  const gboolean is_first = frame->reversed ? came_last : came_first;
  const gboolean is_last = frame->reversed ? came_first : came_last;

  if (get_lead (frame, main) >= get_half (main.duration) ||
      (get_lead (frame, main) >= 0 && is_sliver (main, frame->span)))
    return is_first ? GLFX_LAYER_HELD : GLFX_LAYER_STALE;
  return is_last && !lasts (frame, main) ? GLFX_LAYER_HELD : GLFX_LAYER_ON_TIME;
}
