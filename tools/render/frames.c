#include "frames.h"

#include "inputs/findings.h"
#include "report.h"

#define MAX_SD_HEIGHT 576

/* FFmpeg's names, each followed by GStreamer's. */
static const gchar *const formats[] = { "yuv420p", "I420", "yuv422p", "Y42B", "yuv444p", "Y444",
  "yuvj420p", "I420", "yuvj422p", "Y42B", "yuvj444p", "Y444", "nv12", "NV12", "yuva420p", "A420",
  "yuv420p10le", "I420_10LE", "yuv422p10le", "I422_10LE", "yuv444p10le", "Y444_10LE",
  "yuva444p10le", "A444_10LE", "yuv420p12le", "I420_12LE", "yuv422p12le", "I422_12LE",
  "yuv444p12le", "Y444_12LE", "p010le", "P010_10LE", "rgb0", "RGBx", "bgr0", "BGRx", "rgba", "RGBA",
  "bgra", "BGRA", "gbrp10le", "GBR_10LE", "gbrp12le", "GBR_12LE", "rgba64le", "RGBA64_LE", "gray",
  "GRAY8", "gray16le", "GRAY16_LE" };

static gboolean
is_rgb (enum AVPixelFormat format)
{
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get (format);

  return layout->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) ||
      g_str_has_prefix (layout->name, "xyz");
}

/* Y'CbCr stays Y'CbCr and RGB stays RGB, so that a frame's colour tags hold for both formats. */
static const gchar *const *
find_nearest (enum AVPixelFormat format)
{
  const gchar *const *best = NULL;

  for (const gchar *const *pair = formats; pair < formats + G_N_ELEMENTS (formats); pair += 2) {
    const enum AVPixelFormat other = av_get_pix_fmt (*pair);

    if (is_rgb (other) == is_rgb (format) &&
        (!best ||
            av_find_best_pix_fmt_of_2 (av_get_pix_fmt (*best), other, format, TRUE, NULL) == other))
      best = pair;
  }
  return best;
}

enum AVPixelFormat
frame_choose_format (enum AVPixelFormat format)
{
  return av_get_pix_fmt (*find_nearest (format));
}

gboolean
frame_is_rgb (const AVFrame *frame)
{
  return is_rgb (frame->format);
}

