#include "sidedata.h"

#include <libavutil/mastering_display_metadata.h>

static const struct {
  enum AVFrameSideDataType of_frame;
  enum AVPacketSideDataType of_track;
} types[] = {
  { AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL },
  { AV_FRAME_DATA_DISPLAYMATRIX, AV_PKT_DATA_DISPLAYMATRIX },
  { AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA },
  { AV_FRAME_DATA_SPHERICAL, AV_PKT_DATA_SPHERICAL },
  { AV_FRAME_DATA_STEREO3D, AV_PKT_DATA_STEREO3D },
};

static void
adopt (AVFrame *frame, const AVPacketSideData *sides, gint count)
{
  for (const AVPacketSideData *side = sides; count-- > 0; side++) {
    for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
      if (side->type == types[i].of_track && !av_frame_get_side_data (frame, types[i].of_frame))
        memcpy (av_frame_new_side_data (frame, types[i].of_frame, side->size)->data, side->data,
            side->size);
    }
  }
}

void
side_data_adopt (AVFrame *frame, const AVStream *stream)
{
  adopt (frame, STREAM_SIDE_DATA (stream));
}

void
side_data_pass_on (AVStream *stream, const AVFrame *frame)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    const AVFrameSideData *side = av_frame_get_side_data (frame, types[i].of_frame);

    if (side)
      STREAM_ADD_SIDE_DATA (
          stream, types[i].of_track, av_memdup (side->data, side->size), side->size);
  }
}

void
side_data_tell_x265 (AVCodecContext *codec, const AVFrame *frame)
{
  const AVFrameSideData *display =
      av_frame_get_side_data (frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  const AVFrameSideData *light = av_frame_get_side_data (frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
  const AVMasteringDisplayMetadata *d = display ? (gconstpointer) display->data : NULL;
  const AVContentLightMetadata *l = light ? (gconstpointer) light->data : NULL;
  g_autoptr (GString) text = g_string_new ("master-display=");
  AVDictionary *settings = NULL;

  if (!d || !d->has_primaries || !d->has_luminance ||
      av_opt_get_dict_val (codec, "x265-params", AV_OPT_SEARCH_CHILDREN, &settings) < 0)
    return;
  for (guint i = 0; i < 4; i++) {
    const AVRational *xy = i < 3 ? d->display_primaries[(i + 1) % 3] : d->white_point;

    g_string_append_printf (text, "%s(%.0f,%.0f)", (const gchar *[]){ "G", "B", "R", "WP" }[i],
        5e4 * av_q2d (xy[0]), 5e4 * av_q2d (xy[1]));
  }
  g_string_append_printf (text, "L(%.0f,%.0f):max-cll=%u,%u", 1e4 * av_q2d (d->max_luminance),
      1e4 * av_q2d (d->min_luminance), l ? l->MaxCLL : 0, l ? l->MaxFALL : 0);
  av_dict_parse_string (&settings, text->str, "=", ":", AV_DICT_DONT_OVERWRITE);
  av_opt_set_dict_val (codec, "x265-params", settings, AV_OPT_SEARCH_CHILDREN);
  av_dict_free (&settings);
}

AVFrameSideData *
side_data_copy (AVFrame *to, const AVFrame *from, enum AVFrameSideDataType type)
{
  const AVFrameSideData *side = av_frame_get_side_data (from, type);

  return side ? av_frame_new_side_data_from_buf (to, type, av_buffer_ref (side->buf)) : NULL;
}
