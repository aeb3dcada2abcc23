#include "effects/shader/program.h"

#include <gst/gl/gstglfuncs.h>
#include <math.h>
#include <string.h>

#include "render/abilities.h"
#include "render/compile.h"

typedef struct {
  GLfloat position[2];
  GLfloat texcoord[2];
} Corner;

typedef struct {
  GLint location;
  gsize offset;
} Attribute;

/* As a fan, these are the two triangles that glshader draws. */
static const Corner corners[] = {
  { { -1, -1 }, { 0, 0 } },
  { { 1, -1 }, { 1, 0 } },
  { { 1, 1 }, { 1, 1 } },
  { { -1, 1 }, { 0, 1 } },
};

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

static gboolean
attach_stage (const GlfxUserProgram *program, GLenum type, const GlfxCode *code, GError **error)
{
  g_autofree gchar *log =
      glfx_compile_stage (program->context, program->handle, type, code->text->str);

  if (!log)
    return TRUE;

  g_autofree gchar *explanation = glfx_code_explain_log (code, log);
  return glfx_shader_fail (error, "%s", explanation);
}

static gboolean
link_stages (
    const GlfxUserProgram *program, GlfxSource *const sources[GLFX_N_SOURCES], GError **error)
{
  g_autofree gchar *log = glfx_link_program (program->context, program->handle);

  if (!log)
    return TRUE;

  g_autoptr (GString) names = g_string_new (NULL);
  for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++) {
    if (sources[role])
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", sources[role]->name);
  }
  return glfx_shader_fail (error, "%s: the shaders do not link: %s", names->str, log);
}

static gboolean
find_attributes (GlfxUserProgram *program, GError **error)
{
  const GstGLFuncs *gl = program->context->gl_vtable;
  GLint n_attributes = 0;

  gl->GetProgramiv (program->handle, GL_ACTIVE_ATTRIBUTES, &n_attributes);
  for (gint i = 0; i < n_attributes; i++) {
    gchar name[256] = "";
    GLint size;
    GLenum type;

    gl->GetActiveAttrib (program->handle, i, sizeof name, NULL, &size, &type, name);
    Attribute attribute = { .location = gl->GetAttribLocation (program->handle, name) };
    if (g_str_equal (name, "a_position") || g_str_equal (name, "position") ||
        g_str_equal (name, "glfx_corner"))
      attribute.offset = offsetof (Corner, position);
    else if (g_str_equal (name, "a_texcoord") || g_str_equal (name, "texCoord"))
      attribute.offset = offsetof (Corner, texcoord);
    else if (g_str_has_prefix (name, "gl_") && g_str_has_suffix (name, "ID"))
      continue;
    else
      return glfx_shader_fail (error,
          "The vertex shader reads %s, but the attributes are a_position (or position) and "
          "a_texcoord (or texCoord)",
          name);
    g_array_append_val (program->attributes, attribute);
  }
  return TRUE;
}

static void
upload_corners (GlfxUserProgram *program)
{
  const GstGLFuncs *gl = program->context->gl_vtable;

  if (gl->GenVertexArrays)
    gl->GenVertexArrays (1, &program->vertex_array);
  gl->GenBuffers (1, &program->corners);
  gl->BindBuffer (GL_ARRAY_BUFFER, program->corners);
  gl->BufferData (GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
}

GlfxUserProgram *
glfx_user_program_new (
    GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES], GError **error)
{
  const GlfxCompiler compiler = describe_compiler (context);
  g_autoptr (GlfxAssembly) assembly = glfx_assemble (sources, &compiler, error);

  if (!assembly)
    return NULL;

  g_autoptr (GlfxUserProgram) program = g_new (GlfxUserProgram, 1);
  *program = (GlfxUserProgram){
    .context = gst_object_ref (context),
    .handle = context->gl_vtable->CreateProgram (),
    .declared = g_hash_table_ref (assembly->uniforms),
    .is_shadertoy = assembly->is_shadertoy,
    .is_whole = sources[GLFX_SOURCE_FRAGMENT] != NULL,
    .attributes = g_array_new (FALSE, FALSE, sizeof (Attribute)),
  };
  if (!attach_stage (program, GL_VERTEX_SHADER, assembly->vertex, error) ||
      !attach_stage (program, GL_FRAGMENT_SHADER, assembly->fragment, error) ||
      !link_stages (program, sources, error) || !find_attributes (program, error))
    return NULL;

  program->canary = context->gl_vtable->GetUniformLocation (program->handle, "glfx_canary");
  upload_corners (program);
  program->slots = glfx_slots_read (context, program->handle, error);
  return program->slots ? g_steal_pointer (&program) : NULL;
}

void
glfx_user_program_free (GlfxUserProgram *program)
{
  const GstGLFuncs *gl = program->context->gl_vtable;

  if (program->vertex_array)
    gl->DeleteVertexArrays (1, &program->vertex_array);
  gl->DeleteBuffers (1, &program->corners);
  gl->DeleteProgram (program->handle);
  g_clear_pointer (&program->slots, g_array_unref);
  g_array_unref (program->attributes);
  g_hash_table_unref (program->declared);
  gst_object_unref (program->context);
  g_free (program);
}

void
glfx_user_program_draw (gconstpointer data)
{
  const GlfxUserProgram *program = data;
  const GstGLFuncs *gl = program->context->gl_vtable;

  if (program->vertex_array)
    gl->BindVertexArray (program->vertex_array);
  gl->BindBuffer (GL_ARRAY_BUFFER, program->corners);
  for (guint i = 0; i < program->attributes->len; i++) {
    const Attribute *attribute = &g_array_index (program->attributes, Attribute, i);

    gl->VertexAttribPointer (attribute->location, 2, GL_FLOAT, GL_FALSE, sizeof (Corner),
        GSIZE_TO_POINTER (attribute->offset));
    gl->EnableVertexAttribArray (attribute->location);
  }

  gl->DrawArrays (GL_TRIANGLE_FAN, 0, G_N_ELEMENTS (corners));

  for (guint i = 0; i < program->attributes->len; i++)
    gl->DisableVertexAttribArray (g_array_index (program->attributes, Attribute, i).location);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
  if (program->vertex_array)
    gl->BindVertexArray (0);
}
