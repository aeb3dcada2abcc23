#include "output/video.h"

#include "frames.h"
#include "report.h"
#include "sidedata.h"

/* The finest time base that every encoder takes, in ticks a second. */
#define MAX_TICKS 60000
/* The frames of a GIF wait for their palette. After this many pixels the next palette begins. */
#define PIXELS_PER_PALETTE (64 << 20)
/* Browsers slow a GIF down that has over 50 frames a second. */
#define GIF_FILTERS                                                                                \
  "select='isnan(prev_selected_t)+gte(t-prev_selected_t,0.0195)',split[a][b];[a]palettegen[p];[b]" \
  "[p]paletteuse=diff_mode=rectangle"

/* Returns the encoder's pixel format that is nearest to @wanted. A hardware encoder that lists only
 * its device's format gets NV12 or P010, which all devices take. */
static enum AVPixelFormat
choose_format (const AVCodec *codec, enum AVPixelFormat wanted, int *loss)
{
  static const enum AVPixelFormat usual[] = { AV_PIX_FMT_NV12, AV_PIX_FMT_P010LE, AV_PIX_FMT_NONE };
  const enum AVPixelFormat *formats = encoder_list_formats (codec);
  const gboolean is_device =
      formats && av_pix_fmt_desc_get (*formats)->flags & AV_PIX_FMT_FLAG_HWACCEL;
  g_autoptr (GString) name = g_string_new (av_get_pix_fmt_name (wanted));

  /* The yuvj formats only mean full range, which is tagged separately for all codecs but JPEG. */
  if (codec->id != AV_CODEC_ID_MJPEG && g_string_replace (name, "yuvj", "yuv", 1))
    wanted = av_get_pix_fmt (name->str);
  return formats
      ? avcodec_find_best_pix_fmt_of_list (is_device ? usual : formats, wanted, TRUE, loss)
      : wanted;
}

static gboolean
create_lossless (Video *self, const gchar *names, enum AVPixelFormat pixels, GError **error)
{
  const int losses =
      FF_LOSS_RESOLUTION | FF_LOSS_DEPTH | FF_LOSS_COLORSPACE | FF_LOSS_ALPHA | FF_LOSS_CHROMA;
  g_auto (GStrv) list = g_strsplit (names, ",", -1);

  for (gchar **name = list; *name; name++) {
    const AVCodec *codec = avcodec_find_encoder_by_name (*name);
    int loss = 0;

    if (!codec || (choose_format (codec, pixels, &loss) >= 0 && !(loss & losses)))
      return encoder_create (&self->encoder, *name, TRUE, error);
  }
  return fail (error, "--lossless cannot keep these pixels in this format: try a .mkv or a .png");
}

static enum AVPixelFormat
want_pixels (const Job *job, const Format *format, const AVFrame *first, gboolean is_deep)
{
  const AVPixFmtDescriptor *stored = av_pix_fmt_desc_get (frame_choose_format (first->format));
  const gboolean stays_deep = job->is_lossless && stored->comp[0].depth > 8;

  if (format->picture_pixels || (job->is_lossless && job->keeps_alpha && frame_is_rgb (first)))
    return stays_deep ? AV_PIX_FMT_RGBA64LE
                      : av_get_pix_fmt (format->picture_pixels ? format->picture_pixels : "bgra");
  if (job->keeps_alpha)
    return g_str_equal (format->muxer, "webm") ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUVA444P10LE;
  return job->is_lossless ? av_pix_fmt_desc_get_id (stored)
      : is_deep           ? AV_PIX_FMT_YUV420P10LE
                          : AV_PIX_FMT_YUV420P;
}

static gboolean
set_options (Encoder *encoder, const Job *job, GError **error)
{
  /* The default quality would win over a rate or a quantiser. */
  if (job->bitrate || job->sets_rate)
    av_opt_set (encoder->codec, "crf", "-1", AV_OPT_SEARCH_CHILDREN);

  gboolean good = (!job->bitrate || encoder_set (encoder, "b", job->bitrate, error)) &&
      (!job->crf || encoder_set (encoder, "crf", job->crf, error));
  for (gchar **option = job->encoder_options; good && option && *option; option++) {
    g_auto (GStrv) pair = g_strsplit (*option, "=", 2);

    good = encoder_set (encoder, pair[0], pair[1], error);
  }
  return good;
}

