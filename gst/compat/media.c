#include "compat/media.h"

#include <gst/audio/audio.h>
#include <string.h>

/* For a lone frame of unknown rate. */
#define DEFAULT_STEP (GST_SECOND / 30)

static const struct {
  const gchar *code, *big, *little;
} wide_pcm[] = { { "in32", "S32BE", "S32LE" }, { "fl32", "F32BE", "F32LE" },
  { "fl64", "F64BE", "F64LE" } };

/* After the box that names the samples' format comes "enda", with a 1 for little-endian. */
static void
read_byte_orders (GstBuffer *moov, MovieHeader *header)
{
  static const gchar little[] = "\0\0\0\nenda\0\1";
  GstMapInfo map;

  gst_buffer_map (moov, &map, GST_MAP_READ);
  for (gsize at = 4; at + sizeof little <= map.size; at++) {
    for (gsize i = 0;
         i < G_N_ELEMENTS (wide_pcm) && memcmp (map.data + at, little, sizeof little - 1) == 0; i++)
      header->is_little_endian[i] |= memcmp (map.data + at - 4, wide_pcm[i].code, 4) == 0;
  }
  gst_buffer_unmap (moov, &map);
}

/* qtdemux reads the box "moov" in one piece. Its first child is the header, "mvhd": after the type
 * come the version (1 byte), flags (3), two dates, the ticks a second (4) and the ticks. */
static GstPadProbeReturn
on_read (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  MovieHeader *header = data;
  _Alignas(guint64) guint8 box[48];

  if (gst_buffer_extract (info->data, 0, box, sizeof box) < sizeof box ||
      memcmp (box + 4, "moov", 4) != 0 || memcmp (box + 12, "mvhd", 4) != 0)
    return GST_PAD_PROBE_OK;

  gsize time_size = box[16] == 1 ? 8 : 4;
  const guint8 *field = box + 20 + 2 * time_size + 4;
  guint32 rate = GST_READ_UINT32_BE (field - 4);
  guint64 ticks = time_size == 8 ? GST_READ_UINT64_BE (field) : GST_READ_UINT32_BE (field);
  if (rate > 0 && ticks > 0)
    header->duration = gst_util_uint64_scale (ticks, GST_SECOND, rate);
  read_byte_orders (info->data, header);

  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_memset (info->data, field - box, 0, time_size);
  return GST_PAD_PROBE_OK;
}

void
mend_movie_header (GstPad *file, MovieHeader *header)
{
  gst_pad_add_probe (
      file, GST_PAD_PROBE_TYPE_PULL | GST_PAD_PROBE_TYPE_BUFFER, on_read, header, NULL);
}

static gboolean
get_colorimetry (const GstCaps *caps, GstVideoColorimetry *colorimetry)
{
  const gchar *text = gst_structure_get_string (gst_caps_get_structure (caps, 0), "colorimetry");

  return text && gst_video_colorimetry_from_string (colorimetry, text) &&
      colorimetry->matrix != GST_VIDEO_COLOR_MATRIX_RGB;
}

static void
set_colorimetry (GstCaps *caps, const GstVideoColorimetry *colorimetry)
{
  g_autofree gchar *text = gst_video_colorimetry_to_string (colorimetry);

  if (text)
    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, text, NULL);
}

static void
correct_quicktime_caps (GstCaps *caps, gconstpointer data)
{
  const MovieHeader *header = data;
  GstVideoColorimetry colorimetry;

  if (get_colorimetry (caps, &colorimetry) && colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235) {
    colorimetry.range = GST_VIDEO_COLOR_RANGE_UNKNOWN;
    set_colorimetry (caps, &colorimetry);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (wide_pcm); i++) {
    if (header->is_little_endian[i] &&
        g_strcmp0 (gst_structure_get_string (gst_caps_get_structure (caps, 0), "format"),
            wide_pcm[i].big) == 0)
      gst_caps_set_simple (caps, "format", G_TYPE_STRING, wide_pcm[i].little, NULL);
  }
}

