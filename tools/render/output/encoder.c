#include "output/encoder.h"

#include <libavutil/hwcontext.h>

#include "report.h"

#define BITRATE_PER_CHANNEL 96000
#define MAX_SOUND_BITRATE 512000

/* The default options of each encoder, which aim at constant quality, and those that --lossless
 * adds. */
static const struct {
  const gchar *name, *options, *lossless;
} defaults[] = {
  { "libx264", "crf=18 preset=fast", "crf=-1 qp=0" },
  { "libx264rgb", "crf=18 preset=fast", "crf=-1 qp=0" },
  { "libx265", "crf=20 preset=fast x265-params=log-level=none",
      "x265-params=log-level=none:lossless=1" },
  { "libvpx-vp9", "crf=20 b=0 cpu-used=4 row-mt=1", "crf=0 lossless=1" },
  { "libvpx", "auto-alt-ref=0" },
  { "libwebp", "quality=90", "lossless=1 quality=25" },
  { "libwebp_anim", "quality=90", "lossless=1 quality=25" },
  { "mjpeg", "flags=+qscale global_quality=1 qmin=1" },
  { "png", "pred=mixed", "" },
  { "tiff", "compression_algo=deflate", "" },
};

gboolean
encoder_create (Encoder *self, const gchar *name, gboolean is_lossless, GError **error)
{
  const AVCodec *codec = avcodec_find_encoder_by_name (name);

  if (!codec)
    return fail (error, "this FFmpeg has no encoder '%s': see ffmpeg -encoders", name);
  self->codec = avcodec_alloc_context3 (codec);
  self->codec->thread_count = 0;
  self->durations = g_hash_table_new (NULL, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (defaults); i++) {
    if (!g_str_equal (name, defaults[i].name))
      continue;
    av_set_options_string (self->codec, defaults[i].options, "=", " ");
    if (is_lossless && defaults[i].lossless)
      return succeeds (av_set_options_string (self->codec, defaults[i].lossless, "=", " "), error);
  }
  return !is_lossless || !(avcodec_descriptor_get (codec->id)->props & AV_CODEC_PROP_LOSSY) ||
      fail (error, "--lossless knows no such setting for the encoder %s", name);
}

gboolean
encoder_set (Encoder *self, const gchar *option, const gchar *value, GError **error)
{
  AVDictionary *list = NULL;
  /* A list such as x265-params is added to, as it may already hold what makes the video lossless.
   */
  int code = av_opt_get_dict_val (self->codec, option, AV_OPT_SEARCH_CHILDREN, &list);

  if (code < 0)
    code = av_opt_set (self->codec, option, value, AV_OPT_SEARCH_CHILDREN);
  else if ((code = av_dict_parse_string (&list, value, "=", ":", 0)) >= 0)
    code = av_opt_set_dict_val (self->codec, option, list, AV_OPT_SEARCH_CHILDREN);
  av_dict_free (&list);
  if (succeeds (code, error))
    return TRUE;
  g_prefix_error (
      error, "the encoder %s does not take %s=%s: ", self->codec->codec->name, option, value);
  return FALSE;
}

const enum AVPixelFormat *
encoder_list_formats (const AVCodec *codec)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 0)
  const void *formats = NULL;

  avcodec_get_supported_config (NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
  return formats;
#else
  return codec->pix_fmts;
#endif
}

/* Encoders such as VAAPI's take frames only in their device's memory. */
static int
open_device (AVCodecContext *codec)
{
  const AVCodecHWConfig *config = avcodec_get_hw_config (codec->codec, 0);
  const enum AVPixelFormat *formats = encoder_list_formats (codec->codec);
  AVBufferRef *device;

  if (!config || !formats || formats[0] != config->pix_fmt || formats[1] != AV_PIX_FMT_NONE)
    return 0;

  const int code = av_hwdevice_ctx_create (&device, config->device_type, NULL, NULL, 0);
  if (code < 0)
    return code;
  codec->hw_frames_ctx = av_hwframe_ctx_alloc (device);
  av_buffer_unref (&device);

  AVHWFramesContext *frames = (gpointer) codec->hw_frames_ctx->data;
  frames->sw_format = codec->pix_fmt;
  frames->format = codec->pix_fmt = config->pix_fmt;
  frames->width = codec->width;
  frames->height = codec->height;
  return av_hwframe_ctx_init (codec->hw_frames_ctx);
}

