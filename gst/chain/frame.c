#include "chain/frame.h"

/* For a stream that has neither timestamps nor a frame rate. */
#define USUAL_FRAME_DURATION (GST_SECOND / 30)

void
glfx_frame_context_flush (GlfxFrameContext *frame)
{
  glfx_detections_clear (frame->detections);
  frame->epoch++;
  frame->timestamp = frame->running_time = GST_CLOCK_TIME_NONE;
}

static GstClockTime
get_nominal_duration (const GstVideoInfo *info)
{
  return info->fps_n > 0 ? gst_util_uint64_scale_int (GST_SECOND, info->fps_d, info->fps_n)
                         : USUAL_FRAME_DURATION;
}

/* A frame without a timestamp comes one nominal duration after the @last one. */
static GstClockTime
continue_time (GstClockTime last, GstClockTime now, const GstVideoInfo *info)
{
  if (GST_CLOCK_TIME_IS_VALID (now))
    return now;
  return GST_CLOCK_TIME_IS_VALID (last) ? last + get_nominal_duration (info) : 0;
}

/* The rows of the two fields of interlaced video alternate, and each field has its own chroma. So a
 * chroma sample spans twice as many rows of the frame. */
static void
find_chroma_block (GlfxFrameContext *frame, const GstVideoFormatInfo *format)
{
  const GstVideoInfo *info = frame->info;
  const guint halvings = format->h_sub[GST_VIDEO_COMP_U];
  const gboolean is_doubled = GST_VIDEO_INFO_IS_INTERLACED (info) &&
      (halvings > 0 || GST_VIDEO_INFO_FIELD_HEIGHT (info) < info->height);

  frame->chroma_block[GLFX_X] = 1 << format->w_sub[GST_VIDEO_COMP_U];
  frame->chroma_block[GLFX_Y] = 1 << (halvings + is_doubled);
}

void
glfx_frame_context_advance (GlfxFrameContext *frame, GstBuffer *buffer, const GstSegment *segment,
    const GstVideoFormatInfo *source_format)
{
  GstClockTime stream_time = GST_CLOCK_TIME_NONE, running_time = GST_CLOCK_TIME_NONE;
  gdouble duration = GST_BUFFER_DURATION_IS_VALID (buffer) && buffer->duration > 0
      ? buffer->duration
      : get_nominal_duration (frame->info);

  if (segment->format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID (buffer)) {
    /* After a seek, the first frame may start before the segment does. */
    const GstClockTime pts = CLAMP (GST_BUFFER_PTS (buffer), segment->start, segment->stop);

    duration = MAX (duration - (gdouble) GST_CLOCK_DIFF (buffer->pts, pts), 1) *
        ABS (segment->applied_rate);
    stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts);
    running_time = gst_segment_to_running_time (segment, GST_FORMAT_TIME, pts);
  }

  frame->buffer = buffer;
  frame->timestamp = continue_time (frame->timestamp, stream_time, frame->info);
  frame->time = (gdouble) frame->timestamp / GST_SECOND;
  frame->interval = (GlfxInterval){ frame->time, frame->time + MAX (duration / GST_SECOND, 1e-5) };
  frame->running_time = continue_time (frame->running_time, running_time, frame->info);
  find_chroma_block (frame, source_format);
  glfx_detections_add_frame (frame->detections, buffer, frame->info, frame->running_time);
}
