#include "compat/media.h"

#include <gst/audio/audio.h>
#include <string.h>

/* For a lone frame of unknown rate. */
#define DEFAULT_STEP (GST_SECOND / 30)

/* qtdemux reads the box "moov" in one piece. Its first child is the header, "mvhd": after the type
 * come the version (1 byte), flags (3), two dates, the ticks a second (4) and the ticks. */
static GstPadProbeReturn
on_read (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstClockTime *duration = data;
  _Alignas(guint64) guint8 box[48];

  if (gst_buffer_extract (info->data, 0, box, sizeof box) < sizeof box ||
      memcmp (box + 4, "moov", 4) != 0 || memcmp (box + 12, "mvhd", 4) != 0)
    return GST_PAD_PROBE_OK;

  gsize time_size = box[16] == 1 ? 8 : 4;
  const guint8 *field = box + 20 + 2 * time_size + 4;
  guint32 rate = GST_READ_UINT32_BE (field - 4);
  guint64 ticks = time_size == 8 ? GST_READ_UINT64_BE (field) : GST_READ_UINT32_BE (field);
  if (rate > 0 && ticks > 0)
    *duration = gst_util_uint64_scale (ticks, GST_SECOND, rate);

  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_memset (info->data, field - box, 0, time_size);
  return GST_PAD_PROBE_OK;
}

void
mend_movie_header (GstPad *file, GstClockTime *duration)
{
  gst_pad_add_probe (
      file, GST_PAD_PROBE_TYPE_PULL | GST_PAD_PROBE_TYPE_BUFFER, on_read, duration, NULL);
}

static void
replace_range (GstCaps *caps, GstVideoColorRange from, GstVideoColorRange to)
{
  const gchar *old = gst_structure_get_string (gst_caps_get_structure (caps, 0), "colorimetry");
  GstVideoColorimetry colorimetry;

  if (!old || !gst_video_colorimetry_from_string (&colorimetry, old) || colorimetry.range != from ||
      colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_RGB)
    return;
  colorimetry.range = to;
  g_autofree gchar *new = gst_video_colorimetry_to_string (&colorimetry);
  if (new)
    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, new, NULL);
}

static void
forget_range (GstCaps *caps)
{
  replace_range (caps, GST_VIDEO_COLOR_RANGE_16_235, GST_VIDEO_COLOR_RANGE_UNKNOWN);
}

static void
complete_caps (GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  guint64 mask = 0;
  gint channels = 0;

  replace_range (caps, GST_VIDEO_COLOR_RANGE_UNKNOWN, GST_VIDEO_COLOR_RANGE_16_235);

  /* The audio encoders refuse channels that have no positions. */
  if (gst_structure_get (fields, "channel-mask", GST_TYPE_BITMASK, &mask, "channels", G_TYPE_INT,
          &channels, NULL) &&
      mask == 0) {
    gst_caps_set_simple (caps, "channel-mask", GST_TYPE_BITMASK,
        gst_audio_channel_get_fallback_mask (channels), NULL);
  }
}

static GstPadProbeReturn
edit_caps (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  void (*edit) (GstCaps * caps) = data;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS) {
    g_autoptr (GstEvent) event = info->data;
    GstCaps *caps;
    gst_event_parse_caps (event, &caps);
    g_autoptr (GstCaps) copy = gst_caps_copy (caps);
    edit (copy);
    info->data = gst_event_new_caps (copy);
  }
  return GST_PAD_PROBE_OK;
}

gboolean
mend_is_quicktime (GstPad *pad)
{
  return g_str_equal (G_OBJECT_TYPE_NAME (GST_PAD_PARENT (pad)), "GstQTDemux");
}

void
mend_demuxed (GstPad *pad)
{
  if (mend_is_quicktime (pad))
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, edit_caps, forget_range, NULL);
}

void
mend_get_video_info (GstPad *pad, GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_caps_make_writable (gst_pad_get_current_caps (pad));

  complete_caps (caps);
  gst_video_info_from_caps (info, caps);
}

typedef struct {
  gboolean is_video;
  GstClockTime last_time;
} Track;

static GstPadProbeReturn
complete_times (GstPad *pad, GstPadProbeInfo *info, gpointer data)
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
mend_decoded (GstPad *pad, gboolean is_video)
{
  Track *track = g_new (Track, 1);

  *track = (Track){ is_video, GST_CLOCK_TIME_NONE };
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, edit_caps, complete_caps, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      complete_times, track, g_free);
}

void
mend_timestampers (void)
{
  static const gchar *const names[] = { "h264timestamper", "h265timestamper" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (names[i]);
    if (factory)
      gst_plugin_feature_set_rank (GST_PLUGIN_FEATURE (factory), GST_RANK_NONE);
  }
}
