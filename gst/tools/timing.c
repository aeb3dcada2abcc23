#include "timing.h"

#include <string.h>

/* For a lone frame of unknown rate. */
#define DEFAULT_STEP (GST_SECOND / 30)

typedef struct {
  gboolean is_video;
  GstClockTime last_time;
} Track;

static GstPadProbeReturn
on_data (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Track *track = data;

  if (GST_IS_EVENT (info->data)) {
    /* Each part of an edited file counts anew. */
    if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEGMENT)
      track->last_time = GST_CLOCK_TIME_NONE;
    return GST_PAD_PROBE_OK;
  }

  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);
  gboolean has_time = GST_BUFFER_PTS_IS_VALID (buffer);
  gboolean is_first = !GST_CLOCK_TIME_IS_VALID (track->last_time);

  /* An encoder cannot order two frames of one time. */
  if (track->is_video && !is_first && (!has_time || buffer->pts <= track->last_time))
    buffer->pts = track->last_time + GST_MSECOND;
  if (!GST_BUFFER_PTS_IS_VALID (buffer))
    return GST_PAD_PROBE_OK;

  /* Without a duration, the last packet would lie outside an MP4's edit list. */
  if (!GST_BUFFER_DURATION_IS_VALID (buffer) || buffer->duration == 0) {
    if (!is_first && buffer->pts > track->last_time)
      buffer->duration = buffer->pts - track->last_time;
    else if (track->is_video)
      buffer->duration = DEFAULT_STEP;
  }
  track->last_time = buffer->pts;
  return GST_PAD_PROBE_OK;
}

void
timing_mend (GstPad *pad, gboolean is_video)
{
  Track *track = g_new (Track, 1);

  *track = (Track){ is_video, GST_CLOCK_TIME_NONE };
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_data, track, g_free);
}

/* qtdemux reads the "moov" box in one piece. Its first child is the header, "mvhd": after the type
 * come the version (1 byte), flags (3), two dates, the time scale (4) and the duration. */
static GstPadProbeReturn
on_read (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstClockTime *duration = data;
  guint8 box[48];

  if (gst_buffer_extract (info->data, 0, box, sizeof box) < sizeof box ||
      memcmp (box + 4, "moov", 4) != 0 || memcmp (box + 12, "mvhd", 4) != 0)
    return GST_PAD_PROBE_OK;

  gsize time_size = box[16] == 1 ? 8 : 4;
  gsize scale_offset = 20 + 2 * time_size;
  const guint8 *field = box + scale_offset + 4;
  guint32 scale = GST_READ_UINT32_BE (box + scale_offset);
  guint64 ticks = time_size == 8 ? GST_READ_UINT64_BE (field) : GST_READ_UINT32_BE (field);
  if (scale > 0 && ticks > 0)
    *duration = gst_util_uint64_scale (ticks, GST_SECOND, scale);

  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_memset (info->data, field - box, 0, time_size);
  return GST_PAD_PROBE_OK;
}

void
timing_lift_movie_end (GstPad *file, GstClockTime *duration)
{
  gst_pad_add_probe (
      file, GST_PAD_PROBE_TYPE_PULL | GST_PAD_PROBE_TYPE_BUFFER, on_read, duration, NULL);
}
