#include "element/formatchoice.h"

#include "render/debug.h"
#include "render/video/format.h"

typedef enum {
  FAMILY_GRAY,
  FAMILY_YUV,
  FAMILY_RGB,
} Family;

static Family
family (const GstVideoFormatInfo *format)
{
  if (GST_VIDEO_FORMAT_INFO_IS_GRAY (format))
    return FAMILY_GRAY;
  return GST_VIDEO_FORMAT_INFO_IS_YUV (format) ? FAMILY_YUV : FAMILY_RGB;
}

static guint
alpha_depth (const GstVideoFormatInfo *format)
{
  return format->n_components == 4 ? format->depth[GST_VIDEO_COMP_A] : 0;
}

static guint
excess (guint value, guint limit)
{
  return value > limit ? value - limit : 0;
}

/* How many times the conversion halves the chroma's resolution, across and down. */
static guint
chroma_loss (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  return excess (to->w_sub[GST_VIDEO_COMP_U], from->w_sub[GST_VIDEO_COMP_U]) +
      excess (to->h_sub[GST_VIDEO_COMP_U], from->h_sub[GST_VIDEO_COMP_U]);
}

/* Orders conversions by what they lose, and then by what they waste. Each criterion is a digit in
 * base 32, so that it outweighs all later ones. */
static guint64
conversion_cost (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  gboolean has_colour = family (from) != FAMILY_GRAY;
  const guint worst_first[] = {
    has_colour && family (to) == FAMILY_GRAY,
    MIN (alpha_depth (from), 8) > alpha_depth (to),
    (family (from) == FAMILY_RGB) != (family (to) == FAMILY_RGB),
    excess (from->depth[0], to->depth[0]),
    has_colour ? chroma_loss (from, to) : 0,
    excess (to->depth[0], from->depth[0]),
    excess (alpha_depth (to), alpha_depth (from)),
    family (from) != family (to),
    chroma_loss (to, from),
    from != to,
  };
  guint64 cost = 0;

  for (guint i = 0; i < G_N_ELEMENTS (worst_first); i++)
    cost = cost * 32 + worst_first[i];
  return cost;
}

/* Appends the formats that a structure allows, as GstVideoFormatInfo. */
static void
collect_formats (const GstStructure *structure, GPtrArray *formats)
{
  const GValue *field = gst_structure_get_value (structure, "format");
  gboolean is_list = GST_VALUE_HOLDS_LIST (field);

  for (guint i = 0; i < (is_list ? gst_value_list_get_size (field) : 1); i++) {
    const gchar *name = g_value_get_string (is_list ? gst_value_list_get_value (field, i) : field);

    g_ptr_array_add (
        formats, (gpointer) gst_video_format_get_info (gst_video_format_from_string (name)));
  }
}

GPtrArray *
glfx_caps_list_formats (const GstCaps *caps)
{
  GPtrArray *formats = g_ptr_array_new ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    collect_formats (gst_caps_get_structure (caps, i), formats);
  return formats;
}

static const GstVideoFormatInfo *
nearest_format (const GstVideoFormatInfo *from, const GstCaps *candidates)
{
  g_autoptr (GPtrArray) formats = glfx_caps_list_formats (candidates);
  const GstVideoFormatInfo *best = NULL;

  for (guint i = 0; i < formats->len; i++) {
    if (!best || conversion_cost (from, formats->pdata[i]) < conversion_cost (from, best))
      best = formats->pdata[i];
  }
  GLFX_LOG ("caps", NULL, "of %u formats, %s loses least of %s", formats->len,
      best ? best->name : "none", from->name);
  return best;
}

/* The colorimetry that shows the picture of `from` in another format. */
static gchar *
colorimetry_as (const GstVideoInfo *from, const GstVideoFormatInfo *format)
{
  GstVideoColorimetry colorimetry = from->colorimetry;

  if (family (from->finfo) != family (format)) {
    GstVideoInfo usual;

    gst_video_info_set_format (&usual, format->format, from->width, from->height);
    colorimetry.matrix = usual.colorimetry.matrix;
    colorimetry.range = usual.colorimetry.range;
    if (family (format) == FAMILY_YUV && colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
      colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  }
  return gst_video_colorimetry_to_string (&colorimetry);
}

/* Narrows `*caps` to those in which a field has a value, unless there are none. */
static void
prefer (GstCaps **caps, const gchar *field, const gchar *value)
{
  if (!value)
    return;

  g_autoptr (GstCaps) wish = gst_caps_new_simple ("video/x-raw", field, G_TYPE_STRING, value, NULL);

  gst_caps_set_features_simple (wish, gst_caps_features_new_any ());

  g_autoptr (GstCaps) narrowed = gst_caps_intersect_full (*caps, wish, GST_CAPS_INTERSECT_FIRST);

  if (!gst_caps_is_empty (narrowed))
    gst_caps_replace (caps, narrowed);
}

GstCaps *
glfx_caps_choose (const GstCaps *input, GstCaps *candidates)
{
  const GstStructure *given = gst_caps_get_structure (input, 0);
  g_autoptr (GstCaps) caps = gst_caps_ref (candidates);
  GstVideoInfo info;

  if (gst_caps_is_empty (caps) || !glfx_format_read_caps (&info, input))
    return NULL;

  const GstVideoFormatInfo *format = nearest_format (info.finfo, caps);
  g_autofree gchar *colorimetry = colorimetry_as (&info, format);

  prefer (&caps, "format", format->name);
  if (gst_caps_features_contains (gst_caps_get_features (caps, 0), "memory:GLMemory"))
    prefer (&caps, "texture-target", "2D");
  /* Caps that leave the colorimetry to the default go on doing so, if they can. */
  if (format != info.finfo || gst_structure_has_field (given, "colorimetry") ||
      gst_structure_has_field (gst_caps_get_structure (caps, 0), "colorimetry"))
    prefer (&caps, "colorimetry", colorimetry);
  if (family (format) == FAMILY_YUV)
    prefer (&caps, "chroma-site", gst_structure_get_string (given, "chroma-site"));
  return gst_caps_fixate (g_steal_pointer (&caps));
}

GstCaps *
glfx_caps_choose_lossless (const GstCaps *input, const GstCaps *candidates)
{
  GstVideoInfo info;

  if (!glfx_format_read_caps (&info, input) || gst_caps_is_empty (candidates))
    return NULL;

  const GstVideoFormatInfo *format = nearest_format (info.finfo, candidates);
  GstCaps *working = gst_caps_copy (input);

  gst_caps_set_simple (working, "texture-target", G_TYPE_STRING, "2D", NULL);
  if (format == info.finfo)
    return working;

  /* Gray travels as luma, in its own range. */
  gboolean same_codes = (family (format) == FAMILY_RGB) == (family (info.finfo) == FAMILY_RGB);
  g_autofree gchar *colorimetry = colorimetry_as (&info, same_codes ? info.finfo : format);

  gst_caps_set_simple (working, "format", G_TYPE_STRING, format->name, NULL);
  if (colorimetry)
    gst_caps_set_simple (working, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  if (alpha_depth (format) && !alpha_depth (info.finfo) &&
      !GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info.finfo))
    gst_caps_set_simple (working, "opaque", G_TYPE_BOOLEAN, TRUE, NULL);
  return working;
}
