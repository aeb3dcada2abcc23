#include "input/decoder.h"

#include "frames.h"
#include "report.h"

#define MAX_DAMAGE_LINES 5

gboolean
decoder_start (Decoder *self, gint index, gint64 from, GError **error)
{
  const AVStream *stream = self->demuxer.file->streams[index];
  const enum AVCodecID id = stream->codecpar->codec_id;
  /* FFmpeg's own VP8 and VP9 decoders ignore WebM's transparency, and libvpx does not. */
  const AVCodec *codec = av_dict_get (stream->metadata, "alpha_mode", NULL, 0)
      ? avcodec_find_decoder_by_name (id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9")
      : NULL;

  if (!(codec = codec && codec->id == id ? codec : avcodec_find_decoder (id)))
    return fail (error, "FFmpeg has no decoder for it (%s)",
        id ? avcodec_get_name (id) : av_fourcc2str (stream->codecpar->codec_tag));
  demuxer_start (&self->demuxer, index, self->from = from);
  self->last_dts = G_MININT64;
  self->codec = avcodec_alloc_context3 (codec);
  avcodec_parameters_to_context (self->codec, stream->codecpar);
  self->codec->pkt_timebase = NANOSECONDS;
  self->codec->thread_count = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO ? 0 : 1;
  self->codec->max_pixels = MAX_MEGAPIXELS << 20;
  /* The decoder would otherwise leave cropped columns in, to keep rows aligned. */
  self->codec->flags |= AV_CODEC_FLAG_UNALIGNED;
  return succeeds (avcodec_open2 (self->codec, codec, NULL), error);
}

/* Reports the damage that has been noted, once @frame is past it. In video, damage lasts until the
 * next keyframe. @frame is NULL at the end of the track. */
static void
report_damage (Decoder *self, const AVFrame *frame)
{
  const gboolean is_video = self->codec->codec_type == AVMEDIA_TYPE_VIDEO;

  if (!self->is_damaged ||
      (frame &&
          (frame->pts <= self->damaged_until ||
              (is_video && frame->pict_type != AV_PICTURE_TYPE_I))))
    return;
  self->is_damaged = FALSE;
  if (self->n_frames == 0 || (frame && frame->pts <= self->from) ||
      ++self->n_damages > MAX_DAMAGE_LINES)
    return;

  g_autofree gchar *end =
      frame ? g_strdup_printf ("%.2f s", frame->pts / 1e9) : g_strdup ("the end");
  say ("'%s' is damaged: %s lost or spoilt between %.2f s and %s%s", self->demuxer.path,
      is_video ? "frames are" : "sound is", self->damaged_from / 1e9, end,
      self->n_damages == MAX_DAMAGE_LINES ? ", and perhaps later" : "");
}

static void
note_damage (Decoder *self, gboolean is_damaged)
{
  if (is_damaged || self->demuxer.is_damaged) {
    self->damaged_from = self->is_damaged ? self->damaged_from : self->time;
    self->damaged_until = MAX (self->time, self->latest_pts);
    self->is_damaged = TRUE;
  }
  self->demuxer.is_damaged = FALSE;
}

/* Notes the latest time, and any join of two parts by an MP4's edit list. A join shows as a
 * keyframe whose decoding time steps back. */
static void
note_packet (Decoder *self, const AVPacket *packet)
{
  if (packet->dts != AV_NOPTS_VALUE && packet->dts < self->last_dts &&
      packet->flags & AV_PKT_FLAG_KEY && demuxer_is_one_of (&self->demuxer, "mov"))
    self->join = self->latest_pts + 1;
  self->last_dts = packet->dts;
  if (!(packet->flags & AV_PKT_FLAG_DISCARD))
    self->latest_pts = MAX (self->latest_pts, MAX (packet->pts, packet->dts));
}

/* Gives @frame a time, a duration and a channel layout. Raw streams have no times, and other files
 * lack some. */
static void
fill_in_missing (Decoder *self, AVFrame *frame)
{
  const AVRational rate = av_guess_frame_rate (self->demuxer.file, self->demuxer.stream, frame);
  const gint64 given = frame->best_effort_timestamp, expected = self->time + self->duration;

  /* FFmpeg shows the later part of a join too late, by the delay of its B-frames. */
  if (self->join > 0 && given >= self->join) {
    self->delay = given - expected;
    self->join = 0;
  }
  self->time = frame->pts = given != AV_NOPTS_VALUE ? given - self->delay : expected;
  self->duration = frame->nb_samples > 0
      ? av_rescale (frame->nb_samples, GST_SECOND, frame->sample_rate)
      : FRAME_DURATION (frame) > 0 ? FRAME_DURATION (frame)
      : rate.num > 0               ? av_rescale (GST_SECOND, rate.den, rate.num)
                                   : GST_SECOND / 25;
  if (frame->nb_samples > 0 && frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default (&frame->ch_layout, frame->ch_layout.nb_channels);
  self->n_frames++;
}

AVFrame *
decoder_read_unfiltered (Decoder *self)
{
  g_autoptr (AVFrame) frame = av_frame_alloc ();
  gboolean is_draining = FALSE;

  for (int code; (code = avcodec_receive_frame (self->codec, frame)) < 0;) {
    /* A decoder that only fails, once it has all the packets, has ended too. */
    if (code == AVERROR_EOF || (is_draining && code == AVERROR (EAGAIN))) {
      report_damage (self, NULL);
      return NULL;
    }
    if (code == AVERROR (EAGAIN)) {
      g_autoptr (AVPacket) packet = demuxer_read (&self->demuxer);

      is_draining = !packet;
      if (packet)
        note_packet (self, packet);
      code = avcodec_send_packet (self->codec, packet);
    }
    note_damage (self, code < 0 && code != AVERROR_EOF);
    g_free (take_complaint ());
  }
  note_damage (self, frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT);
  fill_in_missing (self, frame);
  report_damage (self, frame);
  return g_steal_pointer (&frame);
}

AVFrame *
decoder_read (Decoder *self, GError **error)
{
  while (!self->filter.frames.head && !self->has_ended) {
    g_autoptr (AVFrame) frame = decoder_read_unfiltered (self);

    self->has_ended = !frame;
    if (frame && frame->width > 0)
      frame_guess_colours (frame);
    if (!filter_run (&self->filter, frame, error))
      return NULL;
  }
  return g_queue_pop_head (&self->filter.frames);
}

void
decoder_clear (Decoder *self)
{
  demuxer_clear (&self->demuxer);
  avcodec_free_context (&self->codec);
  filter_clear (&self->filter);
  *self = (Decoder){ 0 };
}