/* Chooses and creates the encoder, and sets @pixels to the format that it is to get. */
static gboolean
create_encoder (
    Video *self, const Job *job, const Format *format, enum AVPixelFormat *pixels, GError **error)
{
  const AVFrame *first = self->input->first;
  const gboolean is_deep = av_pix_fmt_desc_get (first->format)->comp[0].depth > 8 &&
      (frame_is_wide (first) ? !job->needs.tonemaps : !self->input->is_picture);
  const gchar *name = job->encoder ? job->encoder
      : format->still_encoder && self->input->is_picture && job->end == MAX_TIME
      ? format->still_encoder
      : job->is_lossless                          ? format->lossless_encoders
      : job->keeps_alpha && format->alpha_encoder ? format->alpha_encoder
      : is_deep && format->deep_encoder           ? format->deep_encoder
                                                  : format->encoder;

  const enum AVPixelFormat carried = frame_choose_format (first->format);
  if (job->is_lossless && !format->picture_pixels && carried != first->format &&
      !frame_is_rgb (first))
    return fail (error, "--lossless cannot keep %s pixels, which the effects take as %s",
        av_get_pix_fmt_name (first->format), av_get_pix_fmt_name (carried));
  if (format->picture_pixels && (job->crf || job->bitrate))
    return fail (error, "--crf and --bitrate are for video; for a picture, see --encoder-option");
  *pixels = want_pixels (job, format, first, is_deep);
  if (!(job->is_lossless ? create_lossless (self, name, *pixels, error)
                         : encoder_create (&self->encoder, name, FALSE, error)))
    return FALSE;

  const AVCodecContext *codec = self->encoder.codec;
  if (codec->codec_type != AVMEDIA_TYPE_VIDEO)
    return fail (error, "%s is no encoder of video", name);
  if (!set_options (&self->encoder, job, error))
    return FALSE;
  if (codec->codec_id != AV_CODEC_ID_GIF)
    *pixels = choose_format (codec->codec, codec->pix_fmt >= 0 ? codec->pix_fmt : *pixels, NULL);
  return !job->keeps_alpha || av_pix_fmt_desc_get (*pixels)->flags & AV_PIX_FMT_FLAG_ALPHA ||
      fail (error, "the encoder %s cannot keep transparency", codec->codec->name);
}

static void
choose_colours (Video *self, const Job *job, const Format *format)
{
  const AVFrame *first = self->input->first;
  const enum AVCodecID id = self->encoder.codec->codec_id;
  const gboolean is_converted =
      frame_is_wide (first) && (job->needs.tonemaps || self->needs_tone_mapping);
  const gboolean is_new = !job->is_lossless && (frame_is_rgb (first) || self->input->is_picture);
  AVFrame *model = self->model;

  model->color_primaries = is_converted ? AVCOL_PRI_BT709 : first->color_primaries;
  model->color_trc = is_converted ? AVCOL_TRC_BT709 : first->color_trc;
  model->colorspace = frame_is_rgb (model)         ? AVCOL_SPC_RGB
      : id == AV_CODEC_ID_MJPEG                    ? AVCOL_SPC_BT470BG
      : !is_converted && !is_new                   ? first->colorspace
      : model->color_primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL
                                                   : AVCOL_SPC_BT709;
  model->color_range = frame_is_rgb (model) || id == AV_CODEC_ID_MJPEG ? AVCOL_RANGE_JPEG
      : job->is_lossless ||
          (!is_new && av_match_name (avcodec_get_name (id), "av1,ffv1,h264,hevc,vp9"))
      ? first->color_range
      : AVCOL_RANGE_MPEG;
  model->chroma_location = id == AV_CODEC_ID_MJPEG ? AVCHROMA_LOC_CENTER
      : is_new                                     ? AVCHROMA_LOC_LEFT
                                                   : first->chroma_location;
  self->may_stay_untagged = self->input->is_untagged && !is_converted && !is_new &&
      model->color_range == first->color_range;
  /* Viewers take an unmarked picture for sRGB, and show it as they show BT.709. */
  if (format->picture_pixels &&
      (is_converted || !self->input->is_picture || id != AV_CODEC_ID_PNG)) {
    model->color_primaries = AVCOL_PRI_UNSPECIFIED;
    model->color_trc = AVCOL_TRC_UNSPECIFIED;
  }
}

