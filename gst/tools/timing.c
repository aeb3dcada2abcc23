#include "timing.h"

GstClockTimeDiff
timing_get_running_time (GstPad *pad, GstClockTime timestamp, gboolean is_edited)
{
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;
  guint64 magnitude;

  gst_event_parse_segment (event, &segment);
  if (segment->format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID (timestamp))
    return 0;

  const GstClockTime pts = is_edited ? MAX (timestamp, segment->start) : timestamp;
  const gint sign = gst_segment_to_running_time_full (segment, GST_FORMAT_TIME, pts, &magnitude);
  return sign * (GstClockTimeDiff) magnitude;
}

static GstPadProbeReturn
shift_segment (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const GstClockTimeDiff *origin = data;
  GstSegment segment;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_SEGMENT)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstEvent) event = info->data;
  gst_event_copy_segment (event, &segment);
  if (segment.format == GST_FORMAT_TIME) {
    const GstClockTimeDiff start = (GstClockTimeDiff) (segment.start + segment.offset);
    const GstClockTimeDiff base = (GstClockTimeDiff) segment.base - *origin;
    /* The first segment starts at the origin, be that earlier or later than it did. */
    const GstClockTimeDiff move = segment.base == 0 || base < 0 ? MAX (-base, -start) : 0;

    segment.start = segment.position = start + move;
    segment.base = segment.time = base + move;
    segment.stop = MAX (segment.stop, segment.start);
    segment.offset = 0;
  }
  info->data = gst_event_new_segment (&segment);
  gst_event_set_seqnum (info->data, gst_event_get_seqnum (event));
  return GST_PAD_PROBE_OK;
}

void
timing_set_origin (GstPad *pad, GstClockTimeDiff origin)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, shift_segment,
      g_memdup2 (&origin, sizeof origin), g_free);
}

static GstPadProbeReturn
note_cut (GstPad *pad, GstPadProbeInfo *info, gpointer cut)
{
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstBuffer *frame = info->data;
  const GstSegment *segment;

  gst_event_parse_segment (event, &segment);
  if (GST_BUFFER_DTS_OR_PTS (frame) >= segment->start)
    return GST_PAD_PROBE_REMOVE;
  if (frame->pts >= segment->start || frame->duration > LONGEST_CUT_FRAME ||
      frame->pts + frame->duration <= segment->start + GST_USECOND)
    return GST_PAD_PROBE_OK;
  *(GstClockTime *) cut = segment->start;
  return GST_PAD_PROBE_REMOVE;
}

void
timing_watch_for_cut (GstPad *pad, GstClockTime *cut)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_cut, cut, NULL);
}

typedef struct {
  GstBuffer *frame;
  gboolean is_draining;
} Held;

static void
held_free (gpointer data)
{
  Held *held = data;

  gst_clear_buffer (&held->frame);
  g_free (held);
}

static GstPadProbeReturn
swap_with_held (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Held *held = data;

  if (held->is_draining)
    return GST_PAD_PROBE_OK;
  if (GST_IS_EVENT (info->data)) {
    const GstEventType type = GST_EVENT_TYPE (info->data);

    if (type == GST_EVENT_FLUSH_STOP)
      gst_clear_buffer (&held->frame);
    if (held->frame &&
        (type == GST_EVENT_EOS || type == GST_EVENT_CAPS || type == GST_EVENT_SEGMENT)) {
      held->is_draining = TRUE;
      gst_pad_chain (pad, g_steal_pointer (&held->frame));
      held->is_draining = FALSE;
    }
    return GST_PAD_PROBE_OK;
  }

  GstBuffer *last = held->frame, *next = held->frame = gst_buffer_make_writable (info->data);
  info->data = last;
  if (last && GST_BUFFER_PTS_IS_VALID (next) && next->pts > last->pts)
    last->duration = next->pts - last->pts;
  return last ? GST_PAD_PROBE_OK : GST_PAD_PROBE_HANDLED;
}

void
timing_measure_durations (GstPad *pad)
{
  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM |
          GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      swap_with_held, g_new0 (Held, 1), held_free);
}
