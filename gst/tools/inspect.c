#include "inspect.h"

#include <math.h>

#include "pipeline.h"

const gchar *const label_names[N_LABELS] = { "face", "person" };

/* An effect's own property of the same name may hide the one that all have. */
static gdouble
get_common (GObject *effect, const gchar *name)
{
  const GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (effect), name);
  gdouble value = g_str_equal (name, "end") ? INFINITY : 0;

  if (G_TYPE_IS_ABSTRACT (spec->owner_type))
    g_object_get (effect, name, &value, NULL);
  return value;
}

static void
note_roi (GObject *effect, const gchar *roi, Needs *needs)
{
  g_auto (GStrv) words = g_strsplit (roi, ",", -1);

  for (gchar **word = words; *word; word++) {
    for (Label label = 0; label < N_LABELS; label++)
      needs->takes[label] |= g_ascii_strcasecmp (g_strstrip (*word), label_names[label]) == 0;
    needs->takes_all |= g_str_equal (*word, "*");
  }
  needs->has_roi = needs->remembers = TRUE;
  needs->margin = MAX (needs->margin, get_common (effect, "roi-margin"));
  needs->start = MIN (needs->start, get_common (effect, "start"));
  needs->end = MAX (needs->end, get_common (effect, "end"));
}

static void
list_texts (GObject *child, GPtrArray *paths)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (child), &count);

  for (guint i = 0; i < count; i++) {
    gchar *text = NULL;

    if (G_IS_PARAM_SPEC_STRING (specs[i]) && specs[i]->owner_type != GST_TYPE_OBJECT)
      g_object_get (child, specs[i]->name, &text, NULL);
    if (!text)
      continue;
    g_ptr_array_add (paths, text);

    /* A shader's uniforms are a list of NAME=VALUE. */
    g_auto (GStrv) words =
        g_strsplit_set (g_str_equal (specs[i]->name, "uniforms") ? text : "", ",=\"'", -1);
    for (gchar **word = words; *word; word++)
      g_ptr_array_add (paths, g_strstrip (g_strdup (*word)));
  }
}

void
effects_list_files (GstElement *bin, GPtrArray *paths)
{
  for (guint i = 0, count = gst_child_proxy_get_children_count (GST_CHILD_PROXY (bin)); i < count;
       i++) {
    g_autoptr (GObject) child = gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (bin), i);

    list_texts (child, paths);
  }
}

gboolean
effects_inspect (GstElement *bin, Needs *needs, GError **error)
{
  GstChildProxy *proxy = GST_CHILD_PROXY (bin);
  g_autofree gchar *description = NULL;
  guint n_effects = 0;

  /* The bin itself says what is wrong with one that it has not taken. */
  *needs = (Needs){ .start = INFINITY };
  g_object_get (bin, "effects", &description, NULL);
  if (!description)
    return TRUE;

  for (guint i = 0, count = gst_child_proxy_get_children_count (proxy); i < count; i++) {
    g_autoptr (GObject) effect = gst_child_proxy_get_child_by_index (proxy, i);
    g_autofree gchar *roi = NULL;

    /* The others are analysers. */
    if (!g_object_class_find_property (G_OBJECT_GET_CLASS (effect), "roi"))
      continue;
    n_effects += !GST_IS_CHILD_PROXY (effect);
    needs->scales |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxFit");
    needs->redacts |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxRedact");
    needs->tonemaps |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxTonemap");
    needs->remembers |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxFrameblend") ||
        g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxShader");
    g_object_get (effect, "roi", &roi, NULL);
    if (roi)
      note_roi (effect, roi, needs);
  }
  return n_effects > 0 ||
      fail (error, "EFFECTS names no effect: write one, such as 'blur radius=24'");
}
