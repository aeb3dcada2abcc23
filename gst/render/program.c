#include "render/program.h"

#include <gst/gl/gstglfuncs.h>

#include "render/debug.h"

typedef struct {
  GLint location, size;
  gsize offset;
} Attribute;

/* As a fan, these are the two triangles that glshader draws. */
static const GlfxCorner corners[] = {
  { { -1, -1 }, { 0, 0 } },
  { { 1, -1 }, { 1, 0 } },
  { { 1, 1 }, { 1, 1 } },
  { { -1, 1 }, { 0, 1 } },
};

/* @get and @get_log are GL's functions for a shader or for a program, whichever @object is. */
static gboolean
check_status (GLuint object, GLenum status, void (GSTGLAPI *get) (GLuint, GLenum, GLint *),
    void (GSTGLAPI *get_log) (GLuint, GLsizei, GLsizei *, GLchar *), GError **error)
{
  GLint succeeded = GL_FALSE, length = 0;

  get (object, status, &succeeded);
  if (succeeded)
    return TRUE;
  get (object, GL_INFO_LOG_LENGTH, &length);

  g_autofree gchar *log = g_malloc0 (MAX (length, 0) + 1);
  get_log (object, length, NULL, log);
  g_set_error_literal (error, GST_GLSL_ERROR,
      status == GL_LINK_STATUS ? GST_GLSL_ERROR_LINK : GST_GLSL_ERROR_COMPILE,
      *log ? g_strchomp (log) : "GL gives no reason");
  return FALSE;
}

/* GstGLSLStage is not used because it deletes a shader twice if that fails to compile. The second
 * time can delete another shader that has been given the same id. */
static gboolean
attach_stage (const GlfxProgram *program, GLenum type, const gchar *source,
    const gchar **failed_source, GError **error)
{
  const GstGLFuncs *gl = program->context->gl_vtable;
  const GLuint stage = gl->CreateShader (type);

  GST_TRACE_OBJECT (program->context, "glfx compiles\n%s", source);
  gl->ShaderSource (stage, 1, &source, NULL);
  gl->CompileShader (stage);

  const gboolean compiled =
      check_status (stage, GL_COMPILE_STATUS, gl->GetShaderiv, gl->GetShaderInfoLog, error);
  if (!compiled && failed_source)
    *failed_source = source;
  gl->AttachShader (program->handle, stage);
  gl->DeleteShader (stage);
  return compiled;
}

static gboolean
find_attributes (GlfxProgram *program, GError **error)
{
  const GstGLFuncs *gl = program->context->gl_vtable;
  GLint n_attributes = 0;

  gl->GetProgramiv (program->handle, GL_ACTIVE_ATTRIBUTES, &n_attributes);
  for (gint i = 0; i < n_attributes; i++) {
    gchar name[256] = "";
    GLint size;
    GLenum type;

    gl->GetActiveAttrib (program->handle, i, sizeof name, NULL, &size, &type, name);
    Attribute attribute = { gl->GetAttribLocation (program->handle, name), 2 };
    if (g_str_equal (name, "a_position") || g_str_equal (name, "position") ||
        g_str_equal (name, "glfx_corner"))
      attribute.offset = offsetof (GlfxCorner, position);
    else if (g_str_equal (name, "a_texcoord") || g_str_equal (name, "texCoord"))
      attribute.offset = offsetof (GlfxCorner, texcoord);
    else if (g_str_equal (name, "glfx_box"))
      attribute = (Attribute){ attribute.location, 4, offsetof (GlfxCorner, box) };
    else if (g_str_has_prefix (name, "gl_") && g_str_has_suffix (name, "ID"))
      continue;
    else {
      g_set_error (error, GST_GLSL_ERROR, GST_GLSL_ERROR_PROGRAM,
          "The vertex shader reads %s, but the attributes are a_position (or position) and "
          "a_texcoord (or texCoord)",
          name);
      return FALSE;
    }
    g_array_append_val (program->attributes, attribute);
  }
  return TRUE;
}

