#include "input/display.h"

#include <libavutil/display.h>
#include <libavutil/intreadwrite.h>

#include "frames.h"
#include "inputs/exif.h"

/* The filters for EXIF's orientations, which go from 1 to 8. */
static const gchar *const turns[] = { "", "", ",hflip", ",hflip,vflip", ",vflip",
  ",transpose=cclock_flip", ",transpose=clock", ",transpose=clock_flip", ",transpose=cclock" };

/* Returns the filters that turn @frame upright, by its display matrix or else its EXIF orientation.
 * A display matrix takes (x, y) to (m0 x + m3 y, m1 x + m4 y). */
static gchar *
describe_turn (const AVFrame *frame, const gchar *path)
{
  const AVFrameSideData *side = av_frame_get_side_data (frame, AV_FRAME_DATA_DISPLAYMATRIX);
  const AVDictionaryEntry *tag = av_dict_get (frame->metadata, "Orientation", NULL, 0);

  if (!side) {
    const guint64 number =
        tag ? g_ascii_strtoull (tag->value, NULL, 10) : glfx_exif_read_orientation (path);

    return g_strdup (turns[number < G_N_ELEMENTS (turns) ? number : 0]);
  }

  const gint32 *m = (gconstpointer) side->data;
  const gdouble angle = -av_display_rotation_get (m);
  if (fabs (remainder (angle, 90)) > 1)
    return g_strdup_printf (",rotate=%ld*PI/180", lround (angle));
  if (fabs (remainder (angle, 180)) > 45)
    return g_strdup (turns[m[1] > 0 ? (m[3] > 0 ? 5 : 6) : (m[3] > 0 ? 8 : 7)]);
  return g_strdup (turns[m[4] < 0 ? (m[0] < 0 ? 3 : 4) : (m[0] < 0 ? 2 : 1)]);
}

/* FFmpeg reports a container's crop from version 7.1 on. */
static void
append_crop (GString *text, const AVStream *stream, gint *width, gint *height)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 0)
  const AVPacketSideData *side = stream
      ? av_packet_side_data_get (STREAM_SIDE_DATA (stream), AV_PKT_DATA_FRAME_CROPPING)
      : NULL;

  if (side) {
    const guint top = AV_RL32 (side->data), rows = top + AV_RL32 (side->data + 4);
    const guint left = AV_RL32 (side->data + 8), columns = left + AV_RL32 (side->data + 12);

    g_string_append_printf (text, "crop=iw-%u:ih-%u:%u:%u:exact=1,", columns, rows, left, top);
    *width -= columns;
    *height -= rows;
  }
#endif
}

gchar *
display_describe (const Input *input, gboolean keeps_fields)
{
  const AVFrame *first = input->first;
  GString *text = g_string_new (NULL);
  g_autofree gchar *turn = describe_turn (first, input->path);
  const AVRational aspect = first->sample_aspect_ratio;
  gint width = first->width, height = first->height;

  for (const gchar *channel = "rgb"; input->odd_gamma && *channel; channel++)
    g_string_append_printf (
        text, "lutrgb=%c=gammaval(45455/%" PRId64 ")+0.5,", *channel, input->odd_gamma);
  if (FRAME_IS_INTERLACED (first) && (*turn || !keeps_fields))
    g_string_append (text, "yadif=deint=interlaced,");
  append_crop (text, input->decoder.demuxer.stream, &width, &height);
  if (aspect.num > 0 && fabs (width * (av_q2d (aspect) - 1)) > 1)
    width = 2 * CLAMP (av_rescale (width, aspect.num, 2LL * aspect.den), 1, G_MAXINT16);
  g_string_append_printf (text, "scale=%d:%d:interl=-1:%s%s,format=%s", width, height,
      frame_keep_range (first), turn, av_get_pix_fmt_name (frame_choose_format (first->format)));
  return g_string_free (text, FALSE);
}