static void
choose_side_data (Video *self, const Job *job, const Format *format, const AVFrameSideData *profile)
{
  const AVFrame *first = self->input->first;

  if (frame_is_hdr (self->model)) {
    side_data_copy (self->model, first, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    side_data_copy (self->model, first, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    side_data_tell_x265 (self->encoder.codec, self->model);
  }
  if (!job->needs.scales && !format->picture_pixels) {
    side_data_copy (self->model, first, AV_FRAME_DATA_SPHERICAL);
    side_data_copy (self->model, first, AV_FRAME_DATA_STEREO3D);
  } else if (av_frame_get_side_data (first, AV_FRAME_DATA_SPHERICAL)) {
    say ("leaving out the mark that '%s' is a 360-degree video", self->input->path);
  }
  if (profile && format_is_still (format)) {
    av_dict_set (&side_data_copy (self->model, first, AV_FRAME_DATA_ICC_PROFILE)->metadata, "name",
        "ICC", 0);
  } else if (profile && (format->picture_pixels || self->input->is_picture)) {
    say ("leaving out the colour profile of '%s'", self->input->path);
  }
}

gboolean
video_open (Video *self, const Job *job, const Format *format, const Input *input, GError **error)
{
  const AVFrameSideData *profile = frame_get_profile (input->first);
  enum AVPixelFormat pixels = AV_PIX_FMT_NONE;

  *self = (Video){ .model = av_frame_alloc (), .input = input, .span = { job->start, job->end } };
  if (!create_encoder (self, job, format, &pixels, error))
    return FALSE;

  AVCodecContext *codec = self->encoder.codec;
  const gboolean is_x264 = g_str_equal (codec->codec->name, "libx264");
  self->model->format = frame_choose_format (pixels);
  self->keeps_fields = !job->needs.scales && !format->picture_pixels &&
      (is_x264 || codec->codec_id == AV_CODEC_ID_FFV1);
  self->keeps_captions = is_x264 && !job->needs.hides;
  self->has_met_captions = format_is_still (format);
  self->needs_tone_mapping = format->picture_pixels && frame_is_wide (input->first) && !profile;
  choose_colours (self, job, format);
  choose_side_data (self, job, format, profile);

  /* A whole number of ticks for each frame keeps an even rate even. */
  av_reduce (
      &codec->framerate.num, &codec->framerate.den, input->rate.num, input->rate.den, MAX_TICKS);
  codec->time_base = av_match_name (codec->codec->name, "mpeg1video,mpeg2video")
      ? av_inv_q (codec->framerate)
      : (AVRational){ 1, MAX_TICKS - MAX_TICKS % MAX (codec->framerate.num, 1) };

  /* Most encoders cannot halve the chroma of an odd last column or row. */
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get (pixels);
  const gboolean crops = self->crops = !format->picture_pixels && !job->is_lossless;
  self->encoder.filter.description = codec->codec_id == AV_CODEC_ID_GIF
      ? g_strdup (GIF_FILTERS)
      : g_strdup_printf ("crop=iw-mod(iw\\,%d):ih-mod(ih\\,%d):0:0:exact=1,scale=%s,format=%s",
            1 << crops * layout->log2_chroma_w, 1 << crops * layout->log2_chroma_h,
            frame_keep_range (self->model), layout->name);
  return TRUE;
}

/* Players guess untagged colours from the size, so those stay untagged only at the same size. */
static void
tag_colours (Video *self, const AVFrame *frame)
{
  AVCodecContext *codec = self->encoder.codec;
  const AVFrame *first = self->input->first;
  const gboolean is_same = frame->width == first->width && frame->height == first->height;
  const gboolean is_new =
      frame->colorspace != first->colorspace || frame->color_range != first->color_range;

  codec->color_range = frame->color_range;
  codec->chroma_sample_location = frame->chroma_location;
  codec->colorspace =
      self->may_stay_untagged && is_same ? AVCOL_SPC_UNSPECIFIED : frame->colorspace;
  codec->color_primaries = is_new && frame->color_primaries == AVCOL_PRI_UNSPECIFIED
      ? AVCOL_PRI_BT709
      : frame->color_primaries;
  codec->color_trc =
      is_new && frame->color_trc == AVCOL_TRC_UNSPECIFIED ? AVCOL_TRC_BT709 : frame->color_trc;
}

gboolean
video_write (Video *self, GstSample *sample, const AVFrame *fed, GError **error)
{
  g_autoptr (AVFrame) frame = av_frame_alloc ();

  av_frame_copy_props (frame, self->model);
  frame->format = self->model->format;
  if (!frame_map_sample (frame, sample, error))
    return FALSE;
  if (MIN (frame->width, frame->height) < 2 && self->crops)
    return fail (error, "%dx%d is too small for a video", frame->width, frame->height);
  frame->pts = MAX (fed->pts - self->span.from, 0);
  /* A frame that a screen holds for long ends with the span, and any other keeps its length. */
  FRAME_DURATION (frame) =
      MIN (fed->pts + FRAME_DURATION (fed), MAX (self->span.to, fed->pts + GST_SECOND / 10)) -
      self->span.from - frame->pts;
  self->last_duration = FRAME_DURATION (frame);
  FRAME_COPY_FIELDS (frame, fed);
  if (self->keeps_captions) {
    side_data_copy (frame, fed, AV_FRAME_DATA_A53_CC);
  } else if (!self->has_met_captions && av_frame_get_side_data (fed, AV_FRAME_DATA_A53_CC)) {
    say ("leaving out the captions of '%s'", self->input->path);
    self->has_met_captions = TRUE;
  }
  if (!avcodec_is_open (self->encoder.codec))
    tag_colours (self, frame);
  if (self->encoder.codec->codec_id == AV_CODEC_ID_GIF &&
      (self->n_unpaletted_pixels += (gsize) frame->width * frame->height) > PIXELS_PER_PALETTE) {
    self->n_unpaletted_pixels = 0;
    if (!filter_run (&self->encoder.filter, NULL, error))
      return FALSE;
  }
  return encoder_write (&self->encoder, frame, error);
}

void
video_clear (Video *self)
{
  encoder_clear (&self->encoder);
  av_frame_free (&self->model);
}