gboolean
frame_is_hdr (const AVFrame *frame)
{
  return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

gboolean
frame_is_wide (const AVFrame *frame)
{
  return frame_is_hdr (frame) || frame->color_primaries == AVCOL_PRI_BT2020 ||
      frame->color_primaries == AVCOL_PRI_SMPTE431 || frame->color_primaries == AVCOL_PRI_SMPTE432;
}

const AVFrameSideData *
frame_get_profile (const AVFrame *frame)
{
  const AVFrameSideData *profile = av_frame_get_side_data (frame, AV_FRAME_DATA_ICC_PROFILE);

  return profile && profile->size >= 20 && memcmp (profile->data + 16, "RGB ", 4) == 0 ? profile
                                                                                       : NULL;
}

void
frame_guess_colours (AVFrame *frame)
{
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get (frame->format);

  if (frame_is_rgb (frame))
    frame->colorspace = AVCOL_SPC_RGB;
  else if (frame->colorspace == AVCOL_SPC_UNSPECIFIED || frame->colorspace == AVCOL_SPC_RGB ||
      frame->colorspace == AVCOL_SPC_RESERVED)
    frame->colorspace = frame->height > MAX_SD_HEIGHT ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
  if (frame_is_rgb (frame) || g_str_has_prefix (format->name, "yuvj"))
    frame->color_range = AVCOL_RANGE_JPEG;
  else if (frame->color_range == AVCOL_RANGE_UNSPECIFIED)
    frame->color_range = format->nb_components < 3 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

const gchar *
frame_keep_range (const AVFrame *frame)
{
  return frame->color_range == AVCOL_RANGE_JPEG ? "in_range=pc:out_range=pc"
                                                : "in_range=tv:out_range=tv";
}

GstCaps *
frame_get_caps (const AVFrame *frame)
{
  const GstVideoColorimetry known = {
    frame->color_range == AVCOL_RANGE_JPEG ? GST_VIDEO_COLOR_RANGE_0_255
                                           : GST_VIDEO_COLOR_RANGE_16_235,
    gst_video_color_matrix_from_iso (frame->colorspace),
    gst_video_transfer_function_from_iso (frame->color_trc),
    gst_video_color_primaries_from_iso (frame->color_primaries),
  };
  g_autofree gchar *colorimetry = gst_video_colorimetry_to_string (&(GstVideoColorimetry){
      known.range, known.matrix ? known.matrix : GST_VIDEO_COLOR_MATRIX_BT709,
      known.transfer ? known.transfer : GST_VIDEO_TRANSFER_BT709,
      known.primaries ? known.primaries : GST_VIDEO_COLOR_PRIMARIES_BT709 });
  const gchar *site = frame->chroma_location == AVCHROMA_LOC_CENTER ? "jpeg"
      : frame->chroma_location == AVCHROMA_LOC_TOPLEFT              ? "cosited"
                                                                    : "mpeg2";

  return gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
      find_nearest (frame->format)[1], "colorimetry", G_TYPE_STRING, colorimetry,
      frame_is_rgb (frame) ? NULL : "chroma-site", G_TYPE_STRING, site, NULL);
}

GstSample *
frame_to_sample (const AVFrame *original, AVRational rate)
{
  g_autoptr (AVFrame) frame = av_frame_clone (original);
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();
  g_autoptr (GstCaps) caps = frame_get_caps (frame);
  gsize offsets[GST_VIDEO_MAX_PLANES];

  /* GStreamer has no rows that run upward in memory. A shared frame's copy runs downward. */
  if (frame->linesize[0] < 0)
    av_frame_make_writable (frame);
  for (gint plane = 0; plane < av_pix_fmt_count_planes (frame->format); plane++) {
    const AVBufferRef *whole = av_frame_get_plane_buffer (frame, plane);
    const gsize start = frame->data[plane] - whole->data;

    offsets[plane] = gst_buffer_get_size (buffer);
    gst_buffer_append_memory (buffer,
        gst_memory_new_wrapped (GST_MEMORY_FLAG_READONLY, whole->data, whole->size, start,
            whole->size - start, av_frame_clone (frame), frame_free));
  }
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      gst_video_format_from_string (find_nearest (frame->format)[1]), frame->width, frame->height,
      gst_buffer_n_memory (buffer), offsets, frame->linesize);

  const AVFrameSideData *profile = frame_get_profile (frame);
  if (profile && !frame_is_wide (frame))
    glfx_buffer_add_profile (buffer, profile->data, profile->size);
  buffer->pts = frame->pts;
  buffer->duration = FRAME_DURATION (frame);
  gst_caps_set_simple (caps, "width", G_TYPE_INT, frame->width, "height", G_TYPE_INT, frame->height,
      "framerate", GST_TYPE_FRACTION, rate.num, rate.den, "interlace-mode", G_TYPE_STRING,
      FRAME_IS_INTERLACED (frame) ? "interleaved" : "progressive", NULL);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

AVFrame *
frame_new_for (const GstVideoInfo *info)
{
  AVFrame *frame = av_frame_alloc ();

  for (gsize i = 0; i < G_N_ELEMENTS (formats) && frame->format < 0; i += 2) {
    if (g_str_equal (formats[i + 1], GST_VIDEO_INFO_NAME (info)))
      frame->format = av_get_pix_fmt (formats[i]);
  }
  frame->colorspace = gst_video_color_matrix_to_iso (info->colorimetry.matrix);
  frame->color_range =
      info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  return frame;
}

static void
unmap (void *mapped, uint8_t *data)
{
  gst_video_frame_unmap (mapped);
  g_free (mapped);
}

gboolean
frame_map_sample (AVFrame *frame, GstSample *sample, GError **error)
{
  GstVideoInfo info;
  GstVideoFrame mapped;

  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (&mapped, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return fail (error, "a frame could not be read back from GL");
  frame->width = info.width;
  frame->height = info.height;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (&info); plane++) {
    frame->data[plane] = mapped.data[plane];
    frame->linesize[plane] = mapped.info.stride[plane];
  }
  frame->buf[0] = av_buffer_create (mapped.data[0], mapped.map[0].size, unmap,
      g_memdup2 (&mapped, sizeof mapped), AV_BUFFER_FLAG_READONLY);
  return TRUE;
}
