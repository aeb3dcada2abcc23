#include "cutter.h"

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
on_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Cutter *cutter = data;
  GstClockTime time = running_time (pad, info->data);
  gboolean is_video = pad == cutter->video;
  gboolean is_late =
      GST_CLOCK_TIME_IS_VALID (time) ? time >= cutter->end : is_video && cutter->end == 0;

  if (is_late && (!is_video || cutter->frames > 0)) {
    g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
    gst_pad_send_event (peer, gst_event_new_eos ());
    gst_buffer_unref (info->data);
    GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_EOS;
    return GST_PAD_PROBE_HANDLED;
  }
  if (is_video) {
    cutter->frames++;
    if (GST_CLOCK_TIME_IS_VALID (time))
      cutter->position = time;
  }
  return GST_PAD_PROBE_OK;
}

void
cutter_attach (Cutter *cutter, GstPad *video, const GList *audio)
{
  cutter->video = video;
  gst_pad_add_probe (video, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, cutter, NULL);
  for (; audio; audio = audio->next)
    gst_pad_add_probe (audio->data, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, cutter, NULL);
}

static gboolean
attach_before_audio_pad (GstElement *muxer, GstPad *pad, gpointer cutter)
{
  g_autoptr (GstPad) queue = gst_pad_get_peer (pad);

  if (g_str_has_prefix (GST_PAD_NAME (pad), "audio"))
    gst_pad_add_probe (queue, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, cutter, NULL);
  return TRUE;
}

void
cutter_attach_muxer (Cutter *cutter, GstElement *muxer)
{
  gst_element_foreach_sink_pad (muxer, attach_before_audio_pad, cutter);
}
