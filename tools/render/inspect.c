#include "inspect.h"

#include <libavutil/avstring.h>
#include <math.h>

#include "inputs/measure.h"
#include "pipeline.h"
#include "report.h"

/* Reads a property that all effects have. An effect's own of the same name does not count. */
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
is_one_of (GObject *effect, const gchar *names)
{
  return av_match_name (GST_OBJECT_NAME (gst_element_get_factory (GST_ELEMENT (effect))), names);
}

static gboolean
holds_redact (GObject *effect)
{
  gboolean holds = is_one_of (effect, "glfxredact");

  for (guint i = 0; GST_IS_CHILD_PROXY (effect) &&
       i < gst_child_proxy_get_children_count (GST_CHILD_PROXY (effect));
       i++) {
    g_autoptr (GObject) member = gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (effect), i);

    holds |= is_one_of (member, "glfxredact");
  }
  return holds;
}

static void
note_roi (GObject *effect, const gchar *roi, Needs *needs)
{
  g_auto (GStrv) words = g_strsplit (roi, ",", -1);
  g_autofree gchar *box_file = NULL;
  gboolean is_inverted;

  g_object_get (effect, "box-file", &box_file, "region-invert", &is_inverted, NULL);
  for (gchar **word = words; *word; word++) {
    if (g_str_equal (g_strstrip (*word), "*"))
      needs->takes_all = TRUE;
    else if (**word)
      g_ptr_array_add (needs->labels, g_strdup (*word));
    if (holds_redact (effect) && !is_inverted)
      g_ptr_array_add (needs->covered, g_strdup (*word));
  }
  needs->n_rois++;
  needs->n_plain_rois += !box_file && !is_inverted;
  needs->hides = needs->remembers = TRUE;
  needs->margin = MAX (needs->margin, get_common (effect, "roi-margin"));
  needs->start = MIN (needs->start, get_common (effect, "start"));
  needs->end = MAX (needs->end, get_common (effect, "end"));
}

static void
note_centre_on (const gchar *labels, Needs *needs)
{
  g_auto (GStrv) words = g_strsplit (labels, ",", -1);

  for (gchar **word = words; *word; word++)
    g_ptr_array_add (needs->framed, g_strdup (g_strstrip (*word)));
  needs->remembers = TRUE;
}

/* Returns whether the effect is confined to a part of the frame. */
static gboolean
note_properties (GObject *child, Needs *needs)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (child), &count);
  gboolean is_confined = FALSE;

  for (guint i = 0; i < count; i++) {
    const gchar *name = specs[i]->name;
    g_auto (GValue) value = G_VALUE_INIT;

    if (!g_type_is_a (GST_TYPE_ELEMENT, specs[i]->owner_type))
      g_object_get_property (child, name, &value);
    if (!G_IS_VALUE (&value) || g_param_value_defaults (specs[i], &value))
      continue;
    is_confined |= g_regex_match_simple ("^(box|mask|polygon|region)", name, 0, 0);

    const gchar *text = G_VALUE_HOLDS_STRING (&value) ? g_value_get_string (&value) : NULL;
    if (!text)
      continue;
    g_ptr_array_add (needs->files, g_strdup (text));
    needs->reads |= *text != '@' &&
        !av_match_name (name,
            "animate,at,box,centre-on,effects,ignore,label,language,pattern,polygon,roi,uniforms,"
            "words");
    needs->remembers |= g_str_equal (text, "@person");
    if (*text == '@' && av_match_name (name, "background,image,second"))
      g_ptr_array_add (needs->shown, g_strdup (text + 1));
    if (g_str_equal (name, "centre-on"))
      note_centre_on (text, needs);
    if (g_str_equal (name, "roi"))
      note_roi (child, text, needs);

    /* A shader's uniforms are a list of NAME=VALUE. */
    g_auto (GStrv) words = g_strsplit_set (g_str_equal (name, "uniforms") ? text : "", ",=\"'", -1);
    for (gchar **word = words; *word; word++)
      g_ptr_array_add (needs->files, g_strstrip (g_strdup (*word)));
  }
  return is_confined;
}

static void
clear_follower (gpointer data)
{
  Follower *follower = data;

  g_free (follower->box);
  g_free (follower->label);
}

/* The element itself refuses a bad time, and one that comes without a box. */
static void
note_follower (GObject *element, Needs *needs)
{
  g_autofree gchar *box = NULL, *label = NULL, *at = NULL;

  g_object_get (element, "box", &box, "label", &label, "at", &at, NULL);

  /* Boxes that have one time go backward together. */
  g_auto (GStrv) times = g_strsplit (at && *at ? at : "0", ";", -1);
  g_auto (GStrv) boxes = g_strsplit (box ? box : "", ";", g_strv_length (times));
  for (guint i = 0; boxes[i]; i++) {
    gdouble seconds;
    const Follower follower = { g_strdup (boxes[i]), g_strdup (label),
      glfx_time_parse (times[i], &seconds) ? llround (MIN (seconds, 1e9) * GST_SECOND) : 0 };

    g_array_append_val (needs->followers, follower);
  }
}

