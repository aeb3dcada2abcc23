#include "render/faults.h"

#include <gst/gl/gstglfuncs.h>

enum {
  CONTEXT_LOST = 0x0507,
  /* A lost context may report errors for ever. */
  MAX_STALE_ERRORS = 16,
};

void
glfx_faults_forget (GstGLContext *context)
{
  for (guint i = 0; i < MAX_STALE_ERRORS && !glfx_faults_check (context, NULL); i++)
    continue;
}

gboolean
glfx_faults_check (GstGLContext *context, GError **error)
{
  const GLenum fault = context->gl_vtable->GetError ();

  if (fault == GL_OUT_OF_MEMORY)
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, "GL is out of memory");
  else if (fault == CONTEXT_LOST)
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "the GL context was lost");
  else if (fault != GL_NO_ERROR)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "GL error 0x%04x", fault);
  return fault == GL_NO_ERROR;
}