static void
upload_corners (GlfxProgram *program)
{
  const GstGLFuncs *gl = program->context->gl_vtable;

  if (gl->GenVertexArrays)
    gl->GenVertexArrays (1, &program->vertex_array);
  gl->GenBuffers (1, &program->triangles);
  gl->GenBuffers (1, &program->corners);
  gl->BindBuffer (GL_ARRAY_BUFFER, program->corners);
  gl->BufferData (GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
}

GlfxProgram *
glfx_program_new (GstGLContext *context, const gchar *vertex, const gchar *fragment,
    const gchar **failed_source, GError **error)
{
  const GstGLFuncs *gl = context->gl_vtable;
  const gint64 start = g_get_monotonic_time ();
  g_autoptr (GlfxProgram) program = g_new (GlfxProgram, 1);

  *program = (GlfxProgram){ gst_object_ref (context), gl->CreateProgram (),
    .attributes = g_array_new (FALSE, FALSE, sizeof (Attribute)) };
  if (!attach_stage (program, GL_VERTEX_SHADER, vertex, failed_source, error) ||
      !attach_stage (program, GL_FRAGMENT_SHADER, fragment, failed_source, error))
    return NULL;
  gl->LinkProgram (program->handle);
  if (!check_status (
          program->handle, GL_LINK_STATUS, gl->GetProgramiv, gl->GetProgramInfoLog, error) ||
      !find_attributes (program, error))
    return NULL;

  program->canary = glfx_program_locate (program, "glfx_canary");
  upload_corners (program);
  GLFX_LOG ("program", context, "compiled program %u in %.1f ms", program->handle,
      (g_get_monotonic_time () - start) / 1e3);
  return g_steal_pointer (&program);
}

void
glfx_program_free (GlfxProgram *program)
{
  const GstGLFuncs *gl = program->context->gl_vtable;

  if (program->vertex_array)
    gl->DeleteVertexArrays (1, &program->vertex_array);
  gl->DeleteBuffers (1, &program->corners);
  gl->DeleteBuffers (1, &program->triangles);
  gl->DeleteProgram (program->handle);
  g_array_unref (program->attributes);
  gst_object_unref (program->context);
  g_free (program);
}

gint
glfx_program_locate (const GlfxProgram *program, const gchar *uniform)
{
  return program->context->gl_vtable->GetUniformLocation (program->handle, uniform);
}

typedef void (GSTGLAPI *SetFloats) (GLint, GLsizei, const GLfloat *);
typedef void (GSTGLAPI *SetIntegers) (GLint, GLsizei, const GLint *);
typedef void (GSTGLAPI *SetMatrices) (GLint, GLsizei, GLboolean, const GLfloat *);

/* GStreamer's table of functions lacks the setters for unsigned integers and for matrices that are
 * not square. A context that compiled such a uniform has them. */
static gpointer
look_up_setter (GstGLContext *context, const GlfxType *type)
{
  g_autofree gchar *name = type->kind == GLFX_KIND_UINT
      ? g_strdup_printf ("glUniform%uuiv", type->rows)
      : g_strdup_printf ("glUniformMatrix%ux%ufv", type->columns, type->rows);

  return gst_gl_context_get_proc_address (context, name);
}

void
glfx_program_set (const GlfxProgram *program, gint location, const GlfxType *type, guint length,
    const gdouble *numbers)
{
  const GstGLFuncs *gl = program->context->gl_vtable;
  const guint count = length * GLFX_TYPE_WIDTH (type), rows = type->rows;
  GLfloat *floats = g_newa (GLfloat, count);
  GLint *integers = g_newa (GLint, count);

  for (guint i = 0; i < count; i++) {
    floats[i] = numbers[i];
    if (type->kind > GLFX_KIND_MATRIX)
      integers[i] = (guint32) (gint64) CLAMP (
          numbers[i], G_MININT32, type->kind == GLFX_KIND_UINT ? G_MAXUINT32 : G_MAXINT32);
  }

  if (type->kind == GLFX_KIND_FLOAT) {
    const SetFloats set[] = { gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv };

    set[rows - 1](location, length, floats);
  } else if (type->kind == GLFX_KIND_MATRIX) {
    const SetMatrices square[] = { gl->UniformMatrix2fv, gl->UniformMatrix3fv,
      gl->UniformMatrix4fv };
    const SetMatrices set = rows == type->columns
        ? square[rows - 2]
        : (SetMatrices) look_up_setter (program->context, type);

    set (location, length, GL_FALSE, floats);
  } else {
    const SetIntegers with_sign[] = { gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
      gl->Uniform4iv };
    const SetIntegers set = type->kind == GLFX_KIND_UINT
        ? (SetIntegers) look_up_setter (program->context, type)
        : with_sign[rows - 1];

    set (location, length, integers);
  }
}

void
glfx_program_draw (const GlfxProgram *program, const GArray *triangles)
{
  const GstGLFuncs *gl = program->context->gl_vtable;

  if (program->vertex_array)
    gl->BindVertexArray (program->vertex_array);
  gl->BindBuffer (GL_ARRAY_BUFFER, triangles ? program->triangles : program->corners);
  if (triangles)
    gl->BufferData (
        GL_ARRAY_BUFFER, triangles->len * sizeof (GlfxCorner), triangles->data, GL_STREAM_DRAW);
  for (guint i = 0; i < program->attributes->len; i++) {
    const Attribute *attribute = &g_array_index (program->attributes, Attribute, i);

    gl->VertexAttribPointer (attribute->location, attribute->size, GL_FLOAT, GL_FALSE,
        sizeof (GlfxCorner), GSIZE_TO_POINTER (attribute->offset));
    gl->EnableVertexAttribArray (attribute->location);
  }

  if (triangles)
    gl->DrawArrays (GL_TRIANGLES, 0, triangles->len);
  else
    gl->DrawArrays (GL_TRIANGLE_FAN, 0, G_N_ELEMENTS (corners));

  for (guint i = 0; i < program->attributes->len; i++)
    gl->DisableVertexAttribArray (g_array_index (program->attributes, Attribute, i).location);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
  if (program->vertex_array)
    gl->BindVertexArray (0);
}
