#include "targets.h"

#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "effects/cube.h"
#include "element/description.h"
#include "elements.h"
#include "inputs/boxfile.h"
#include "inputs/shapetext.h"
#include "shader/assemble/assembly.h"
#include "shader/formats/formats.h"
#include "vision/screen/secrets.h"

static gboolean
check_outcome (gconstpointer result, const GError *error)
{
  g_assert_true (!result != !error);
  g_assert_true (!error || *error->message);
  return result != NULL;
}

/* What the property gives back must describe the same effects. */
static gboolean
fuzz_description (const gchar *text, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GlfxLayout) layout = glfx_description_parse (text, &error);

  if (!check_outcome (layout, error))
    return FALSE;

  g_autoptr (GlfxLayout) again = glfx_description_parse (layout->description, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (again->branches->len, ==, layout->branches->len);
  return TRUE;
}

static gboolean
fuzz_animation (const gchar *text, gsize size)
{
  static const gdouble times[] = { 0, 0.3, 1, 36000, 1e10 };
  g_autoptr (GTypeClass) owner = g_type_class_ref (g_type_from_name ("GstGlfxRadialblur"));
  g_autoptr (GError) error = NULL;
  g_autoptr (GlfxAnimation) animation =
      glfx_animation_parse (text, G_OBJECT_CLASS (owner), size % 2, &error);

  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    GParamSpec *spec = g_object_class_find_property (
        G_OBJECT_CLASS (owner), glfx_animation_get_name (animation, i));

    for (gsize t = 0; t < G_N_ELEMENTS (times); t++) {
      const GlfxValue value = { glfx_animation_get_value (animation, i, times[t]) };
      g_auto (GValue) typed = G_VALUE_INIT;

      g_assert_true (isfinite (value.number));
      if (spec) {
        glfx_value_write (&value, g_value_init (&typed, spec->value_type));
        g_assert_false (g_param_value_validate (spec, &typed));
      }
    }
  }
  return check_outcome (animation, error);
}

static gboolean
assemble (GlfxSource *const sources[GLFX_N_SOURCES], const GlfxCompiler *compiler)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GlfxAssembly) assembly = glfx_assemble (sources, compiler, &error);

  if (assembly)
    g_free (glfx_code_explain_log (assembly->fragment, "0:12(3): error: wrong\n"));
  return check_outcome (assembly, error);
}

/* The text takes each role in turn, and then all at once. */
static gboolean
fuzz_modifier (const gchar *text, gsize size)
{
  static const GlfxCompiler compilers[] = { { { 100, TRUE } }, { { 450 }, .has_es3 = TRUE } };
  g_autoptr (GError) error = NULL;
  g_autoptr (GlfxSource) source = glfx_source_new ("fuzz.glsl", text, size, &error);
  gboolean taken = FALSE;

  if (!check_outcome (source, error))
    return FALSE;

  for (GlfxSourceRole role = 0; role <= GLFX_N_SOURCES; role++) {
    GlfxSource *sources[GLFX_N_SOURCES];

    for (GlfxSourceRole i = 0; i < GLFX_N_SOURCES; i++)
      sources[i] = i == role || role == GLFX_N_SOURCES ? source : NULL;
    taken |= assemble (sources, &compilers[size % 2]);
  }
  return taken;
}

static gboolean
fuzz_formats (const gchar *text, gsize size)
{
  static const GlfxCompiler compiler = { { 450 }, .has_es3 = TRUE };
  g_autoptr (GError) error = NULL;
  GlfxSource *sources[GLFX_N_SOURCES] = { NULL };

  sources[GLFX_SOURCE_FRAGMENT] = glfx_source_new ("fuzz.fs", text, size, &error);
  if (!check_outcome (sources[GLFX_SOURCE_FRAGMENT], error))
    return FALSE;

  g_autoptr (GlfxRecipe) recipe = glfx_recipe_new (sources);
  gboolean taken = glfx_recognise_format (recipe, NULL, &error);

  g_assert_true (!taken != !error);
  for (guint i = 0; taken && i < recipe->n_passes; i++)
    taken = assemble (recipe->passes[i].sources, &compiler);
  return taken;
}

