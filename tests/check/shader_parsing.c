/* The parts of glfxshader that need no GL: drivers' logs, versions, and input of any shape. */

#include "shader/assemble/assembly.h"
#include "shader/formats/settings.h"
#include "suite.h"

static const GlfxCompiler es2 = { .newest = { 100, TRUE } };

static GlfxAssembly *
assemble (GlfxSourceRole role, GlfxSource *source, const GlfxCompiler *compiler, GError **error)
{
  GlfxSource *sources[GLFX_N_SOURCES] = { NULL };

  sources[role] = source;
  return glfx_assemble (sources, compiler, error);
}

static GlfxSource *
source_of (const gchar *text)
{
  return glfx_source_new ("a.glsl", text, strlen (text), NULL);
}

/* The line of the assembled code on which @word stands, or 0. */
static guint
find_line (const GlfxCode *code, const gchar *word)
{
  const gchar *found = strstr (code->text->str, word);
  guint line = found != NULL;

  for (const gchar *at = code->text->str; found && at < found; at++)
    line += *at == '\n';
  return line;
}

/* Before and after the number of the line. */
static const gchar *const logs[][2] = {
  { "0:1(9): warning: unused\n0:", "(14): error: wrong" },
  { "0(1) : warning C7050: unused\n0(", ") : error C1008: wrong" },
  { "WARNING: 0:1: unused\nERROR: 0:", ": 'typo' : wrong\nERROR: 1 compilation errors." },
  { "0:", ": L0002: wrong" },
};

GST_START_TEST (each_drivers_log_is_translated)
{
  g_autoptr (GlfxSource) source = source_of ("\nuniform float k;\nk = typo; // why\n");
  g_autoptr (GlfxAssembly) assembly = assemble (GLFX_SOURCE_MODIFIER, source, &es2, NULL);
  g_autofree gchar *log = g_strdup_printf (
      "%s%u%s\n", logs[__i__][0], find_line (assembly->fragment, "typo"), logs[__i__][1]);
  g_autofree gchar *message = glfx_code_explain_log (assembly->fragment, log);

  fail_unless (g_str_has_prefix (message, "a.glsl:3: "), "%s", message);
  fail_unless (g_str_has_suffix (message, "wrong\n    k = typo;"), "%s", message);
}
GST_END_TEST

/* NULL is a refusal. */
static const struct {
  GlfxCompiler compiler;
  const gchar *asked, *given;
} versions[] = {
  { { { 460 } }, "100", "120\n" },
  { { { 460 } }, "410 core", "410\n" },
  { { { 460 }, .has_es3 = TRUE }, "300 es", "300 es\n" },
  { { { 330 } }, "300 es", "330\n" },
  { { { 150 } }, "330", "150\n" },
  { { { 330 } }, "430", NULL },
  { { { 120 } }, "130", NULL },
  { { { 300, TRUE } }, "120", "100\n" },
  { { { 300, TRUE } }, "330", "300 es\n" },
  { { { 300, TRUE } }, "310 es", NULL },
  { { { 320, TRUE }, .has_conversions = TRUE }, "330", "310 es\n#extension" },
  { { { 460 } }, "three", NULL },
};

GST_START_TEST (both_stages_get_a_version_that_the_context_has)
{
  g_autofree gchar *text = g_strdup_printf ("#version %s\nvoid main () {}", versions[__i__].asked);
  g_autofree gchar *line = g_strconcat ("#version ", versions[__i__].given, NULL);
  g_autoptr (GlfxSource) source = source_of (text);
  g_autoptr (GError) error = NULL;
  g_autoptr (GlfxAssembly) assembly =
      assemble (GLFX_SOURCE_FRAGMENT, source, &versions[__i__].compiler, &error);

  if (versions[__i__].given) {
    fail_unless (g_str_has_prefix (assembly->vertex->text->str, line));
    fail_unless (g_str_has_prefix (assembly->fragment->text->str, line));
  } else {
    assert_mentions (error ? error->message : NULL, "a.glsl:1: #version");
  }
}
GST_END_TEST

