#include "effect/caps.h"

#include "render/abilities.h"
#include "render/format.h"

#define CAPS_WITH(features)                                                                    \
  GST_VIDEO_CAPS_MAKE_WITH_FEATURES (GST_CAPS_FEATURE_MEMORY_GL_MEMORY features, GLFX_FORMATS) \
  ", texture-target = (string) 2D"

GstCaps *
glfx_caps_new_template (void)
{
  return gst_caps_from_string (
      CAPS_WITH ("") "; " CAPS_WITH (", " GST_CAPS_FEATURE_FORMAT_INTERLACED));
}

static const GstVideoFormatInfo *
get_format (const GValue *name)
{
  return gst_video_format_get_info (gst_video_format_from_string (g_value_get_string (name)));
}

/* Appends @structure with those of its formats that have @interleaved chroma, or that do not. */
static void
append_carried (GstCaps *caps, const GstStructure *structure, const GstCapsFeatures *features,
    gboolean interleaved, GstGLContext *context)
{
  g_autoptr (GstCaps) all = glfx_caps_new_template ();
  g_autoptr (GstStructure) carried = gst_structure_copy (gst_caps_get_structure (all, 0));
  const GValue *formats = gst_structure_get_value (gst_caps_get_structure (all, 0), "format");
  GValue kept = G_VALUE_INIT;

  gst_value_list_init (&kept, 0);
  for (guint i = 0; i < gst_value_list_get_size (formats); i++) {
    const GValue *name = gst_value_list_get_value (formats, i);
    const GstVideoFormatInfo *format = get_format (name);

    if ((format->n_planes == 1 && format->w_sub[1] > 0) == interleaved &&
        (!context || glfx_abilities_can_carry (glfx_abilities_of (context), format->format)))
      gst_value_list_append_value (&kept, name);
  }
  gst_structure_take_value (carried, "format", &kept);

  /* At an odd width, GStreamer's textures lack the last chroma sample of each row. */
  if (interleaved) {
    g_auto (GValue) even = G_VALUE_INIT;

    gst_value_set_int_range_step (g_value_init (&even, GST_TYPE_INT_RANGE), 2, G_MAXINT - 1, 2);
    gst_structure_set_value (carried, "width", &even);
  }

  GstStructure *both = gst_structure_intersect (structure, carried);
  const gboolean has_fields = !gst_caps_features_is_any (features) &&
      gst_caps_features_contains (features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  if (both)
    gst_caps_append_structure_full (
        caps, both, gst_caps_features_copy (gst_caps_get_features (all, has_fields)));
}

GstCaps *
glfx_caps_transform (const GstCaps *caps, GstGLContext *context)
{
  GstCaps *result = gst_caps_new_empty ();

  for (gboolean convert = FALSE; convert <= TRUE; convert++) {
    for (guint i = 0; i < gst_caps_get_size (caps); i++) {
      g_autoptr (GstStructure) structure = gst_structure_copy (gst_caps_get_structure (caps, i));

      if (convert)
        gst_structure_remove_fields (
            structure, "format", "colorimetry", "chroma-site", "opaque", NULL);
      append_carried (result, structure, gst_caps_get_features (caps, i), FALSE, context);
      append_carried (result, structure, gst_caps_get_features (caps, i), TRUE, context);
    }
  }
  return result;
}

/* Higher for a format that drops more of what @from holds, or is just more unlike it. */
static guint
rate_loss (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  const guint changed = from->flags ^ to->flags;

  return 64 * (GST_VIDEO_FORMAT_INFO_IS_GRAY (to) && !GST_VIDEO_FORMAT_INFO_IS_GRAY (from)) +
      32 * (GST_VIDEO_FORMAT_INFO_HAS_ALPHA (from) && !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (to)) +
      16 * (to->depth[0] < from->depth[0]) +
      8 * ((to->w_sub[1] > from->w_sub[1]) + (to->h_sub[1] > from->h_sub[1])) +
      2 * ((changed & GST_VIDEO_FORMAT_FLAG_YUV) != 0) + (to->depth[0] > from->depth[0]) +
      ((changed & GST_VIDEO_FORMAT_FLAG_ALPHA) != 0) + (to->w_sub[1] < from->w_sub[1]) +
      (to->h_sub[1] < from->h_sub[1]) + (to != from);
}

/* Returns the index in @choices, which hold no lists. */
static guint
choose_format (const GstVideoInfo *from, const GstCaps *choices)
{
  guint best = 0, least_loss = G_MAXUINT;

  for (guint i = 0; i < gst_caps_get_size (choices); i++) {
    const GstStructure *choice = gst_caps_get_structure (choices, i);
    const gchar *colorimetry = gst_structure_get_string (choice, "colorimetry");
    const guint loss =
        2 * rate_loss (from->finfo, get_format (gst_structure_get_value (choice, "format"))) +
        (colorimetry && !gst_video_colorimetry_matches (&from->colorimetry, colorimetry));

    if (loss < least_loss) {
      least_loss = loss;
      best = i;
    }
  }
  return best;
}

/* Only the matrix and the range are ever converted, so the rest carries over. */
static void
choose_colorimetry (const GstVideoInfo *from, GstStructure *to)
{
  const GstVideoFormatInfo *format = get_format (gst_structure_get_value (to, "format"));
  GstVideoColorimetry colorimetry = from->colorimetry;

  if (GST_VIDEO_FORMAT_INFO_IS_YUV (format) != GST_VIDEO_INFO_IS_YUV (from) ||
      GST_VIDEO_FORMAT_INFO_IS_RGB (format) != GST_VIDEO_INFO_IS_RGB (from)) {
    GstVideoInfo usual;

    gst_video_info_set_format (&usual, format->format, from->width, from->height);
    colorimetry.matrix = usual.colorimetry.matrix;
    colorimetry.range = usual.colorimetry.range;
  }

  g_autofree gchar *name = gst_video_colorimetry_to_string (&colorimetry);
  if (name && !gst_structure_has_field (to, "colorimetry"))
    gst_structure_set (to, "colorimetry", G_TYPE_STRING, name, NULL);
}

GstCaps *
glfx_caps_fixate (GstCaps *caps, GstCaps *choices)
{
  g_autoptr (GstCaps) each = gst_caps_normalize (choices);
  GstVideoInfo info;

  if (gst_caps_is_empty (each) || !gst_video_info_from_caps (&info, caps))
    return gst_caps_fixate (g_steal_pointer (&each));

  /* Caps that name no colorimetry still imply one, so only the very same are sure to be right. */
  if (gst_caps_is_subset (caps, each))
    return gst_caps_ref (caps);

  GstCaps *best = gst_caps_copy_nth (each, choose_format (&info, each));
  choose_colorimetry (&info, gst_caps_get_structure (best, 0));
  return gst_caps_fixate (best);
}
