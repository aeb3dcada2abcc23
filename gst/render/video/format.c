#include "render/video/format.h"

#define ALPHA GST_VIDEO_COMP_A
#define FLAG_OPAQUE (1 << 16)

/* Where GStreamer does not give the components' offsets, or gives them wrong. */
static const struct {
  GstVideoFormat format;
  guint offsets[GST_VIDEO_MAX_COMPONENTS];
} known_offsets[] = {
  { GST_VIDEO_FORMAT_P010_10LE, { 0, 0, 1 } },
  { GST_VIDEO_FORMAT_Y412_LE, { 1, 0, 2, 3 } },
  { GST_VIDEO_FORMAT_Y410, { 1, 0, 2, 3 } },
  { GST_VIDEO_FORMAT_RGB10A2_LE, { 0, 1, 2, 3 } },
};

gboolean
glfx_format_read_caps (GstVideoInfo *info, const GstCaps *caps)
{
  if (!gst_video_info_from_caps (info, caps))
    return FALSE;

  const gchar *text = gst_structure_get_string (gst_caps_get_structure (caps, 0), "colorimetry");
  GstVideoColorimetry given;
  gboolean opaque = FALSE;

  /* GStreamer replaces a colorimetry that names no matrix by the default, which would lose its full
   * range. */
  if (text && gst_video_colorimetry_from_string (&given, text) &&
      given.range == GST_VIDEO_COLOR_RANGE_0_255)
    info->colorimetry.range = given.range;
  gst_structure_get_boolean (gst_caps_get_structure (caps, 0), "opaque", &opaque);
  if (opaque)
    GST_VIDEO_INFO_FLAG_SET (info, FLAG_OPAQUE);
  return TRUE;
}

gboolean
glfx_format_has_alpha (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_N_COMPONENTS (info) > ALPHA &&
      !GST_VIDEO_INFO_FLAG_IS_SET (info, FLAG_OPAQUE);
}

guint
glfx_format_count_components (const GstVideoInfo *info)
{
  return glfx_format_has_alpha (info) ? ALPHA + 1 : MIN (GST_VIDEO_INFO_N_COMPONENTS (info), ALPHA);
}

/* Three samples of 10 bits and one of 2 share four bytes. */
static gboolean
shares_bytes (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_COMP_DEPTH (info, ALPHA) == 2;
}

static guint
get_sample_bytes (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8 && !shares_bytes (info) ? 2 : 1;
}

GlfxComponent
glfx_format_get_component (const GstVideoInfo *info, guint component)
{
  const GstVideoFormatInfo *format = info->finfo;
  GlfxComponent result = {
    .plane = format->plane[component],
    .offset = format->poffset[component] / get_sample_bytes (info),
    .stride = format->pixel_stride[component] / get_sample_bytes (info),
    .block_width = 1U << format->w_sub[component],
    /* The buffer of a field has every other row. */
    .block_height =
        (GST_VIDEO_INFO_INTERLACE_MODE (info) == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2U : 1U)
        << format->h_sub[component],
  };

  for (gsize i = 0; i < G_N_ELEMENTS (known_offsets); i++) {
    if (known_offsets[i].format == format->format)
      result.offset = known_offsets[i].offsets[component];
  }
  return result;
}

guint
glfx_format_get_first_component (const GstVideoInfo *info, guint plane)
{
  guint component = 0;

  while (info->finfo->plane[component] != plane)
    component++;
  return component;
}

gboolean
glfx_format_is_same (const GstVideoInfo *a, const GstVideoInfo *b)
{
  return a->finfo == b->finfo && glfx_format_has_alpha (a) == glfx_format_has_alpha (b) &&
      a->colorimetry.range == b->colorimetry.range &&
      a->colorimetry.matrix == b->colorimetry.matrix;
}

gdouble
glfx_format_get_code_size (const GstVideoInfo *info, guint component)
{
  if (shares_bytes (info))
    return 1. / ((1U << GST_VIDEO_INFO_COMP_DEPTH (info, component)) - 1);
  return (1U << info->finfo->shift[0]) / (get_sample_bytes (info) == 2 ? 65535. : 255.);
}