gboolean
labels_have (GPtrArray *labels, const gchar *label)
{
  for (guint i = 0; i < labels->len; i++) {
    if (g_ascii_strcasecmp (labels->pdata[i], label) == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean
require_roi (const Needs *needs, const gchar *label, const gchar *analyser, GError **error)
{
  return !label || needs->takes_all || labels_have (needs->labels, label) ||
      labels_have (needs->framed, label) ||
      fail (error, "no effect takes what %s finds: add roi=%s to one, such as redact", analyser,
          label);
}

/* What the user has marked would stay in view if no effect named it in its roi. */
static gboolean
check_is_taken (GObject *child, const Needs *needs, GError **error)
{
  g_autofree gchar *label = NULL, *words = NULL, *pattern = NULL;

  if (is_one_of (child, "glfxfollow"))
    g_object_get (child, "label", &label, NULL);
  if (is_one_of (child, "glfxtext"))
    g_object_get (child, "words", &words, "pattern", &pattern, NULL);
  return require_roi (needs, label, "follow", error) &&
      require_roi (needs, words ? "words" : NULL, "text", error) &&
      require_roi (needs, pattern ? "pattern" : NULL, "text", error);
}

/* Here downstream never asks for a size, so such a crop would be the whole frame. */
static gboolean
check_crop (GObject *fit, GError **error)
{
  g_autofree gchar *labels = NULL, *animation = NULL;
  gint width, height;
  gdouble zoom;

  g_object_get (fit, "centre-on", &labels, "animate", &animation, "width", &width, "height",
      &height, "zoom", &zoom, NULL);
  return !labels || animation || zoom > 1 || (width > 0 && height > 0) ||
      fail (error,
          "centre-on has no room to move: give fit a zoom, such as zoom=1.4, or a width and a "
          "height");
}

/* Runs the effects on one small frame, which has them read their files and compile their shaders.
 * An error that this frame's size or the missing layers could cause is left to the real run. */
static gboolean
try_out (GstElement *pipeline, GstElement *bin, gboolean is_taken, Session *session, GError **error)
{
  g_autoptr (GError) cause = NULL;

  g_object_set (bin, "detect", FALSE, NULL);
  session_lend_gl (session, pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  session_stop (session, pipeline, bin);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return TRUE;
  gst_message_parse_error (message, &cause, NULL);
  return (is_taken &&
             (g_error_matches (cause, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS) ||
                 strstr (cause->message, NO_LAYER))) ||
      fail (error, "%s", cause->message);
}

gboolean
effects_inspect (const gchar *effects, Needs *needs, Session *session, GError **error)
{
  g_autoptr (GstElement) pipeline = pipeline_require_plugin (error)
      ? pipeline_new ("videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=64,height=64 ! "
                      "glfxbin name=glfx ! fakesink",
            error)
      : NULL;
  g_autofree gchar *taken = NULL;
  guint n_effects = 0;

  *needs = (Needs){ .start = INFINITY,
    .files = g_ptr_array_new_with_free_func (g_free),
    .labels = g_ptr_array_new_with_free_func (g_free),
    .covered = g_ptr_array_new_with_free_func (g_free),
    .framed = g_ptr_array_new_with_free_func (g_free),
    .shown = g_ptr_array_new_with_free_func (g_free),
    .followers = g_array_new (FALSE, FALSE, sizeof (Follower)) };
  g_array_set_clear_func (needs->followers, clear_follower);
  if (!pipeline)
    return FALSE;

  g_autoptr (GstElement) bin = pipeline_get (pipeline, "glfx");
  g_object_set (bin, "effects", effects, NULL);
  g_object_get (bin, "effects", &taken, NULL);
  for (guint i = 0; i < gst_child_proxy_get_children_count (GST_CHILD_PROXY (bin)); i++) {
    g_autoptr (GObject) child = gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (bin), i);

    /* Groups have children, and analysers have no `roi`. */
    n_effects += !GST_IS_CHILD_PROXY (child) &&
        g_object_class_find_property (G_OBJECT_GET_CLASS (child), "roi");
    if (note_properties (child, needs))
      needs->hides = TRUE;
    needs->hides |= is_one_of (child, "glfxbackground,glfxpixelate,glfxredact");
    needs->remembers |= is_one_of (child, "glfxbackground,glfxframeblend,glfxshader");
    if (is_one_of (child, "glfxfollow"))
      note_follower (child, needs);
    needs->scales |= is_one_of (child, "glfxfit");
    needs->tonemaps |= is_one_of (child, "glfxtonemap");
  }
  for (guint i = 0; i < gst_child_proxy_get_children_count (GST_CHILD_PROXY (bin)); i++) {
    g_autoptr (GObject) child = gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (bin), i);

    if (!check_is_taken (child, needs, error) ||
        (is_one_of (child, "glfxfit") && !check_crop (child, error)))
      return FALSE;
  }
  /* A bin that has not taken its effects says why once it runs. */
  if ((!taken || needs->reads) && !try_out (pipeline, bin, taken != NULL, session, error))
    return FALSE;
  return n_effects > 0 ||
      fail (error, "EFFECTS names no effect: write one, such as 'blur radius=24'");
}

void
needs_clear (Needs *needs)
{
  g_clear_pointer (&needs->files, g_ptr_array_unref);
  g_clear_pointer (&needs->labels, g_ptr_array_unref);
  g_clear_pointer (&needs->covered, g_ptr_array_unref);
  g_clear_pointer (&needs->framed, g_ptr_array_unref);
  g_clear_pointer (&needs->shown, g_ptr_array_unref);
  g_clear_pointer (&needs->followers, g_array_unref);
}
