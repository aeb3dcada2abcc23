#include "effects.h"

#include "suite.h"

/* These effects change nothing until they are given something to do, or by default change single
 * pixels, which no other size of frame has. */
static const struct {
  const gchar *name, *settings;
} starters[] = {
  { "glfxfit", "width=24 height=20" },
  { "glfxgrade", "saturation=0.5" },
  { "glfxgrain", "size=6" },
  { "glfxgroup", "effects=\"vignette | pixelate size=3 mix=0.5\"" },
  { "glfxkey", "tolerance=0.55 softness=0.25" },
  { "glfxshader", "modifier=\"gl_FragColor.rg = gl_FragColor.gr;\"" },
};

/* The bin and its parts are no effects, and glfxtonemap draws only on HDR, as in hdr.c. */
static gboolean
is_effect (GstPluginFeature *feature)
{
  return g_strcmp0 (gst_plugin_feature_get_plugin_name (feature), "glfx") == 0 &&
      !g_str_equal (GST_OBJECT_NAME (feature), "glfxbin") &&
      !g_str_equal (GST_OBJECT_NAME (feature), "glfxtonemap");
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  const gchar *left = *(const gchar *const *) a, *right = *(const gchar *const *) b;
  const gint fit_last = g_str_equal (left, "glfxfit") - g_str_equal (right, "glfxfit");

  return fit_last ? fit_last : strcmp (left, right);
}

static const GPtrArray *
get_names (void)
{
  static GPtrArray *names;

  if (names)
    return names;

  GList *features = gst_registry_get_feature_list (gst_registry_get (), GST_TYPE_ELEMENT_FACTORY);

  names = g_ptr_array_new_with_free_func (g_free);
  for (const GList *link = features; link; link = link->next) {
    if (is_effect (link->data))
      g_ptr_array_add (names, gst_object_get_name (link->data));
  }
  gst_plugin_feature_list_free (features);
  g_ptr_array_sort (names, compare_names);
  g_assert_cmpuint (names->len, >, 0);
  return names;
}

gint
effects_count (void)
{
  return get_names ()->len;
}

const gchar *
effect_name (gint index)
{
  return get_names ()->pdata[index];
}

/* An effect that cannot do without an image quotes that property in its error. */
static gchar *
supply_image (const gchar *name)
{
  g_autofree gchar *error = effects_error ("%s detect=false", name);
  g_auto (GStrv) parts = g_strsplit (error ? error : "", "\"", 3);
  g_autoptr (Picture) image = scene_ramps (9, 7);

  if (error && strstr (error, "@person"))
    return g_strdup_printf ("%s subject=\"%s\"", name, temp_png ("supplied.png", image));
  if (!error || !strstr (error, "set \""))
    return g_strdup (name);
  fail_unless (g_strv_length (parts) == 3, "%s", error);
  return g_strdup_printf ("%s %s=\"%s\"", name, parts[1], temp_png ("supplied.png", image));
}

const gchar *
effect_launch (gint index)
{
  const gchar *name = effect_name (index);
  g_autofree gchar *launch = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (starters); i++) {
    if (g_str_equal (starters[i].name, name))
      launch = g_strjoin (" ", name, starters[i].settings, NULL);
  }

  static const gchar *known[64];
  g_assert_cmpint (index, <, G_N_ELEMENTS (known));
  if (!known[index] && !launch)
    launch = supply_image (name);
  if (!known[index])
    known[index] = g_intern_string (launch);
  return known[index];
}

GPtrArray *
effect_knobs (GstElement *effect)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (effect), &count);
  GPtrArray *knobs = g_ptr_array_new ();

  for (guint i = 0; i < count; i++) {
    if (specs[i]->flags & GST_PARAM_CONTROLLABLE)
      g_ptr_array_add (knobs, specs[i]);
  }
  return knobs;
}

gboolean
knob_is_common (const GParamSpec *knob)
{
  return G_TYPE_IS_ABSTRACT (knob->owner_type);
}

static gdouble
between (gdouble min, gdouble max, gdouble share)
{
  return CLAMP (min * (1 - share) + max * share, min, max);
}

void
knob_turn (GstElement *effect, const GParamSpec *knob, gdouble share)
{
  if (G_IS_PARAM_SPEC_DOUBLE (knob)) {
    const GParamSpecDouble *range = G_PARAM_SPEC_DOUBLE (knob);

    g_object_set (effect, knob->name, between (range->minimum, range->maximum, share), NULL);
  } else if (G_IS_PARAM_SPEC_UINT (knob)) {
    g_object_set (effect, knob->name, (guint) between (0, G_MAXUINT32, share), NULL);
  } else {
    gint min = FALSE, max = TRUE;

    if (G_IS_PARAM_SPEC_INT (knob)) {
      min = G_PARAM_SPEC_INT (knob)->minimum;
      max = G_PARAM_SPEC_INT (knob)->maximum;
    } else if (G_IS_PARAM_SPEC_ENUM (knob)) {
      max = G_PARAM_SPEC_ENUM (knob)->enum_class->maximum;
    }
    g_object_set (effect, knob->name, (gint) lround (between (min, max, share)), NULL);
  }
}

void
knob_reset (GstElement *effect, GParamSpec *knob)
{
  g_object_set_property (G_OBJECT (effect), knob->name, g_param_spec_get_default_value (knob));
}

gchar *
effect_describe (GstElement *effect)
{
  g_autoptr (GPtrArray) knobs = effect_knobs (effect);
  GString *text = g_string_new (GST_OBJECT_NAME (gst_element_get_factory (effect)));

  for (guint i = 0; i < knobs->len; i++) {
    GParamSpec *knob = knobs->pdata[i];
    g_auto (GValue) value = G_VALUE_INIT;

    g_object_get_property (G_OBJECT (effect), knob->name, &value);

    g_autofree gchar *written = gst_value_serialize (&value);
    if (!g_param_value_defaults (knob, &value))
      g_string_append_printf (text, " %s=%s", knob->name, written);
  }
  return g_string_free (text, FALSE);
}

gboolean
is_thorough (void)
{
  return g_getenv ("GLFX_TEST_THOROUGH") != NULL;
}