/* A component's texture value is offset + scale x its ideal value. */
typedef struct {
  gdouble offsets[4];
  gdouble scales[4];
} Range;

static Range
get_range (const GstVideoInfo *info)
{
  gint offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];
  GstVideoColorRange range = info->colorimetry.range;
  Range result;

  if (range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    range =
        GST_VIDEO_INFO_IS_YUV (info) ? GST_VIDEO_COLOR_RANGE_16_235 : GST_VIDEO_COLOR_RANGE_0_255;
  gst_video_color_range_offsets (range, info->finfo, offsets, scales);

  for (guint i = 0; i < 4; i++) {
    result.offsets[i] = offsets[i] * glfx_format_get_code_size (info, i);
    result.scales[i] = scales[i] * glfx_format_get_code_size (info, i);
  }
  return result;
}

typedef struct {
  gdouble r, g, b;
} Luma;

static Luma
get_luma (const GstVideoInfo *info)
{
  Luma luma;

  if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &luma.r, &luma.b))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &luma.r, &luma.b);
  luma.g = 1 - luma.r - luma.b;
  return luma;
}

static const GlfxColourMap identity = {
  .gains = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } },
};

GlfxColourMap
glfx_format_get_decoding (const GstVideoInfo *info)
{
  const Luma k = get_luma (info);
  const GlfxColourMap from_ycbcr = { .gains = {
                                         { 1, 0, 2 * (1 - k.r), 0 },
                                         { 1, -2 * (1 - k.b) * k.b / k.g,
                                             -2 * (1 - k.r) * k.r / k.g, 0 },
                                         { 1, 2 * (1 - k.b), 0, 0 },
                                         { 0, 0, 0, 1 },
                                     } };
  const Range range = get_range (info);
  GlfxColourMap map = GST_VIDEO_INFO_IS_RGB (info) ? identity : from_ycbcr;

  for (guint out = 0; out < 4; out++) {
    for (guint in = 0; in < glfx_format_count_components (info); in++) {
      map.gains[out][in] /= range.scales[in];
      map.offsets[out] -= map.gains[out][in] * range.offsets[in];
    }
  }
  if (!glfx_format_has_alpha (info))
    map.offsets[ALPHA] = 1;
  return map;
}

GlfxColourMap
glfx_format_get_luma_decoding (const GstVideoInfo *info)
{
  const Range range = get_range (info);
  GlfxColourMap map = glfx_format_get_decoding (info);

  for (guint out = 0; out < ALPHA; out++) {
    map.gains[out][GST_VIDEO_COMP_U] = map.gains[out][GST_VIDEO_COMP_V] = 0;
    map.offsets[out] = -range.offsets[GST_VIDEO_COMP_Y] / range.scales[GST_VIDEO_COMP_Y];
  }
  return map;
}

GlfxColourMap
glfx_format_get_encoding (const GstVideoInfo *info)
{
  const Luma k = get_luma (info);
  const gdouble cb = 0.5 / (1 - k.b), cr = 0.5 / (1 - k.r);
  const GlfxColourMap to_ycbcr = { .gains = {
                                       { k.r, k.g, k.b, 0 },
                                       { -k.r * cb, -k.g * cb, 0.5, 0 },
                                       { 0.5, -k.g * cr, -k.b * cr, 0 },
                                       { 0, 0, 0, 1 },
                                   } };
  const Range range = get_range (info);
  GlfxColourMap map = GST_VIDEO_INFO_IS_RGB (info) ? identity : to_ycbcr;

  for (guint out = 0; out < glfx_format_count_components (info); out++) {
    for (guint in = 0; in < 4; in++)
      map.gains[out][in] *= range.scales[out];
    map.offsets[out] = range.offsets[out];
  }
  return map;
}

gboolean
glfx_format_can_pack (const GstVideoInfo *info)
{
  return !GST_VIDEO_INFO_IS_RGB (info) && GST_VIDEO_INFO_COMP_DEPTH (info, 0) == 8;
}
