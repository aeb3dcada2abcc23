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
