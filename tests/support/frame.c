#include "frame.h"

#include <gst/check/gstcheck.h>
#include <math.h>

static GstCaps *
caps_for (const Picture *picture, const gchar *fields)
{
  g_autofree gchar *text = g_strdup_printf ("video/x-raw,format=RGBA,width=%d,height=%d,"
                                            "framerate=25/1,pixel-aspect-ratio=1/1,%s",
      picture->width, picture->height, fields);

  return gst_caps_from_string (text);
}

static GstVideoInfo
info_from_caps (const GstCaps *caps)
{
  GstVideoInfo info;

  g_assert_true (gst_video_info_from_caps (&info, caps));
  return info;
}

GstVideoInfo
frame_info (GstSample *frame)
{
  return info_from_caps (gst_sample_get_caps (frame));
}

/* Where the component that covers the pixel (x, y) is stored. */
static guint8 *
component_at (const GstVideoFrame *frame, guint c, gint x, gint y)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  /* GStreamer gives the offset of P010's V as 1, in samples rather than in bytes. */
  guint offset = format->depth[c] > 8 ? GST_ROUND_UP_2 (format->poffset[c]) : format->poffset[c];
  guint8 *plane = frame->data[format->plane[c]];

  return plane + offset + (y >> format->h_sub[c]) * GST_VIDEO_FRAME_COMP_STRIDE (frame, c) +
      (x >> format->w_sub[c]) * format->pixel_stride[c];
}

/* The mean of one channel over the pixels that share a component with (x, y). */
static gfloat
shared_code (const Picture *codes, const GstVideoFormatInfo *format, guint c, gint x, gint y)
{
  gint across = 1 << format->w_sub[c], down = 1 << format->h_sub[c];
  gint left = x - x % across, right = MIN (left + across, codes->width);
  gint top = y - y % down, bottom = MIN (top + down, codes->height);
  gfloat sum = 0;

  for (gint row = top; row < bottom; row++)
    for (gint column = left; column < right; column++)
      sum += (*picture_at (codes, column, row))[c];
  return sum * 255 / ((right - left) * (bottom - top));
}

