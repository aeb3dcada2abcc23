#include "render/quad.h"

#include <gst/gl/gstglfuncs.h>

GlfxQuad
glfx_quad_new (GstGLContext *context)
{
  static const gfloat corners[] = { 0, 0, 1, 0, 0, 1, 1, 1 };
  const GstGLFuncs *gl = context->gl_vtable;
  GlfxQuad quad = { 0 };

  if (gl->GenVertexArrays)
    gl->GenVertexArrays (1, &quad.array);
  gl->GenBuffers (1, &quad.buffer);
  gl->BindBuffer (GL_ARRAY_BUFFER, quad.buffer);
  gl->BufferData (GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
  return quad;
}

void
glfx_quad_free (GlfxQuad quad, GstGLContext *context)
{
  context->gl_vtable->DeleteBuffers (1, &quad.buffer);
  if (quad.array)
    context->gl_vtable->DeleteVertexArrays (1, &quad.array);
}

void
glfx_quad_draw (GlfxQuad quad, GstGLContext *context)
{
  const GstGLFuncs *gl = context->gl_vtable;

  if (quad.array)
    gl->BindVertexArray (quad.array);
  gl->BindBuffer (GL_ARRAY_BUFFER, quad.buffer);
  gl->VertexAttribPointer (GLFX_QUAD_ATTRIBUTE, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  gl->EnableVertexAttribArray (GLFX_QUAD_ATTRIBUTE);
  gl->DrawArrays (GL_TRIANGLE_STRIP, 0, 4);
  gl->DisableVertexAttribArray (GLFX_QUAD_ATTRIBUTE);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
  if (quad.array)
    gl->BindVertexArray (0);
}
