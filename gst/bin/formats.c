#include "bin/formats.h"

static GstStaticCaps any_video = GST_STATIC_CAPS (GLFX_ANY_VIDEO_CAPS);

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

/* How often chroma is halved on the way, across or down. */
static guint
chroma_loss (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  return excess (to->w_sub[GST_VIDEO_COMP_U], from->w_sub[GST_VIDEO_COMP_U]) +
      excess (to->h_sub[GST_VIDEO_COMP_U], from->h_sub[GST_VIDEO_COMP_U]);
}

/* Orders conversions by what they lose, and then by what they waste. */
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

static GPtrArray *
list_formats (const GstCaps *caps)
{
  GPtrArray *formats = g_ptr_array_new ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    collect_formats (gst_caps_get_structure (caps, i), formats);
  return formats;
}

static const GstVideoFormatInfo *
nearest_format (const GstVideoFormatInfo *from, const GstCaps *candidates)
{
  g_autoptr (GPtrArray) formats = list_formats (candidates);
  const GstVideoFormatInfo *best = NULL;

  for (guint i = 0; i < formats->len; i++) {
    if (!best || conversion_cost (from, formats->pdata[i]) < conversion_cost (from, best))
      best = formats->pdata[i];
  }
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

static GstCaps *
in_memory (const GstCaps *caps, gboolean gl)
{
  GstCaps *copy = gst_caps_copy (caps);

  gst_caps_set_features_simple (
      copy, gl ? gst_caps_features_new (GST_CAPS_FEATURE_MEMORY_GL_MEMORY, NULL) : NULL);
  return copy;
}

/* Caps features that say nothing of memory, and pass from the input to the output. A set of them is
 * a mask with a bit for each. */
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

/* Takes @caps. Beside a trait, some elements name system memory and some do not, and GStreamer
 * tells the two apart. */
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
glfx_caps_carrier (const GstCaps *video, const GstCaps *natives)
{
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, video) || gst_caps_is_empty (natives))
    return NULL;

  const GstVideoFormatInfo *format = nearest_format (info.finfo, natives);
  GstCaps *carrier = add_traits (
      in_memory (video, TRUE), get_traits (gst_caps_get_features (video, 0)) & TRAIT_FIELDS);

  gst_caps_set_simple (carrier, "texture-target", G_TYPE_STRING, "2D", NULL);
  if (format == info.finfo)
    return carrier;

  /* Gray travels as luma, in its own range. */
  gboolean same_codes = (family (format) == FAMILY_RGB) == (family (info.finfo) == FAMILY_RGB);
  g_autofree gchar *colorimetry = colorimetry_as (&info, same_codes ? info.finfo : format);

  gst_caps_set_simple (carrier, "format", G_TYPE_STRING, format->name, NULL);
  if (colorimetry)
    gst_caps_set_simple (carrier, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  if (alpha_depth (format) && !alpha_depth (info.finfo) &&
      !GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info.finfo))
    gst_caps_set_simple (carrier, "opaque", G_TYPE_BOOLEAN, TRUE, NULL);
  return carrier;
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

static GstCaps *
nearest_in_memory (const GstCaps *input, const GstCaps *allowed, gboolean gl)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) picture = without_storage (input);
  g_autoptr (GstCaps) stored = in_memory (picture, gl);
  g_autoptr (GstCaps) possible = gst_caps_intersect (stored, template);
  g_autoptr (GstCaps) caps =
      gst_caps_intersect_full ((GstCaps *) allowed, possible, GST_CAPS_INTERSECT_FIRST);
  const GstStructure *given = gst_caps_get_structure (input, 0);
  GstVideoInfo info;

  if (gst_caps_is_empty (caps) || !gst_video_info_from_caps (&info, input))
    return NULL;

  const GstVideoFormatInfo *format = nearest_format (info.finfo, caps);
  g_autofree gchar *colorimetry = colorimetry_as (&info, format);

  prefer (&caps, "format", format->name);
  prefer (&caps, "texture-target", gl ? "2D" : NULL);
  /* Caps that leave it to the default stay so, if they can. */
  if (format != info.finfo || gst_structure_has_field (given, "colorimetry") ||
      gst_structure_has_field (gst_caps_get_structure (caps, 0), "colorimetry"))
    prefer (&caps, "colorimetry", colorimetry);
  if (family (format) == FAMILY_YUV)
    prefer (&caps, "chroma-site", gst_structure_get_string (given, "chroma-site"));
  return gst_caps_fixate (g_steal_pointer (&caps));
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

/* Caps in both kinds of memory, with those formats of `source` that have at most 8 bits. */
static GstCaps *
shallow_formats (const GstCaps *source, gboolean with_alpha)
{
  g_autoptr (GPtrArray) formats = list_formats (source);
  g_auto (GValue) list = G_VALUE_INIT;
  GstCaps *caps = gst_caps_new_empty_simple ("video/x-raw");

  gst_value_list_init (&list, formats->len);
  for (guint i = 0; i < formats->len; i++) {
    const GstVideoFormatInfo *format = formats->pdata[i];
    GValue name = G_VALUE_INIT;

    if (format->depth[0] > 8 || (GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) && !with_alpha))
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
widen (GstCaps *peer, const GstCaps *natives)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) shallow = shallow_formats (natives, TRUE);
  g_autoptr (GstCaps) cheap = merge_common (gst_caps_new_empty (), shallow, template);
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
glfx_caps_widen (GstCaps *peer, const GstCaps *natives)
{
  GstCaps *result = gst_caps_new_empty ();

  for (guint traits = 0; traits <= ALL_TRAITS; traits++) {
    g_autoptr (GstCaps) fitting = select_traits (peer, traits);

    if (!gst_caps_is_empty (fitting))
      gst_caps_append (result, add_traits (widen (fitting, natives), traits));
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
glfx_caps_for_layer (const GstCaps *natives)
{
  g_autoptr (GstCaps) template = gst_static_caps_get (&any_video);
  g_autoptr (GstCaps) opaque = shallow_formats (natives, FALSE);
  GstCaps *result = merge_common (gst_caps_new_empty (), opaque, template);

  return gst_caps_merge (result, gst_caps_ref (template));
}
