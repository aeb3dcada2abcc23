#include "input/input.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#include "frames.h"
#include "input/still.h"
#include "inputs/profile.h"
#include "report.h"
#include "sidedata.h"

#define ANIMATED "animated PNG and WebP are not supported: convert it to a video or a GIF"

static gboolean
is_named_as (const gchar *path, const gchar *kind)
{
  g_autofree gchar *type = g_content_type_guess (path, NULL, 0, NULL);

  return g_str_has_prefix (type, kind);
}

gboolean
input_seems_picture (const gchar *path)
{
  return is_named_as (path, "image/");
}

static gboolean
check_file (const gchar *path, gboolean takes_part, GError **error)
{
  GStatBuf status;

  if (g_access (path, R_OK) != 0 || g_stat (path, &status) != 0)
    return fail (error, "%s", g_strerror (errno));
  if (!S_ISREG (status.st_mode))
    return fail (error, "it is not a regular file");
  if (status.st_size == 0)
    return fail (error, "the file is empty");
  return takes_part || !demuxer_is_truncated (path) ||
      fail (error, "the file is truncated; with --end, what it still holds is rendered");
}

/* Whether FFmpeg should decode the file even if gdk-pixbuf can. gdk-pixbuf is preferred for HEIF
 * and AVIF, where FFmpeg may give only one tile, or lose the alpha or the rotation. But gdk-pixbuf
 * knows nothing of HDR. */
static gboolean
needs_ffmpeg (const AVStream *stream)
{
  return stream &&
      (av_match_name (avcodec_get_name (stream->codecpar->codec_id), "apng,gif,mjpeg,png,webp") ||
          stream->nb_frames > 1 || stream->codecpar->color_primaries == AVCOL_PRI_BT2020);
}

static gboolean
decode_first (Input *self, GError **error)
{
  Demuxer *demuxer = &self->decoder.demuxer;
  AVStream *stream = demuxer->stream;

  if (!stream)
    return fail (error, "there is no video in it");

  const enum AVCodecID codec = stream->codecpar->codec_id;
  const gchar *format = demuxer->file->iformat->name;
  self->is_picture = codec == AV_CODEC_ID_GIF
      ? stream->nb_frames == 1
      : (g_str_has_suffix (format, "_pipe") && !is_named_as (self->path, "video/")) ||
          g_str_equal (format, "image2") ||
          (stream->nb_frames == 1 && input_seems_picture (self->path));
  if (codec == AV_CODEC_ID_APNG)
    return fail (error, ANIMATED);
  if (self->is_picture && demuxer->file->nb_streams > 1)
    return fail (error, "it needs a loader for gdk-pixbuf: install heif-gdk-pixbuf");
  if (!still_check_size (stream->codecpar->width, stream->codecpar->height, error) ||
      !decoder_start (&self->decoder, stream->index, 0, error))
    return FALSE;

  /* A damaged picture has nothing after the damage that would be worth saving. */
  self->decoder.codec->err_recognition = self->is_picture ? AV_EF_EXPLODE : 0;
  if (!(self->first = decoder_read_unfiltered (&self->decoder)))
    return fail (error, "it is truncated or damaged%s",
        codec == AV_CODEC_ID_WEBP ? ", or else " ANIMATED : ": no frame can be decoded");
  side_data_adopt (self->first, stream);
  self->first->sample_aspect_ratio = self->is_picture
      ? (AVRational){ 1, 1 }
      : av_guess_sample_aspect_ratio (demuxer->file, stream, self->first);
  if (!self->is_picture) {
    const AVRational rate = av_guess_frame_rate (demuxer->file, stream, self->first);

    self->is_duration_sure = !(demuxer->file->iformat->flags & AVFMT_TS_DISCONT);
    self->rate = rate.num > 0 ? rate : self->rate;
    self->duration =
        demuxer->file->duration > 0 ? demuxer->file->duration * GST_USECOND : self->duration;
  }
  return TRUE;
}

static gboolean
read_first (Input *self, GError **error)
{
  g_autoptr (GError) refusal = NULL;

  self->is_picture = TRUE;
  if ((self->first = still_read_tiff (self->path, error)) || *error)
    return !*error;

  const gboolean is_open = demuxer_open (&self->decoder.demuxer, self->path, &refusal);
  if (!needs_ffmpeg (self->decoder.demuxer.stream) &&
      ((self->first = still_read_pixbuf (self->path, error)) || *error)) {
    decoder_clear (&self->decoder);
    return !*error;
  }
  return is_open
      ? decode_first (self, error)
      : fail (error, "%s%s", refusal->message,
            g_regex_match_simple ("\\.hei[cf]$", self->path, G_REGEX_CASELESS | G_REGEX_RAW, 0)
                ? "; HEIF needs heif-gdk-pixbuf"
                : "");
}