GstSample *
frame_from_codes (const Picture *codes, const gchar *fields)
{
  g_autoptr (GstCaps) caps = caps_for (codes, fields);
  GstVideoInfo info = info_from_caps (caps);
  const GstVideoFormatInfo *format = info.finfo;
  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (g_malloc0 (info.size), info.size);
  GstVideoFrame frame;

  /* Without this meta, the glupload of 1.22 corrupts 4:2:0 of odd height. */
  gst_buffer_add_video_meta (buffer, 0, format->format, info.width, info.height);
  g_assert_true (gst_video_frame_map (&frame, &info, buffer, GST_MAP_WRITE));
  for (guint c = 0; c < format->n_components; c++) {
    FOR_EACH_PIXEL (codes, x, y) {
      glong nearest = lroundf (shared_code (codes, format, c, x, y));
      guint code = CLAMP (nearest, 0, (1 << format->depth[c]) - 1);

      if (format->depth[c] > 8)
        GST_WRITE_UINT16_LE (component_at (&frame, c, x, y), code << format->shift[c]);
      else
        *component_at (&frame, c, x, y) = code;
    }
  }
  gst_video_frame_unmap (&frame);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

Picture *
frame_codes (GstSample *frame)
{
  GstVideoInfo info = frame_info (frame);
  const GstVideoFormatInfo *format = info.finfo;
  Picture *codes = picture_new (info.width, info.height);
  GstVideoFrame planes;

  g_assert_true (gst_video_frame_map (&planes, &info, gst_sample_get_buffer (frame), GST_MAP_READ));
  for (guint c = 0; c < format->n_components; c++) {
    FOR_EACH_PIXEL (codes, x, y) {
      const guint8 *stored = component_at (&planes, c, x, y);
      guint code = format->depth[c] > 8 ? GST_READ_UINT16_LE (stored) >> format->shift[c] : *stored;

      (*picture_at (codes, x, y))[c] = code / 255.0f;
    }
  }
  gst_video_frame_unmap (&planes);
  return codes;
}

/* How a format's codes stand for colours: code / 255 = offset + scale x value. */
typedef struct {
  Pixel offset, scale;
  gdouble kr, kg, kb;
} Coding;

static Coding
coding_of (const GstVideoInfo *info)
{
  static const gdouble red_and_blue[][2] = {
    [GST_VIDEO_COLOR_MATRIX_BT601] = { 0.299, 0.114 },
    [GST_VIDEO_COLOR_MATRIX_BT709] = { 0.2126, 0.0722 },
    [GST_VIDEO_COLOR_MATRIX_BT2020] = { 0.2627, 0.0593 },
  };
  const gdouble *weights = red_and_blue[info->colorimetry.matrix];
  Coding coding = { .kr = weights[0], .kg = 1 - weights[0] - weights[1], .kb = weights[1] };
  gfloat step = 1 << (info->finfo->depth[0] - 8), peak = 256 * step - 1;
  gboolean is_yuv = GST_VIDEO_INFO_IS_YUV (info);
  gboolean is_limited = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;

  for (gint c = 0; c < N_CHANNELS; c++) {
    gboolean is_chroma = is_yuv && (c == 1 || c == 2), has_margins = is_limited && c != ALPHA;
    gboolean is_absent = c >= (gint) info->finfo->n_components;

    coding.offset[c] = (is_chroma ? 128 : has_margins && !is_absent ? 16 : 0) * step / 255;
    coding.scale[c] = (has_margins ? (is_chroma ? 224 : 219) * step : peak) / 255;
  }
  return coding;
}

static Pixel
rgb_to_ycbcr (const Coding *coding, Pixel rgb)
{
  gdouble luma = coding->kr * rgb[0] + coding->kg * rgb[1] + coding->kb * rgb[2];

  return (Pixel){ luma, (rgb[2] - luma) / (2 - 2 * coding->kb),
    (rgb[0] - luma) / (2 - 2 * coding->kr), rgb[ALPHA] };
}

static Pixel
ycbcr_to_rgb (const Coding *coding, Pixel ycbcr)
{
  gdouble red = ycbcr[0] + ycbcr[2] * (2 - 2 * coding->kr);
  gdouble blue = ycbcr[0] + ycbcr[1] * (2 - 2 * coding->kb);
  gdouble green = (ycbcr[0] - coding->kr * red - coding->kb * blue) / coding->kg;

  return (Pixel){ red, green, blue, ycbcr[ALPHA] };
}

GstSample *
frame_encode (const Picture *picture, const gchar *fields)
{
  g_autoptr (GstCaps) caps = caps_for (picture, fields);
  GstVideoInfo info = info_from_caps (caps);
  Coding coding = coding_of (&info);
  g_autoptr (Picture) codes = picture_copy (picture);

  FOR_EACH_PIXEL (codes, x, y) {
    Pixel *pixel = picture_at (codes, x, y);

    if (!GST_VIDEO_INFO_IS_RGB (&info))
      *pixel = rgb_to_ycbcr (&coding, *pixel);
    *pixel = coding.offset + coding.scale * *pixel;
  }
  return frame_from_codes (codes, fields);
}

Picture *
frame_decode (GstSample *frame)
{
  GstVideoInfo info = frame_info (frame);
  Coding coding = coding_of (&info);
  Picture *picture = frame_codes (frame);

  FOR_EACH_PIXEL (picture, x, y) {
    Pixel *pixel = picture_at (picture, x, y);

    *pixel = (*pixel - coding.offset) / coding.scale;
    if (!GST_VIDEO_INFO_IS_RGB (&info))
      *pixel = ycbcr_to_rgb (&coding, *pixel);
    if (!GST_VIDEO_INFO_HAS_ALPHA (&info))
      (*pixel)[ALPHA] = 1;
  }
  return picture;
}

GstSample *
frame_pad_rows (GstSample *frame, gint padding)
{
  const GstVideoInfo tight = frame_info (frame);
  GstVideoInfo wide = tight;
  GstVideoAlignment alignment = { .padding_right = padding };
  GstVideoFrame from, to;

  gst_video_info_align (&wide, &alignment);

  g_autoptr (GstBuffer) buffer = gst_buffer_new_allocate (NULL, wide.size, NULL);
  gst_buffer_memset (buffer, 0, 0x5a, wide.size);
  gst_buffer_add_video_meta_full (buffer, 0, wide.finfo->format, wide.width, wide.height,
      wide.finfo->n_planes, wide.offset, wide.stride);
  fail_unless (gst_video_frame_map (&from, &tight, gst_sample_get_buffer (frame), GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, &wide, buffer, GST_MAP_WRITE));
  gst_video_frame_copy (&to, &from);
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  return gst_sample_new (buffer, gst_sample_get_caps (frame), NULL, NULL);
}
