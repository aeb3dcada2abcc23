#include "vision/sampler.h"

GlfxSampler *
glfx_sampler_new (const GstVideoInfo *info, GstVideoRectangle part, gint width, gint height)
{
  GlfxSampler *sampler = g_new (GlfxSampler, 1);
  GstVideoInfo small;

  gst_video_info_set_format (&small, GST_VIDEO_FORMAT_BGRx, width, height);
  small.fps_n = info->fps_n;
  small.fps_d = info->fps_d;

  g_autoptr (GstBuffer) buffer = gst_buffer_new_and_alloc (small.size);
  if (!gst_video_frame_map (&sampler->pixels, &small, buffer, GST_MAP_READWRITE))
    g_assert_not_reached ();
  sampler->converter = gst_video_converter_new (info, &small,
      gst_structure_new ("options", GST_VIDEO_CONVERTER_OPT_SRC_X, G_TYPE_INT, part.x,
          GST_VIDEO_CONVERTER_OPT_SRC_Y, G_TYPE_INT, part.y, GST_VIDEO_CONVERTER_OPT_SRC_WIDTH,
          G_TYPE_INT, part.w, GST_VIDEO_CONVERTER_OPT_SRC_HEIGHT, G_TYPE_INT, part.h,
          GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD, GST_TYPE_VIDEO_RESAMPLER_METHOD,
          GST_VIDEO_RESAMPLER_METHOD_LINEAR, GST_VIDEO_CONVERTER_OPT_CHROMA_MODE,
          GST_TYPE_VIDEO_CHROMA_MODE, GST_VIDEO_CHROMA_MODE_NONE,
          GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD,
          GST_VIDEO_DITHER_NONE, NULL));
  return sampler;
}

void
glfx_sampler_free (GlfxSampler *sampler)
{
  gst_video_converter_free (sampler->converter);
  gst_video_frame_unmap (&sampler->pixels);
  g_free (sampler);
}

void
glfx_sampler_run (GlfxSampler *sampler, const GstVideoFrame *frame, const GlfxPlanes *to)
{
  const GstVideoInfo *info = &sampler->pixels.info;
  const guint8 *pixel = sampler->pixels.data[0];
  const gfloat scale = to->white / G_MAXUINT8;

  gst_video_converter_frame (sampler->converter, frame, &sampler->pixels);
  for (gint y = 0; y < info->height; y++) {
    for (gsize at = y * to->stride, end = at + info->width; at < end; at++, pixel += 4) {
      to->planes[0][at] = pixel[2] * scale;
      to->planes[1][at] = pixel[1] * scale;
      to->planes[2][at] = pixel[0] * scale;
    }
  }
}
