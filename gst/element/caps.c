#include "element/caps.h"

#include "render/abilities.h"
#include "render/video/format.h"

#define CAPS_WITH(features)                                                                    \
  GST_VIDEO_CAPS_MAKE_WITH_FEATURES (GST_CAPS_FEATURE_MEMORY_GL_MEMORY features, GLFX_FORMATS) \
  ", texture-target = (string) 2D"

GstCaps *
glfx_caps_new_template (void)
{
  return gst_caps_from_string (
      CAPS_WITH ("") "; " CAPS_WITH (", " GST_CAPS_FEATURE_FORMAT_INTERLACED));
}

/* In YUY2 or UYVY of odd width, GStreamer's textures lack the last chroma sample of each row. Caps
 * could say "even widths" with a stepped range, but GStreamer aborts when it subtracts one of those
 * from a plain range. So these formats are on offer until the width is known to be odd. */
static gboolean
can_carry (const GValue *name, const GstStructure *structure, GstGLContext *context)
{
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (g_value_get_string (name)));
  gint width = 0;

  gst_structure_get_int (structure, "width", &width);
  return !(format->n_planes == 1 && format->w_sub[GST_VIDEO_COMP_U] > 0 && width % 2) &&
      (!context || glfx_abilities_can_carry (glfx_abilities_of (context), format->format));
}

/* Appends @structure with those of its formats that the effects can carry. */
static void
append_carried (GstCaps *caps, const GstStructure *structure, const GstCapsFeatures *features,
    GstGLContext *context)
{
  g_autoptr (GstCaps) all = glfx_caps_new_template ();
  g_autoptr (GstStructure) carried = gst_structure_copy (gst_caps_get_structure (all, 0));
  const GValue *formats = gst_structure_get_value (gst_caps_get_structure (all, 0), "format");
  GValue kept = G_VALUE_INIT;

  gst_value_list_init (&kept, 0);
  for (guint i = 0; i < gst_value_list_get_size (formats); i++) {
    if (can_carry (gst_value_list_get_value (formats, i), structure, context))
      gst_value_list_append_value (&kept, gst_value_list_get_value (formats, i));
  }
  gst_structure_take_value (carried, "format", &kept);

  GstStructure *both = gst_structure_intersect (structure, carried);
  const gboolean has_fields = !gst_caps_features_is_any (features) &&
      gst_caps_features_contains (features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  if (both)
    gst_caps_append_structure_full (
        caps, both, gst_caps_features_copy (gst_caps_get_features (all, has_fields)));
}

/* A source that is free to choose then picks what it would for a stock GL filter. Some elements
 * list formats that they cannot really handle, such as videocrop's ARGB64. */
static GstCaps *
put_rgba_first (GstCaps *caps)
{
  g_autoptr (GstCaps) rgba = gst_caps_from_string ("video/x-raw(ANY), format = RGBA");

  return gst_caps_make_writable (
      gst_caps_merge (gst_caps_intersect_full (caps, rgba, GST_CAPS_INTERSECT_FIRST), caps));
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
      append_carried (result, structure, gst_caps_get_features (caps, i), context);
    }
    if (!convert)
      result = put_rgba_first (result);
  }
  return result;
}
