#include "render/compile.h"

#include <gst/gl/gstglfuncs.h>

#include "render/quad.h"

/* Takes the functions for a shader or for a program. Returns NULL if all went well. */
static gchar *
read_failure (GLuint object, GLenum status, void (GSTGLAPI *get) (GLuint, GLenum, GLint *),
    void (GSTGLAPI *get_log) (GLuint, GLsizei, GLsizei *, GLchar *))
{
  GLint succeeded = GL_FALSE, length = 0;

  get (object, status, &succeeded);
  if (succeeded)
    return NULL;

  get (object, GL_INFO_LOG_LENGTH, &length);
  if (length <= 1)
    return g_strdup ("GL gives no reason");

  gchar *log = g_malloc0 (length + 1);
  get_log (object, length, NULL, log);
  return g_strchomp (log);
}

gchar *
glfx_compile_stage (GstGLContext *context, guint program, guint type, const gchar *source)
{
  const GstGLFuncs *gl = context->gl_vtable;
  const GLuint stage = gl->CreateShader (type);

  GST_TRACE_OBJECT (context, "glfx compiles\n%s", source);
  gl->ShaderSource (stage, 1, &source, NULL);
  gl->CompileShader (stage);

  gchar *log = read_failure (stage, GL_COMPILE_STATUS, gl->GetShaderiv, gl->GetShaderInfoLog);
  gl->AttachShader (program, stage);
  gl->DeleteShader (stage);
  return log;
}

gchar *
glfx_link_program (GstGLContext *context, guint program)
{
  const GstGLFuncs *gl = context->gl_vtable;

  gl->LinkProgram (program);
  return read_failure (program, GL_LINK_STATUS, gl->GetProgramiv, gl->GetProgramInfoLog);
}

gchar *
glfx_build_program (
    GstGLContext *context, guint program, const gchar *vertex, const gchar *fragment)
{
  gchar *log = glfx_compile_stage (context, program, GL_VERTEX_SHADER, vertex);

  context->gl_vtable->BindAttribLocation (program, GLFX_QUAD_ATTRIBUTE, "corner");
  if (!log)
    log = glfx_compile_stage (context, program, GL_FRAGMENT_SHADER, fragment);
  return log ? log : glfx_link_program (context, program);
}