gboolean
input_open (Input *self, const gchar *path, gboolean takes_part, GError **error)
{
  *self = (Input){ path, .rate = { PICTURE_RATE, 1 }, .duration = G_MAXINT64 };
  if (!check_file (path, takes_part, error) || !read_first (self, error))
    return blame (error, "read", path);
  self->is_untagged = self->first->colorspace == AVCOL_SPC_UNSPECIFIED;
  self->first->pts = self->is_picture ? 0 : MAX (self->first->pts, 0);
  frame_guess_colours (self->first);
  return TRUE;
}

void
input_settle_gamma (Input *self, gboolean may_tag)
{
  static const gdouble named[] = { [AVCOL_TRC_BT709] = 1.961,
    [AVCOL_TRC_GAMMA22] = 2.2,
    [AVCOL_TRC_GAMMA28] = 2.8,
    [AVCOL_TRC_LINEAR] = 1 };
  AVFrame *first = self->first;
  const AVDictionaryEntry *mark = av_dict_get (first->metadata, "gamma", NULL, 0);
  const gint64 power = mark ? g_ascii_strtoll (mark->value, NULL, 10) : 0;

  if (power <= 0 || frame_is_wide (first) ||
      av_frame_get_side_data (first, AV_FRAME_DATA_ICC_PROFILE))
    return;
  first->color_trc = AVCOL_TRC_UNSPECIFIED;
  for (guint i = 0; i < G_N_ELEMENTS (named); i++) {
    if ((may_tag || i == AVCOL_TRC_GAMMA22) && fabs (named[i] * power / 1e5 - 1) < 0.01) {
      first->color_trc = may_tag ? i : first->color_trc;
      return;
    }
  }
  say ("converting '%s' from a gamma of %.2f to 2.2", self->path, 1e5 / power);
  self->odd_gamma = power;
}

static gchar *
encode_profile (const AVFrame *frame)
{
  const AVFrameSideData *profile =
      frame && !frame_is_wide (frame) ? frame_get_profile (frame) : NULL;

  return profile ? g_base64_encode (profile->data, profile->size) : NULL;
}

/* Replaces the picture by one in packed RGB, of 8 or 16 bits. */
static gboolean
unpack (Input *self, gint bits, GError **error)
{
  const gboolean has_alpha =
      av_pix_fmt_desc_get (self->first->format)->flags & AV_PIX_FMT_FLAG_ALPHA;
  const gchar *format = bits == 16 ? "rgba64" : has_alpha ? "rgba" : "rgb0";
  Filter filter = { g_strconcat (
      "scale=flags=accurate_rnd+full_chroma_int,format=", format, NULL) };
  AVFrame *rgb =
      filter_run (&filter, self->first, error) ? g_queue_pop_head (&filter.frames) : NULL;

  filter_clear (&filter);
  if (!rgb)
    return blame (error, "read", self->path);
  av_frame_free (&self->first);
  self->first = rgb;
  av_frame_make_writable (rgb);
  frame_guess_colours (rgb);
  return TRUE;
}

gboolean
input_convert_profile (Input *self, const AVFrame *model, GError **error)
{
  g_autofree gchar *from = encode_profile (self->first), *to = encode_profile (model);
  const gint bits = av_pix_fmt_desc_get (self->first->format)->comp[0].depth > 8 ? 16 : 8;

  if (g_strcmp0 (from, to) == 0 || frame_is_wide (self->first))
    return TRUE;
  if (self->is_picture && !unpack (self, bits, error))
    return FALSE;

  AVFrame *first = self->first;
  const gboolean is_converted = self->is_picture &&
      glfx_profile_convert (
          from, to, first->data[0], first->width, first->height, first->linesize[0], bits);
  if (from && !is_converted)
    say ("leaving out the colour profile of '%s'", self->path);
  av_frame_remove_side_data (first, AV_FRAME_DATA_ICC_PROFILE);
  return TRUE;
}

void
input_clear (Input *self)
{
  decoder_clear (&self->decoder);
  av_frame_free (&self->first);
}
