#include "vision/orientation.h"

#include <gst/video/video.h>

/* Before GStreamer 1.24, videoflip and glvideoflip turn the picture and leave the tag as it was. */
static gboolean
has_been_turned (GstPad *sink_pad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sink_pad);
  g_autoptr (GstElement) element = peer ? gst_pad_get_parent_element (peer) : NULL;
  g_autoptr (GstPad) before = NULL;
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;

  if (GST_IS_VIDEO_DIRECTION (element))
    g_object_get (element, "video-direction", &direction, NULL);
  if (GST_IS_PROXY_PAD (peer))
    before = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (peer)));
  else if (element)
    before = gst_element_get_static_pad (element, "sink");
  return (direction != GST_VIDEO_ORIENTATION_IDENTITY &&
             direction != GST_VIDEO_ORIENTATION_HORIZ) ||
      (before && has_been_turned (before));
}

void
glfx_orientation_follow (GstPad *sink_pad, GstEvent *event, gdouble *angle)
{
  static const gint quarter_turns[] = { [GST_VIDEO_ORIENTATION_90R] = 3,
    [GST_VIDEO_ORIENTATION_UL_LR] = 3,
    [GST_VIDEO_ORIENTATION_180] = 2,
    [GST_VIDEO_ORIENTATION_VERT] = 2,
    [GST_VIDEO_ORIENTATION_90L] = 1,
    [GST_VIDEO_ORIENTATION_UR_LL] = 1 };
  GstVideoOrientationMethod method;
  GstTagList *tags;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    *angle = 0;
  if (GST_EVENT_TYPE (event) != GST_EVENT_TAG)
    return;
  gst_event_parse_tag (event, &tags);
  if (gst_video_orientation_from_tag (tags, &method))
    *angle = has_been_turned (sink_pad) ? 0 : quarter_turns[method] * G_PI_2;
}
