#include "bin/negotiation.h"

#include "element/formatchoice.h"

static GstStaticCaps any_video = GST_STATIC_CAPS (GLFX_ANY_VIDEO_CAPS);

static GstCaps *
in_memory (const GstCaps *caps, gboolean gl)
{
  GstCaps *copy = gst_caps_copy (caps);

  gst_caps_set_features_simple (
      copy, gl ? gst_caps_features_new (GST_CAPS_FEATURE_MEMORY_GL_MEMORY, NULL) : NULL);
  return copy;
}

/* Traits are the caps features that say nothing of memory, and pass from the input to the output. A
 * set of them is a bit mask, in this order. */
static const gchar *const trait_names[] = { GST_CAPS_FEATURE_FORMAT_INTERLACED,
  GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION };

enum {
  TRAIT_FIELDS = 1 << 0,
  ALL_TRAITS = (1 << G_N_ELEMENTS (trait_names)) - 1,
};

static guint
get_traits (const GstCapsFeatures *features)
{
  guint traits = 0;

  for (guint i = 0; i < G_N_ELEMENTS (trait_names); i++)
    traits |= gst_caps_features_contains (features, trait_names[i]) << i;
  return traits;
}

static gboolean
omit_system_memory (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  gst_caps_features_remove (features, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
  return TRUE;
}

/* Takes @caps, and adds the features in @traits. Beside such a feature, some elements name
 * memory:SystemMemory and some do not. GStreamer tells the two apart, so the result has both
 * spellings. */
static GstCaps *
add_traits (GstCaps *caps, guint traits)
{
  if (traits == 0)
    return caps;

  caps = gst_caps_make_writable (caps);
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    for (guint trait = 0; trait < G_N_ELEMENTS (trait_names); trait++) {
      if (traits & 1 << trait)
        gst_caps_features_add (gst_caps_get_features (caps, i), trait_names[trait]);
    }
  }

  GstCaps *terse = gst_caps_copy (caps);
  gst_caps_map_in_place (terse, omit_system_memory, NULL);
  return gst_caps_merge (caps, terse);
}

/* Those of @caps that allow exactly these traits, each with only its memory left as a feature. */
static GstCaps *
select_traits (const GstCaps *caps, guint traits)
{
  if (gst_caps_is_any (caps))
    return gst_caps_new_any ();

  GstCaps *selected = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (caps, i);
    GstCapsFeatures *features = gst_caps_get_features (one, 0);

    if (!gst_caps_features_is_any (features) && get_traits (features) != traits)
      continue;
    for (guint trait = 0; trait < G_N_ELEMENTS (trait_names); trait++)
      gst_caps_features_remove (features, trait_names[trait]);
    gst_caps_append (selected, g_steal_pointer (&one));
  }
  return selected;
}

/* Removes all that says how the pixels are stored. */
static GstCaps *
without_storage (const GstCaps *caps)
{
  GstCaps *copy = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (copy); i++) {
    gst_structure_remove_fields (gst_caps_get_structure (copy, i), "format", "drm-format",
        "colorimetry", "chroma-site", "texture-target", NULL);
  }
  return copy;
}

gboolean
glfx_caps_are_gl (const GstCaps *caps)
{
  return gst_caps_features_contains (
      gst_caps_get_features (caps, 0), GST_CAPS_FEATURE_MEMORY_GL_MEMORY);
}

GstCaps *
glfx_caps_working (const GstCaps *video, const GstCaps *supported)
{
  g_autoptr (GstCaps) working = glfx_caps_choose_lossless (video, supported);
  const guint traits = get_traits (gst_caps_get_features (video, 0)) & TRAIT_FIELDS;

  return working ? add_traits (in_memory (working, TRUE), traits) : NULL;
}

static GstCaps *
nearest_in_memory (const GstCaps *input, const GstCaps *allowed, gboolean gl)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) picture = without_storage (input);
  g_autoptr (GstCaps) stored = in_memory (picture, gl);
  g_autoptr (GstCaps) possible = gst_caps_intersect (stored, template);
  g_autoptr (GstCaps) caps =
      gst_caps_intersect_full ((GstCaps *) allowed, possible, GST_CAPS_INTERSECT_FIRST);

  return glfx_caps_choose (input, caps);
}

