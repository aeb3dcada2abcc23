#include "bin/timeline.h"

/* Containers round timestamps to a millisecond, and durations differently. */
#define ROUNDING (2 * GST_MSECOND)

GstClockTimeDiff
glfx_running_start (const GstSegment *segment, GstClockTime timestamp, GstClockTime duration)
{
  guint64 magnitude;

  if (segment->format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID (timestamp))
    return GST_CLOCK_STIME_NONE;
  if (segment->rate < 0 && GST_CLOCK_TIME_IS_VALID (duration))
    timestamp += duration;

  gint sign = gst_segment_to_running_time_full (segment, GST_FORMAT_TIME, timestamp, &magnitude);

  return sign ? sign * (GstClockTimeDiff) magnitude : GST_CLOCK_STIME_NONE;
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
    .silent_until = GST_CLOCK_STIME_NONE,
  };
}

void
glfx_timeline_reset (GlfxTimeline *timeline)
{
  glfx_timeline_flush (timeline);
  g_clear_pointer (&timeline->current, timed_frame_free);
}

void
glfx_timeline_push (GlfxTimeline *timeline, const GlfxTimedFrame *frame)
{
  if (timeline->leftover)
    g_clear_pointer (&timeline->current, timed_frame_free);
  g_queue_push_tail (&timeline->upcoming, g_memdup2 (frame, sizeof *frame));
  timeline->n_frames++;
}

/* Trusting durations spares a wait for the next frame, which a `tee` might never deliver. They are
 * often nominal, so a frame must outlast half of the main one. */
static gboolean
covers (const GlfxTimedFrame *frame, GstClockTimeDiff time, GstClockTime duration)
{
  GstClockTime margin = MAX (GST_CLOCK_TIME_IS_VALID (duration) ? duration / 2 : 0, ROUNDING);

  return frame->start >= time ||
      (GST_CLOCK_TIME_IS_VALID (frame->duration) && time - frame->start + margin < frame->duration);
}

gboolean
glfx_timeline_advance (GlfxTimeline *timeline, GstClockTimeDiff time, GstClockTime duration)
{
  GlfxTimedFrame *next;

  while ((next = g_queue_peek_head (&timeline->upcoming))) {
    /* Frames without timestamps go one to each main frame. */
    if (!GST_CLOCK_STIME_IS_VALID (next->start)) {
      next->start = time;
      glfx_timeline_step (timeline);
      return TRUE;
    }
    if (next->start > time)
      return TRUE;
    glfx_timeline_step (timeline);
  }
  if (timeline->ended)
    return TRUE;
  return timeline->silent_until > time ||
      (timeline->current && !timeline->leftover && covers (timeline->current, time, duration));
}

gboolean
glfx_timeline_is_still (const GlfxTimeline *timeline)
{
  return timeline->ended && timeline->n_frames == 1;
}

const GlfxTimedFrame *
glfx_timeline_pick (
    const GlfxTimeline *timeline, GstClockTimeDiff time, GstClockTime timeout, gboolean *stale)
{
  const GlfxTimedFrame *frame = timeline->current;

  *stale =
      frame && (timeline->leftover || frame->start > time) && !glfx_timeline_is_still (timeline);
  if (!frame && timeline->upcoming.head)
    frame = timeline->upcoming.head->data;
  if (frame && GST_CLOCK_STIME_IS_VALID (frame->start))
    *stale |= (GstClockTime) ABS (time - frame->start) > timeout;
  return frame;
}
