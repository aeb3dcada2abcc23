/* Writes out the shaders that glfxshader would give to several kinds of GL, for a validator. */

#include "shader/assemble/assembly.h"

static const gchar *const roles[GLFX_N_SOURCES] = {
  [GLFX_SOURCE_VERTEX] = "vertex",
  [GLFX_SOURCE_VERTEX_MODIFIER] = "vertex-modifier",
  [GLFX_SOURCE_FRAGMENT] = "fragment",
  [GLFX_SOURCE_MODIFIER] = "modifier",
};

static const GlfxCompiler compilers[] = {
  { .newest = { 100, TRUE } },
  { .newest = { 120, FALSE } },
  { .newest = { 300, TRUE } },
  { .newest = { 330, FALSE } },
};

static gboolean
write_stage (const gchar *stem, const gchar *suffix, const GlfxCode *code, GError **error)
{
  g_autofree gchar *path = g_strconcat (stem, suffix, NULL);

  return g_file_set_contents (path, code->text->str, -1, error);
}

static gboolean
write_programs (GlfxSourceRole role, const gchar *path, const gchar *folder, GError **error)
{
  g_autoptr (GlfxSource) source = glfx_source_read (path, error);
  GlfxSource *sources[GLFX_N_SOURCES] = { NULL };

  sources[role] = source;
  for (gsize i = 0; source && i < G_N_ELEMENTS (compilers); i++) {
    g_autoptr (GlfxAssembly) assembly = glfx_assemble (sources, &compilers[i], error);
    g_autofree gchar *stem = g_strdup_printf ("%s/%u", folder, compilers[i].newest.number);

    if (!assembly || !write_stage (stem, ".vert", assembly->vertex, error) ||
        !write_stage (stem, ".frag", assembly->fragment, error))
      return FALSE;
  }
  return source != NULL;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  for (GlfxSourceRole role = 0; argc == 4 && role < GLFX_N_SOURCES; role++) {
    if (!g_str_equal (argv[1], roles[role]))
      continue;
    if (write_programs (role, argv[2], argv[3], &error))
      return 0;
    g_printerr ("%s\n", error->message);
    return 1;
  }
  g_printerr ("Usage: assemble [vertex-]modifier|fragment|vertex FILE FOLDER\n");
  return 2;
}
