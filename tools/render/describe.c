#include "describe.h"

#include <stdio.h>

#include "pipeline.h"
#include "report.h"

#define PREFIX "glfx"

static gboolean
is_analyser (GstElement *element)
{
  return strstr (gst_element_get_metadata (element, GST_ELEMENT_METADATA_KLASS), "Analyzer") !=
      NULL;
}

/* NULL unless it is an effect or an analyser. */
static GstElement *
make_effect (const gchar *name)
{
  g_autofree gchar *full = g_strconcat (g_str_has_prefix (name, PREFIX) ? "" : PREFIX, name, NULL);
  g_autoptr (GstElement) element = gst_element_factory_make (full, NULL);

  return element &&
          (is_analyser (element) ||
              g_type_is_a (G_OBJECT_TYPE (element), g_type_from_name ("GlfxElement")))
      ? g_steal_pointer (&element)
      : NULL;
}

static const gchar *
get_name (GstElement *effect)
{
  return GST_OBJECT_NAME (gst_element_get_factory (effect)) + strlen (PREFIX);
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (GST_OBJECT_NAME (a), GST_OBJECT_NAME (b));
}

gboolean
describe_all (GError **error)
{
  GList *features = g_list_sort (
      gst_registry_get_feature_list (gst_registry_get (), GST_TYPE_ELEMENT_FACTORY), compare_names);

  for (const GList *link = features; link; link = link->next) {
    const gchar *name = GST_OBJECT_NAME (link->data);
    g_autoptr (GstElement) effect = g_str_has_prefix (name, PREFIX) ? make_effect (name) : NULL;

    if (effect)
      printf ("%-12s %s\n", get_name (effect),
          gst_element_get_metadata (effect, GST_ELEMENT_METADATA_DESCRIPTION));
  }
  gst_plugin_feature_list_free (features);
  return pipeline_require_plugin (error);
}

/* As people type it. */
static gchar *
spell_default (GParamSpec *spec)
{
  const GValue *value = g_param_spec_get_default_value (spec);
  gchar number[G_ASCII_DTOSTR_BUF_SIZE];

  if (G_VALUE_HOLDS_DOUBLE (value))
    return g_strdup (g_ascii_formatd (number, sizeof number, "%g", g_value_get_double (value)));
  if (G_VALUE_HOLDS_UINT (value))
    return g_strdup_printf ("0x%08x", g_value_get_uint (value));
  if (G_VALUE_HOLDS_STRING (value))
    return g_strdup (g_value_get_string (value) ? g_value_get_string (value) : "");
  return gst_value_serialize (value);
}

static void
print_range (GParamSpec *spec)
{
  gchar min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];

  if (G_IS_PARAM_SPEC_DOUBLE (spec))
    printf (" (%s to %s)",
        g_ascii_formatd (min, sizeof min, "%g", G_PARAM_SPEC_DOUBLE (spec)->minimum),
        g_ascii_formatd (max, sizeof max, "%g", G_PARAM_SPEC_DOUBLE (spec)->maximum));
  if (G_IS_PARAM_SPEC_INT (spec))
    printf (" (%d to %d)", G_PARAM_SPEC_INT (spec)->minimum, G_PARAM_SPEC_INT (spec)->maximum);
  if (G_IS_PARAM_SPEC_ENUM (spec)) {
    const GEnumClass *choices = G_PARAM_SPEC_ENUM (spec)->enum_class;

    for (guint i = 0; i < choices->n_values; i++)
      printf ("%s%s", i == 0 ? " (" : ", ", choices->values[i].value_nick);
    putchar (')');
  }
}

static void
describe_effect (GstElement *effect)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (effect), &count);
  const gchar *example = gst_element_get_metadata (effect, "example");

  printf ("%s: %s\n\n", get_name (effect),
      gst_element_get_metadata (effect, GST_ELEMENT_METADATA_DESCRIPTION));
  for (guint i = 0; i < count; i++) {
    if (is_analyser (effect) ? !g_str_has_prefix (g_type_name (specs[i]->owner_type), "Glfx")
                             : specs[i]->owner_type != G_OBJECT_TYPE (effect))
      continue;

    g_autofree gchar *initial = spell_default (specs[i]),
                     *setting = g_strconcat (specs[i]->name, "=", initial, NULL);
    printf ("  %-28s %s", setting, g_param_spec_get_blurb (specs[i]));
    print_range (specs[i]);
    putchar ('\n');
  }
  if (is_analyser (effect))
    printf ("\nIt is an analyser: to give it settings, name it before the effects.\n");
  else
    printf ("\nEvery effect also takes box, roi, mask, start, end, mix, animate and more: see "
            "gst-inspect-1.0 " PREFIX "%s\n",
        get_name (effect));
  printf ("\nglfx-render in.mp4 out.mp4 '%s%s%s'\n", get_name (effect), example ? " " : "",
      example ? example : "");
}

/* Runs the shader on one frame, which has it list its inputs if it compiles. */
static GstStructure *
ask_shader (const gchar *property, const gchar *path, GError **error)
{
  g_autoptr (GstElement) pipeline = pipeline_require_plugin (error)
      ? gst_parse_launch (
            "videotestsrc num-buffers=1 ! glfxbin name=fx effects=\"shader name=it\" ! fakesink",
            error)
      : NULL;
  if (!pipeline)
    return NULL;

  g_autoptr (GstElement) shader = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_object_set (shader, property, path, NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);

  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ELEMENT)
    return gst_structure_copy (gst_message_get_structure (message));
  gst_message_parse_error (message, error, NULL);
  return NULL;
}

static gboolean
describe_shader (const gchar *path, GError **error)
{
  const gchar *property = "fragment-location";
  g_autoptr (GstStructure) inputs = ask_shader (property, path, error);

  if (!inputs && strstr ((*error)->message, "as a modifier")) {
    g_clear_error (error);
    inputs = ask_shader (property = "modifier-location", path, error);
  }
  if (!inputs)
    return FALSE;

  printf ("%s: a shader, whose inputs are set by uniforms=NAME=VALUE,NAME=VALUE\n\n", path);
  for (gint i = 0; i < gst_structure_n_fields (inputs); i++) {
    const gchar *name = gst_structure_nth_field_name (inputs, i);

    printf ("  %-28s %s\n", name, gst_structure_get_string (inputs, name));
  }

  g_autoptr (GString) effects = g_string_new (path);
  g_string_replace (effects, "\\", "\\\\", 0);
  g_string_replace (effects, "\"", "\\\"", 0);

  g_autofree gchar *text = g_strdup_printf ("shader %s=\"%s\"", property, effects->str),
                   *quoted = g_shell_quote (text);
  printf ("%s\nglfx-render in.mp4 out.mp4 %s\n",
      gst_structure_n_fields (inputs) > 0 ? "" : "  It has none.\n", quoted);
  return TRUE;
}

gboolean
describe (const gchar *subject, GError **error)
{
  g_autoptr (GstElement) effect = make_effect (subject);

  if (effect) {
    describe_effect (effect);
    return TRUE;
  }
  return g_file_test (subject, G_FILE_TEST_EXISTS) ? describe_shader (subject, error)
                                                   : pipeline_require_plugin (error) &&
          fail (error, "there is no effect or file called '%s'; see --list", subject);
}