static gboolean
fuzz_uniforms (const gchar *text, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) settings = glfx_settings_parse (text, &error);

  for (guint i = 0; settings && i < settings->len; i++) {
    g_autoptr (GError) fault = NULL;
    g_autoptr (GArray) numbers =
        glfx_setting_get_numbers (&g_array_index (settings, GlfxSetting, i), i % 2 * 4, &fault);

    for (guint n = 0; check_outcome (numbers, fault) && n < numbers->len; n++)
      g_assert_true (isfinite (g_array_index (numbers, gdouble, n)));
  }
  return check_outcome (settings, error);
}

static void
check_table (const GlfxCubeTable *table, guint dimensions)
{
  if (table->size == 0)
    return;

  g_assert_cmpuint (table->values->len, ==, 3 * pow (table->size, dimensions));
  for (guint i = 0; i < table->values->len; i++)
    g_assert_true (isfinite (g_array_index (table->values, gfloat, i)));
  for (guint i = 0; i < 3; i++)
    g_assert_cmpfloat (table->domain_min[i], <, table->domain_max[i]);
}

static gboolean
fuzz_cube (const gchar *text, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GlfxCube) cube = glfx_cube_parse (text, size, "fuzz.cube", &error);

  if (cube) {
    g_assert_true (cube->curves.size > 1 || cube->lattice.size > 1);
    check_table (&cube->curves, 1);
    check_table (&cube->lattice, 3);
  }
  return check_outcome (cube, error);
}

/* The text is read as the property `box`, as `polygon`, and as a box file. */
static gboolean
fuzz_boxes (const gchar *text, gsize size)
{
  g_autoptr (GError) box_fault = NULL, polygon_fault = NULL, file_fault = NULL;
  g_autoptr (GPtrArray) boxes = glfx_boxes_parse (text, &box_fault);
  g_autoptr (GPtrArray) polygons = glfx_polygons_parse (text, &polygon_fault);
  g_autofree gchar *path = NULL;
  const gint file = g_file_open_tmp (NULL, &path, NULL);

  g_assert_cmpint (write (file, text, size), ==, size);
  close (file);

  g_autoptr (GArray) rows = glfx_box_file_read (path, &file_fault);
  g_autoptr (GArray) followed = glfx_box_file_read_followed (path);
  g_unlink (path);
  g_assert_true (!rows || followed);
  return check_outcome (boxes, box_fault) + check_outcome (polygons, polygon_fault) +
      check_outcome (rows, file_fault) >
      0;
}

/* The first line is the property `words`, and the rest is what has been read on a screen. */
static gboolean
fuzz_secrets (const gchar *text, gsize size)
{
  g_autofree gchar *words = g_strndup (text, strcspn (text, "\n"));
  g_autofree gchar *line = g_utf8_make_valid (text + strlen (words), -1);
  g_autoptr (GError) error = NULL;
  GlfxRules *rules = glfx_rules_new (words, NULL, &error);

  if (!check_outcome (rules, error))
    return FALSE;

  g_autoptr (GArray) secrets = glfx_rules_apply (rules, line);
  for (guint i = 0; i < secrets->len; i++) {
    const GlfxSecret *secret = &g_array_index (secrets, GlfxSecret, i);

    g_assert_true (secret->start <= secret->end && secret->end <= strlen (line));
  }
  glfx_rules_free (rules);
  return secrets->len > 0;
}

const FuzzTarget fuzz_targets[] = {
  { "description", fuzz_description },
  { "animation", fuzz_animation },
  { "modifier", fuzz_modifier },
  { "formats", fuzz_formats },
  { "uniforms", fuzz_uniforms },
  { "cube", fuzz_cube },
  { "boxes", fuzz_boxes },
  { "secrets", fuzz_secrets },
};

void
fuzz_register_elements (void)
{
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  g_assert_true (glfx_private_register_elements (NULL));
}
