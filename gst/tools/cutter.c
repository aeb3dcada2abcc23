#include "cutter.h"

#include "timing.h"

/* Matroska rounds times to the nearest millisecond. */
#define ROUNDING (GST_MSECOND / 2)

static GstClockTime
running_time (GstPad *pad, const GstBuffer *buffer)
{
  /* The pad itself keeps its segment as it was before any probe. */
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (peer, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;

  if (!event)
    return GST_CLOCK_TIME_NONE;
  gst_event_parse_segment (event, &segment);
  return gst_segment_to_running_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
}

static GstPadProbeReturn
end_track (GstPad *pad, GstPadProbeInfo *info)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

  gst_pad_send_event (peer, gst_event_new_eos ());
  gst_buffer_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_EOS;
  return GST_PAD_PROBE_HANDLED;
}

static GstPadProbeReturn
on_sound (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Cutter *cutter = data;
  const GstClockTime time = running_time (pad, info->data);

  return GST_CLOCK_TIME_IS_VALID (time) && cutter->start + time >= cutter->end
      ? end_track (pad, info)
      : GST_PAD_PROBE_OK;
}

/* The video is in one segment, so its timestamps are the input's time. */
static gboolean
is_before (const Cutter *cutter, const GstBuffer *frame, GstClockTime start)
{
  if (!GST_BUFFER_PTS_IS_VALID (frame) || frame->pts + ROUNDING >= start)
    return FALSE;
  return GST_BUFFER_DURATION_IS_VALID (frame) &&
      frame->pts + frame->duration <= start + (cutter->picks_one ? ROUNDING : LONGEST_CUT_FRAME);
}

static GstPadProbeReturn
on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Cutter *cutter = data;

  if (GST_IS_EVENT (info->data)) {
    cutter->has_ended = GST_EVENT_TYPE (info->data) == GST_EVENT_EOS;
    return GST_PAD_PROBE_OK;
  }

  const GstBuffer *frame = info->data;
  const GstClockTime time = GST_BUFFER_PTS_IS_VALID (frame) ? frame->pts : cutter->position;
  if (is_before (cutter, frame, cutter->start))
    return is_before (cutter, frame, cutter->lead_in) ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
  if (cutter->frames > 0 && (cutter->picks_one || time + ROUNDING >= cutter->end))
    return end_track (pad, info);
  cutter->frames++;
  cutter->position = MAX (time, cutter->start);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_result (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Cutter *cutter = data;

  if (is_before (cutter, info->data, cutter->start))
    return GST_PAD_PROBE_DROP;
  if (GST_BUFFER_PTS (info->data) < cutter->start) {
    GstBuffer *frame = info->data = gst_buffer_make_writable (info->data);

    if (GST_BUFFER_DURATION_IS_VALID (frame))
      frame->duration -= MIN (cutter->start - frame->pts, frame->duration);
    frame->pts = cutter->start;
  }
  return GST_PAD_PROBE_OK;
}

void
cutter_attach (Cutter *cutter, GstPad *source, GstPad *result, const GList *audio)
{
  gst_pad_add_probe (source, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      on_frame, cutter, NULL);
  gst_pad_add_probe (result, GST_PAD_PROBE_TYPE_BUFFER, on_result, cutter, NULL);
  timing_set_origin (result, cutter->start);
  for (; audio; audio = audio->next)
    gst_pad_add_probe (audio->data, GST_PAD_PROBE_TYPE_BUFFER, on_sound, cutter, NULL);
}

static gboolean
attach_before_audio_pad (GstElement *muxer, GstPad *pad, gpointer cutter)
{
  g_autoptr (GstPad) queue = gst_pad_get_peer (pad);

  if (g_str_has_prefix (GST_PAD_NAME (pad), "audio"))
    gst_pad_add_probe (queue, GST_PAD_PROBE_TYPE_BUFFER, on_sound, cutter, NULL);
  return TRUE;
}

void
cutter_attach_muxer (Cutter *cutter, GstElement *muxer)
{
  gst_element_foreach_sink_pad (muxer, attach_before_audio_pad, cutter);
}
