#include "inspect.h"

#include <math.h>

#include "pipeline.h"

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

static gboolean
note_roi (GObject *effect, const gchar *roi, Needs *needs, GError **error)
{
  g_auto (GStrv) labels = g_strsplit (roi, ",", -1);

  for (gchar **label = labels; *label; label++) {
    if (*g_strstrip (*label) && g_ascii_strcasecmp (*label, "face") != 0 &&
        !g_str_equal (*label, "*"))
      return fail (error,
          "nothing here finds boxes for roi=%s, only for roi=face: give the place with box, "
          "polygon, box-file or mask",
          *label);
  }
  needs->faces = TRUE;
  needs->margin = MAX (needs->margin, get_common (effect, "roi-margin"));
  needs->start = MIN (needs->start, get_common (effect, "start"));
  needs->end = MAX (needs->end, get_common (effect, "end"));
  return TRUE;
}

static gboolean
names_person (GObject *effect)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (effect), &count);
  gboolean found = FALSE;

  for (guint i = 0; i < count && !found; i++) {
    g_autofree gchar *text = NULL;

    if (G_IS_PARAM_SPEC_STRING (specs[i]))
      g_object_get (effect, specs[i]->name, &text, NULL);
    found = text && g_regex_match_simple ("(^|[=\"' ])@person($|[,\"' ])", text, G_REGEX_RAW, 0);
  }
  return found;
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

    n_effects += !GST_IS_CHILD_PROXY (effect);
    needs->scales |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxFit");
    needs->tonemaps |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxTonemap");
    needs->remembers |= g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxFrameblend") ||
        g_str_equal (G_OBJECT_TYPE_NAME (effect), "GstGlfxShader");
    needs->person |= names_person (effect);
    g_object_get (effect, "roi", &roi, NULL);
    if (roi && !note_roi (effect, roi, needs, error))
      return FALSE;
  }
  return n_effects > 0 ||
      fail (error, "EFFECTS names no effect: write one, such as 'blur radius=24'");
}