static gboolean
open_codec (Encoder *self, const AVFrame *frame, GError **error)
{
  AVCodecContext *codec = self->codec;
  /* A context that has failed to open no longer knows its codec. */
  const gchar *name = codec->codec->name;

  if (frame->nb_samples > 0) {
    codec->sample_fmt = frame->format;
    codec->sample_rate = frame->sample_rate;
    codec->time_base = (AVRational){ 1, frame->sample_rate };
    codec->bit_rate = MIN (frame->ch_layout.nb_channels * BITRATE_PER_CHANNEL, MAX_SOUND_BITRATE);
    av_channel_layout_copy (&codec->ch_layout, &frame->ch_layout);
  } else {
    codec->width = frame->width;
    codec->height = frame->height;
    codec->pix_fmt = frame->format;
    codec->sample_aspect_ratio = (AVRational){ 1, 1 };
    if (FRAME_IS_INTERLACED (frame)) {
      codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
      codec->field_order = FRAME_IS_TOP_FIRST (frame) ? AV_FIELD_TB : AV_FIELD_BT;
    }
  }
  if (!succeeds (open_device (codec), error) ||
      !succeeds (avcodec_open2 (codec, NULL, NULL), error)) {
    g_prefix_error (error, "the encoder %s does not start: ", name);
    return FALSE;
  }
  self->filter.frame_size = frame->nb_samples > 0 ? codec->frame_size : 0;
  return TRUE;
}

static int
send_frame (Encoder *self, AVFrame *frame)
{
  AVCodecContext *codec = self->codec;
  g_autoptr (AVFrame) uploaded = av_frame_alloc ();
  int code;

  frame->pts = MAX (av_rescale_q (frame->pts, NANOSECONDS, codec->time_base), self->next_pts);
  frame->quality = codec->global_quality;
  self->next_pts = frame->pts + MAX (frame->nb_samples, 1);
  FRAME_DURATION (frame) = frame->nb_samples > 0
      ? frame->nb_samples
      : MAX (av_rescale_q (FRAME_DURATION (frame), NANOSECONDS, codec->time_base), 1);
  /* Few video encoders give their packets a duration, and without one the last frame is lost. */
  if (frame->nb_samples == 0)
    g_hash_table_insert (
        self->durations, GSIZE_TO_POINTER (frame->pts), GSIZE_TO_POINTER (FRAME_DURATION (frame)));
  if (!codec->hw_frames_ctx)
    return avcodec_send_frame (codec, frame);
  if ((code = av_hwframe_get_buffer (codec->hw_frames_ctx, uploaded, 0)) < 0 ||
      (code = av_hwframe_transfer_data (uploaded, frame, 0)) < 0)
    return code;
  av_frame_copy_props (uploaded, frame);
  return avcodec_send_frame (codec, uploaded);
}

static gboolean
encode (Encoder *self, AVFrame *frame, GError **error)
{
  int code = frame ? send_frame (self, frame) : avcodec_send_frame (self->codec, NULL);

  while (code >= 0) {
    g_autoptr (AVPacket) packet = av_packet_alloc ();
    gpointer duration;

    if ((code = avcodec_receive_packet (self->codec, packet)) < 0)
      break;
    if (g_hash_table_steal_extended (
            self->durations, GSIZE_TO_POINTER (packet->pts), NULL, &duration))
      packet->duration = GPOINTER_TO_SIZE (duration);
    g_queue_push_tail (&self->packets, g_steal_pointer (&packet));
  }
  return code == AVERROR (EAGAIN) || code == AVERROR_EOF || succeeds (code, error);
}

gboolean
encoder_write (Encoder *self, AVFrame *frame, GError **error)
{
  /* Sound is cut into frames of the size that the open encoder asks for. */
  if ((frame && frame->nb_samples > 0 && !avcodec_is_open (self->codec) &&
          !open_codec (self, frame, error)) ||
      !filter_run (&self->filter, frame, error))
    return FALSE;
  while (self->filter.frames.head) {
    g_autoptr (AVFrame) next = g_queue_pop_head (&self->filter.frames);

    if ((!avcodec_is_open (self->codec) && !open_codec (self, next, error)) ||
        !encode (self, next, error))
      return FALSE;
  }
  return frame || !avcodec_is_open (self->codec) || encode (self, NULL, error);
}

void
encoder_clear (Encoder *self)
{
  avcodec_free_context (&self->codec);
  filter_clear (&self->filter);
  g_queue_clear_full (&self->packets, packet_free);
  g_clear_pointer (&self->durations, g_hash_table_unref);
}
