#include "render/canary.h"

#include <gst/gl/gstglfuncs.h>

gboolean
glfx_canary_survives (GstGLContext *context, const GlfxProgram *program)
{
  static const guint8 expected[] = { 51, 153, 204, 255 };
  const GstGLFuncs *gl = context->gl_vtable;
  const gboolean scissors = gl->IsEnabled (GL_SCISSOR_TEST);
  GLint outer_framebuffer, outer_texture, viewport[4];
  GLuint framebuffer, texture;
  guint8 pixel[4] = { 0 };

  gl->GetIntegerv (GL_FRAMEBUFFER_BINDING, &outer_framebuffer);
  gl->GetIntegerv (GL_TEXTURE_BINDING_2D, &outer_texture);
  gl->GetIntegerv (GL_VIEWPORT, viewport);
  gl->GenTextures (1, &texture);
  gl->BindTexture (GL_TEXTURE_2D, texture);
  gl->TexImage2D (GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  gl->BindTexture (GL_TEXTURE_2D, outer_texture);
  gl->GenFramebuffers (1, &framebuffer);
  gl->BindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  gl->Disable (GL_SCISSOR_TEST);
  gl->Viewport (0, 0, 1, 1);

  if (program) {
    glfx_program_draw (program, NULL);
  } else {
    gl->ClearColor (expected[0] / 255.F, expected[1] / 255.F, expected[2] / 255.F, 1);
    gl->Clear (GL_COLOR_BUFFER_BIT);
  }
  gl->ReadPixels (0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);

  gl->BindFramebuffer (GL_FRAMEBUFFER, outer_framebuffer);
  gl->DeleteFramebuffers (1, &framebuffer);
  gl->DeleteTextures (1, &texture);
  gl->Viewport (viewport[0], viewport[1], viewport[2], viewport[3]);
  if (scissors)
    gl->Enable (GL_SCISSOR_TEST);

  gint error = 0;
  for (gsize i = 0; i < sizeof pixel; i++)
    error = MAX (error, ABS (pixel[i] - expected[i]));
  return error <= 1;
}
