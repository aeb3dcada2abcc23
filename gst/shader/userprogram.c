#include "shader/userprogram.h"

#include <gst/gl/gstglfuncs.h>
#include <math.h>
#include <string.h>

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

GlfxUserProgram *
glfx_user_program_new (
    GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES], GError **error)
{
  const GlfxCompiler compiler = describe_compiler (context);
  g_autoptr (GlfxAssembly) assembly = glfx_assemble (sources, &compiler, error);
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

  const GlfxUserProgram program = { g_steal_pointer (&linked), slots,
    g_hash_table_ref (assembly->uniforms), assembly->is_shadertoy,
    .is_whole = sources[GLFX_SOURCE_FRAGMENT] != NULL };
  return g_memdup2 (&program, sizeof program);
}

void
glfx_user_program_free (GlfxUserProgram *program)
{
  glfx_program_free (program->linked);
  g_array_unref (program->slots);
  g_hash_table_unref (program->declared);
  g_free (program);
}
