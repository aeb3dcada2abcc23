#include "shader/run/userprogram.h"

#include <gst/gl/gstglfuncs.h>
#include <math.h>

#include "render/abilities.h"

static GlfxCompiler
describe_compiler (GstGLContext *context)
{
  const gchar *text = (const gchar *) context->gl_vtable->GetString (GL_SHADING_LANGUAGE_VERSION);
  const gdouble version = text ? g_ascii_strtod (text + strcspn (text, G_CSET_DIGITS), NULL) : 0;
  const gboolean es = gst_gl_context_get_gl_api (context) == GST_GL_API_GLES2;

  return (GlfxCompiler){
    .newest = { lround (version * 100), es },
    .skips_draws = version < 1.25 && glfx_abilities_of (context)->reads_back,
    .has_es3 = version >= 3.3 && gst_gl_context_check_feature (context, "GL_ARB_ES3_compatibility"),
    .has_conversions = es && version >= 3.1 &&
        gst_gl_context_check_feature (context, "GL_EXT_shader_implicit_conversions"),
  };
}

/* Puts a compiler's complaint in terms of what the user gave. */
static void
explain (const GError *fault, const GlfxCode *code, GlfxSource *const sources[GLFX_N_SOURCES],
    GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (fault->code == GST_GLSL_ERROR_LINK) {
    for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++) {
      if (sources[role])
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", sources[role]->name);
    }
    g_string_append (text, ": the shaders do not link: ");
  }

  g_autofree gchar *log = fault->code == GST_GLSL_ERROR_COMPILE
      ? glfx_code_explain_log (code, fault->message)
      : g_strdup (fault->message);
  (void) glfx_shader_fail (error, "%s%s", text->str, log);
}

static GlfxUserProgram *
compile (GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES],
    const GlfxCompiler *compiler, GError **error)
{
  g_autoptr (GlfxAssembly) assembly = glfx_assemble (sources, compiler, error);
  g_autoptr (GError) fault = NULL;
  const gchar *failed = NULL;

  if (!assembly)
    return NULL;

  const gchar *vertex = assembly->vertex->text->str;
  g_autoptr (GlfxProgram) linked =
      glfx_program_new (context, vertex, assembly->fragment->text->str, &failed, &fault);
  if (!linked) {
    explain (fault, failed == vertex ? assembly->vertex : assembly->fragment, sources, error);
    return NULL;
  }

  GArray *slots = glfx_slots_read (linked, error);
  if (!slots)
    return NULL;

  GlfxUserProgram *program = g_rc_box_new (GlfxUserProgram);
  *program = (GlfxUserProgram){ g_steal_pointer (&linked), slots,
    g_hash_table_ref (assembly->uniforms), assembly->is_shadertoy,
    .is_whole = sources[GLFX_SOURCE_FRAGMENT] != NULL, assembly->reads_levels, assembly->discards };
  return program;
}

static void
clear_program (gpointer data)
{
  GlfxUserProgram *program = data;

  glfx_program_free (program->linked);
  g_array_unref (program->slots);
  g_hash_table_unref (program->declared);
}

static void
unref_program (gpointer program)
{
  g_rc_box_release_full (program, clear_program);
}

/* Shaders from desktop programs take liberties that only newer GLSL allows, so one that fails is
 * tried again in the newest version. If both fail, the error is that of the first try. */
static GlfxUserProgram *
compile_with_fallback (
    GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES], GError **error)
{
  GlfxCompiler compiler = describe_compiler (context);
  GlfxUserProgram *program = compile (context, sources, &compiler, error);

  if (program || compiler.newest.number < 130)
    return program;
  compiler.prefers_newest = TRUE;
  program = compile (context, sources, &compiler, NULL);
  if (program)
    g_clear_error (error);
  return program;
}

static void
add_declared (gpointer name, gpointer length, gpointer all)
{
  g_hash_table_insert (all, g_strdup (name), length);
}

GlfxUserShader *
glfx_user_shader_new (GstGLContext *context, GlfxRecipe *recipe, GError **error)
{
  g_autoptr (GlfxUserShader) shader = g_new (GlfxUserShader, 1);
  g_autoptr (GHashTable) declared = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  *shader = (GlfxUserShader){ recipe, g_ptr_array_new_with_free_func (unref_program) };
  for (guint i = 0; i < recipe->n_passes; i++) {
    GlfxSource *const *sources = recipe->passes[i].sources;
    const gboolean is_repeat = i > 0 &&
        sources[GLFX_SOURCE_FRAGMENT] == recipe->passes[i - 1].sources[GLFX_SOURCE_FRAGMENT];
    GlfxUserProgram *program = is_repeat ? g_rc_box_acquire (shader->programs->pdata[i - 1])
                                         : compile_with_fallback (context, sources, error);

    if (!program)
      return NULL;
    g_ptr_array_add (shader->programs, program);
    recipe->is_flipped |= program->is_shadertoy;
    if (!is_repeat) {
      g_hash_table_foreach (program->declared, add_declared, declared);
      g_hash_table_unref (program->declared);
      program->declared = g_hash_table_ref (declared);
    }
  }
  shader->pointwise = glfx_pointwise_new (context, recipe->passes[0].sources);
  return g_steal_pointer (&shader);
}

void
glfx_user_shader_free (GlfxUserShader *shader)
{
  g_clear_pointer (&shader->pointwise, glfx_pointwise_free);
  g_ptr_array_unref (shader->programs);
  glfx_recipe_free (shader->recipe);
  g_free (shader);
}