GstCaps *
glfx_caps_nearest (const GstCaps *input, const GstCaps *allowed)
{
  gboolean gl = glfx_caps_are_gl (input);
  const guint traits = get_traits (gst_caps_get_features (input, 0));
  g_autoptr (GstCaps) fitting = select_traits (allowed, traits);
  GstCaps *caps = nearest_in_memory (input, fitting, gl);

  if (!caps)
    caps = nearest_in_memory (input, fitting, !gl);
  if (!caps || traits == 0)
    return caps;

  g_autoptr (GstCaps) spellings = add_traits (caps, traits);
  g_autoptr (GstCaps) taken = gst_caps_intersect (spellings, (GstCaps *) allowed);
  g_autoptr (GstCaps) same = gst_caps_intersect (taken, (GstCaps *) input);
  return gst_caps_fixate (gst_caps_copy (gst_caps_is_empty (same) ? taken : same));
}

static gboolean
is_8_bit (const GstVideoFormatInfo *format)
{
  return format->depth[0] <= 8;
}

static gboolean
is_8_bit_and_opaque (const GstVideoFormatInfo *format)
{
  return is_8_bit (format) && !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format);
}

static gboolean
is_yuv (const GstVideoFormatInfo *format)
{
  return GST_VIDEO_FORMAT_INFO_IS_YUV (format);
}

/* Caps in system and in GL memory, with those formats of @source that pass @is_wanted. */
static GstCaps *
select_formats (const GstCaps *source, gboolean (*is_wanted) (const GstVideoFormatInfo *))
{
  g_autoptr (GPtrArray) formats = glfx_caps_list_formats (source);
  g_auto (GValue) list = G_VALUE_INIT;
  GstCaps *caps = gst_caps_new_empty_simple ("video/x-raw");

  gst_value_list_init (&list, formats->len);
  for (guint i = 0; i < formats->len; i++) {
    const GstVideoFormatInfo *format = formats->pdata[i];
    GValue name = G_VALUE_INIT;

    if (!is_wanted (format))
      continue;
    g_value_set_static_string (g_value_init (&name, G_TYPE_STRING), format->name);
    gst_value_list_append_and_take_value (&list, &name);
  }
  gst_caps_set_value (caps, "format", &list);
  return gst_caps_merge (caps, in_memory (caps, TRUE));
}

static GstCaps *
merge_common (GstCaps *result, GstCaps *first, GstCaps *second)
{
  return gst_caps_merge (result, gst_caps_intersect_full (first, second, GST_CAPS_INTERSECT_FIRST));
}

static GstCaps *
widen (GstCaps *peer, const GstCaps *supported)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) eight_bit = select_formats (supported, is_8_bit);
  g_autoptr (GstCaps) cheap = merge_common (gst_caps_new_empty (), eight_bit, template);
  g_autoptr (GstCaps) same = merge_common (gst_caps_new_empty (), peer, template);
  g_autoptr (GstCaps) pictures =
      gst_caps_is_any (peer) ? without_storage (same) : without_storage (peer);
  g_autoptr (GstCaps) other =
      gst_caps_merge (in_memory (pictures, FALSE), in_memory (pictures, TRUE));
  GstCaps *result = gst_caps_new_empty ();

  if (!gst_caps_is_any (peer)) {
    result = merge_common (result, same, cheap);
    result = merge_common (result, same, template);
  }
  result = merge_common (result, cheap, other);
  return merge_common (result, template, other);
}

GstCaps *
glfx_caps_widen (GstCaps *peer, const GstCaps *supported)
{
  GstCaps *result = gst_caps_new_empty ();

  for (guint traits = 0; traits <= ALL_TRAITS; traits++) {
    g_autoptr (GstCaps) fitting = select_traits (peer, traits);

    if (!gst_caps_is_empty (fitting))
      gst_caps_append (result, add_traits (widen (fitting, supported), traits));
  }
  return result;
}

static gboolean
is_gl (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  return features && gst_caps_features_contains (features, GST_CAPS_FEATURE_MEMORY_GL_MEMORY);
}

GstCaps *
glfx_caps_only_gl (const GstCaps *caps)
{
  GstCaps *copy = gst_caps_copy (caps);

  gst_caps_filter_and_map_in_place (copy, is_gl, NULL);
  return copy;
}

GstCaps *
glfx_caps_for_layer (const GstCaps *supported)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) opaque = select_formats (supported, is_8_bit_and_opaque);
  GstCaps *result = merge_common (gst_caps_new_empty (), opaque, template);

  return gst_caps_merge (result, gst_caps_ref (template));
}

GstCaps *
glfx_caps_put_yuv_first (GstCaps *caps)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) yuv = select_formats (template, is_yuv);

  return gst_caps_merge (merge_common (gst_caps_new_empty (), caps, yuv), gst_caps_ref (caps));
}
