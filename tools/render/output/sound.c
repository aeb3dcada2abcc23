#include "output/sound.h"

#include "report.h"

/* Fills gaps with silence, so that the sound stays in step. */
#define FILL_GAPS "aresample=async=1:min_hard_comp=0.02"
#define USUAL_LAYOUTS ":cl=mono|stereo|3.0|5.0|5.1|7.1"

/* Returns the options of FFmpeg's filter aformat that list what @encoder takes. */
static const gchar *
describe_formats (const gchar *encoder)
{
  return g_str_equal (encoder, "aac")
      ? "f=fltp:r=8000|16000|22050|24000|32000|44100|48000|96000" USUAL_LAYOUTS
      : g_str_equal (encoder, "libopus")   ? "f=flt:r=48000" USUAL_LAYOUTS
      : g_str_equal (encoder, "pcm_s16le") ? "f=s16:r=48000:cl=stereo"
      : g_str_equal (encoder, "alac")      ? "f=s16p|s32p" USUAL_LAYOUTS
                                           : "f=s16|s32";
}

/* Vorbis keeps tags in its own header, so copying the track could leak a location or a cover
 * picture. */
static gboolean
has_tags_inside (const AVCodecParameters *track)
{
  g_autoptr (GRegex) tag =
      g_regex_new ("\\x00(?!encoder=)[\\w .-]{3,}=", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);

  return track->codec_id == AV_CODEC_ID_VORBIS && track->extradata &&
      g_regex_match_full (
          tag, (const gchar *) track->extradata, track->extradata_size, 0, 0, NULL, NULL);
}

static void
copy_packet (Sound *self)
{
  g_autoptr (AVPacket) packet = demuxer_read (&self->decoder.demuxer);
  AVCodecParameters *track = self->decoder.demuxer.stream->codecpar;

  if ((self->has_ended = !packet))
    return;

  const gint64 counted = av_get_audio_frame_duration2 (track, packet->size);
  packet->duration =
      counted > 0 ? counted : av_rescale_q (packet->duration, NANOSECONDS, self->time_base);
  /* This evens out the times that Matroska has rounded to milliseconds. */
  packet->dts = packet->pts = packet->pts == AV_NOPTS_VALUE
      ? self->next_pts
      : av_rescale_delta ((AVRational){ 1, 1000 },
            av_rescale (packet->pts - self->job->start, 1, GST_MSECOND), self->time_base,
            packet->duration, &self->next_pts, self->time_base);
  self->next_pts = packet->pts + packet->duration;
  if (packet->pts > self->last_pts && !(packet->flags & AV_PKT_FLAG_DISCARD)) {
    self->last_pts = packet->pts;
    g_queue_push_tail (&self->encoder.packets, g_steal_pointer (&packet));
  }
}

static void
mute (AVFrame *frame, const GArray *spans)
{
  const gint64 first = av_rescale (frame->pts, frame->sample_rate, GST_SECOND);

  for (guint i = 0; i < spans->len; i++) {
    const Span *span = &g_array_index (spans, Span, i);
    const gint64 from =
        MAX (av_rescale_rnd (span->from, frame->sample_rate, GST_SECOND, AV_ROUND_UP) - first, 0);
    const gint64 to =
        MIN (av_rescale_rnd (span->to, frame->sample_rate, GST_SECOND, AV_ROUND_UP) - first,
            frame->nb_samples);

    if (from < to && av_frame_make_writable (frame) >= 0)
      av_samples_set_silence (
          frame->extended_data, from, to - from, frame->ch_layout.nb_channels, frame->format);
  }
}

static gboolean
encode_frame (Sound *self, GError **error)
{
  g_autoptr (AVFrame) frame = decoder_read (&self->decoder, error);
  gchar layout[256];

  if ((self->has_ended = !frame))
    return !*error && encoder_write (&self->encoder, NULL, error);
  /* Should the sound change in mid-file, it is converted to what it was at first. */
  if (!avcodec_is_open (self->encoder.codec)) {
    g_autofree gchar *before = self->decoder.filter.description;

    av_channel_layout_describe (&frame->ch_layout, layout, sizeof layout);
    self->decoder.filter.description = g_strdup_printf ("%s,aformat=f=%s:r=%d:cl='%s'", before,
        av_get_sample_fmt_name (frame->format), frame->sample_rate, layout);
    self->time_base = (AVRational){ 1, frame->sample_rate };
  }
  mute (frame, self->job->mutes);
  frame->pts -= self->job->start;
  return encoder_write (&self->encoder, frame, error);
}

gboolean
sound_refill (Sound *self, GError **error)
{
  while (!self->encoder.packets.head && !self->has_ended) {
    if (!self->encoder.codec)
      copy_packet (self);
    else if (!encode_frame (self, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
start (Sound *self, const Format *format, gint index, GError **error)
{
  const Job *job = self->job;
  const AVCodecParameters *track = self->decoder.demuxer.file->streams[index]->codecpar;
  const gchar *name = avcodec_get_name (track->codec_id);
  const gboolean fits = av_match_name (name, format->copied_sound) && track->sample_rate > 0;
  /* Packets cannot be cut, but a lossless track loses nothing by being encoded again. */
  const gboolean stays =
      fits && (g_str_has_prefix (name, "pcm_") || av_match_name (name, "alac,flac"));
  const gboolean is_cut = job->start > 0 || job->end < MAX_TIME;

  if (fits && job->mutes->len == 0 && !(stays && is_cut) && !has_tags_inside (track)) {
    self->time_base = (AVRational){ 1, track->sample_rate };
    demuxer_start (&self->decoder.demuxer, index, job->start);
    return TRUE;
  }

  name = stays ? name : job->is_lossless ? format->lossless_sound_encoder : format->sound_encoder;
  self->encoder.filter.description = g_strdup ("anull");
  self->decoder.filter.description =
      g_strdup_printf (FILL_GAPS ",%s%s,atrim=start=%" PRId64 "us:end=%" PRId64 "us",
          stays ? "anull" : "aformat=", stays ? "" : describe_formats (name),
          job->start / GST_USECOND, MIN (job->end, MAX_TIME) / GST_USECOND);
  return decoder_start (&self->decoder, index, job->start, error) &&
      encoder_create (&self->encoder, name, FALSE, error);
}

Sound *
sound_new (const Job *job, const Format *format, gint index, GError **error)
{
  g_autoptr (Sound) self = g_new0 (Sound, 1);

  self->job = job;
  self->last_pts = -1;
  if (!demuxer_open (&self->decoder.demuxer, job->inputs->pdata[0], error) ||
      !start (self, format, index, error))
    return NULL;
  if (self->encoder.codec)
    self->encoder.codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  return sound_refill (self, error) ? g_steal_pointer (&self) : NULL;
}

void
sound_free (Sound *self)
{
  decoder_clear (&self->decoder);
  encoder_clear (&self->encoder);
  g_free (self);
}