static const gchar *const glsl_scraps[] = { "uniform float k;", "uniform ", "varying ", "const ",
  "struct ", "layout ", "out ", "float ", "k ", "N ", "time ", "tex ", "texture ", "gl_FragColor ",
  "void main () {", "mainImage ", "precision ", ";", ",", "=", "(", ")", "{", "}", "[", "]", "1 ",
  "\n", "\r\n", "\\\n", "#", "é", "/* uniform */", "// uniform\n", "\n#pragma body\n",
  "\n#define N ", "\n#undef ", "\n#if ", "\n#else\n", "\n#endif\n", "\n#version 330\n",
  "\n// header modifier here\n", "\n// body modifier here\n" };

static GString *
scramble (GRand *rand, const gchar *const *scraps, gsize n_scraps)
{
  GString *text = g_string_new (NULL);

  for (gint i = g_rand_int_range (rand, 1, 24); i > 0; i--)
    g_string_append (text, scraps[g_rand_int_range (rand, 0, n_scraps)]);
  return text;
}

/* A condition may switch off what stands inside it, and one that is never closed any of the code.
 */
static gboolean
ends_in_a_condition (const gchar *text)
{
  gint depth = 0;

  for (; (text = strchr (text, '#')); text++)
    depth = MAX (depth + g_str_has_prefix (text, "#if") - g_str_has_prefix (text, "#endif"), 0);
  return depth > 0;
}

GST_START_TEST (any_code_keeps_its_lines_or_is_refused)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint n_assembled = 0;

  for (gint i = 0; i < 4000; i++) {
    g_autoptr (GString) before = scramble (rand, glsl_scraps, G_N_ELEMENTS (glsl_scraps));
    g_autoptr (GString) after = scramble (rand, glsl_scraps, G_N_ELEMENTS (glsl_scraps));
    g_autofree gchar *text = g_strconcat (before->str, " \n777;\n", after->str, NULL);
    g_autoptr (GlfxSource) source = source_of (text);
    g_autoptr (GlfxCode) original = glfx_code_from_text (NULL, source->text);
    g_autoptr (GError) error = NULL;
    g_autoptr (GlfxAssembly) assembly = assemble (GLFX_SOURCE_FRAGMENT + i % 2, source,
        &versions[i % G_N_ELEMENTS (versions)].compiler, &error);

    if (!assembly) {
      fail_unless (g_str_has_prefix (error->message, "a.glsl:"), "%s", error->message);
      continue;
    }
    const guint line = find_line (assembly->fragment, "777");
    if (line == 0 && (ends_in_a_condition (before->str) || ends_in_a_condition (text)))
      continue;
    fail_unless (line > 0, "%s", text);
    fail_unless (g_array_index (assembly->fragment->places, GlfxPlace, line - 1).line ==
            find_line (original, "777"),
        "%s", text);
    n_assembled++;
  }
  fail_unless (n_assembled > 1000, "%u", n_assembled);
}
GST_END_TEST

GST_START_TEST (any_uniforms_give_finite_numbers_or_an_error)
{
  static const gchar *const scraps[] = { "k=", "n=", "w[1]=", "u", ",", ";", " ", "<", ">", "(",
    ")", "(float)", "vec2", "\"", "'", "\\", "1", "0.5", "e99", "inf", "-", "0xff102030", "#",
    "é" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  guint n_numbers = 0;

  for (gint i = 0; i < 20000; i++) {
    g_autoptr (GString) text = scramble (rand, scraps, G_N_ELEMENTS (scraps));
    g_autoptr (GError) error = NULL;
    g_autoptr (GArray) settings = glfx_settings_parse (g_string_prepend (text, "a=")->str, &error);
    g_autoptr (GArray) numbers = settings
        ? glfx_setting_get_numbers (&g_array_index (settings, GlfxSetting, 0), 4, &error)
        : NULL;

    fail_unless (numbers || g_utf8_validate (error->message, -1, NULL), "%s", text->str);
    for (guint n = 0; numbers && n < numbers->len; n++, n_numbers++)
      fail_unless (isfinite ((gfloat) g_array_index (numbers, gdouble, n)), "%s", text->str);
  }
  fail_unless (n_numbers > 100, "%u", n_numbers);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, each_drivers_log_is_translated, logs);
  add_table_test (tests, both_stages_get_a_version_that_the_context_has, versions);
  tcase_add_test (tests, any_code_keeps_its_lines_or_is_refused);
  tcase_add_test (tests, any_uniforms_give_finite_numbers_or_an_error);
}