/* GStreamer replaces all of a colorimetry that names no matrix, its range too. */
static void
complete_colorimetry (GstCaps *caps)
{
  GstVideoColorimetry given;
  GstVideoInfo info;

  if (!get_colorimetry (caps, &given) || !gst_video_info_from_caps (&info, caps))
    return;
  if (given.range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    given.range = GST_VIDEO_COLOR_RANGE_16_235;
  if (given.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    given = (GstVideoColorimetry){ given.range, info.colorimetry.matrix, info.colorimetry.transfer,
      info.colorimetry.primaries };
  set_colorimetry (caps, &given);
}

static void
complete_caps (GstCaps *caps, gconstpointer unused)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  guint64 mask = 0;
  gint channels = 0;

  complete_colorimetry (caps);

  /* The audio encoders refuse channels that have no positions. */
  if (gst_structure_get (fields, "channel-mask", GST_TYPE_BITMASK, &mask, "channels", G_TYPE_INT,
          &channels, NULL) &&
      mask == 0) {
    gst_caps_set_simple (caps, "channel-mask", GST_TYPE_BITMASK,
        gst_audio_channel_get_fallback_mask (channels), NULL);
  }
}

typedef struct {
  void (*function) (GstCaps *caps, gconstpointer data);
  gconstpointer data;
} Edit;

static GstPadProbeReturn
edit_caps (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Edit *edit = data;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS) {
    g_autoptr (GstEvent) event = info->data;
    GstCaps *caps;
    gst_event_parse_caps (event, &caps);
    g_autoptr (GstCaps) copy = gst_caps_copy (caps);
    edit->function (copy, edit->data);
    info->data = gst_event_new_caps (copy);
  }
  return GST_PAD_PROBE_OK;
}

static void
add_edit (GstPad *pad, Edit edit)
{
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, edit_caps, g_memdup2 (&edit, sizeof edit), g_free);
}

gboolean
mend_is_quicktime (GstPad *pad)
{
  return g_str_equal (G_OBJECT_TYPE_NAME (GST_PAD_PARENT (pad)), "GstQTDemux");
}

void
mend_demuxed (GstPad *pad, const MovieHeader *header)
{
  if (mend_is_quicktime (pad))
    add_edit (pad, (Edit){ correct_quicktime_caps, header });
}

gboolean
mend_needs_parser (const GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  return gst_structure_has_name (fields, "audio/x-eac3") &&
      !gst_structure_has_field (fields, "framed");
}

typedef struct {
  gboolean is_avi, is_sparse, has_begun;
} Coded;

static GstPadProbeReturn
forget_pts (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Coded *coded = data;
  GstBuffer *packet = info->data = gst_buffer_make_writable (info->data);

  coded->is_sparse |= !GST_BUFFER_PTS_IS_VALID (packet);
  /* The first packet tells the decoder how the two times relate. */
  if (coded->has_begun && GST_BUFFER_DTS_IS_VALID (packet) &&
      (coded->is_avi ||
          (coded->is_sparse && GST_BUFFER_DURATION_IS_VALID (packet) &&
              packet->pts > packet->dts + packet->duration * 3 / 2)))
    packet->pts = GST_CLOCK_TIME_NONE;
  coded->has_begun = TRUE;
  return GST_PAD_PROBE_OK;
}

void
mend_coded_times (GstPad *pad, gboolean is_avi)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, forget_pts,
      g_memdup2 (&(Coded){ is_avi }, sizeof (Coded)), g_free);
}

void
mend_get_video_info (GstPad *pad, GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_caps_make_writable (gst_pad_get_current_caps (pad));

  complete_caps (caps, NULL);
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
  add_edit (pad, (Edit){ complete_caps });
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      complete_times, track, g_free);
}

static GstPadProbeReturn
remove_lead_in (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *packet = info->data = gst_buffer_make_writable (info->data);
  GstClockTime *delay = data;

  if (*delay == 0) {
    *delay = packet->duration;
    return GST_PAD_PROBE_DROP;
  }
  packet->dts = packet->pts -= MIN (*delay, packet->pts);
  return GST_PAD_PROBE_OK;
}

void
mend_aac_delay (GstPad *pad)
{
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, remove_lead_in, g_new0 (GstClockTime, 1), g_free);
}

void
mend_ranks (void)
{
  static const struct {
    const gchar *element;
    guint rank;
  } ranks[] = { { "avdec_vp9", GST_RANK_PRIMARY + 1 }, { "h264timestamper", GST_RANK_NONE },
    { "h265timestamper", GST_RANK_NONE } };

  for (gsize i = 0; i < G_N_ELEMENTS (ranks); i++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (ranks[i].element);
    if (factory)
      gst_plugin_feature_set_rank (GST_PLUGIN_FEATURE (factory), ranks[i].rank);
  }
}
