#include "render/canvas.h"

#include <gst/gl/gstglfuncs.h>

#include "render/faults.h"
#include "render/program.h"

/* GLES2's headers lack these. */
enum {
  UNPACK_ROW_LENGTH = 0x0CF2,
  PACK_ROW_LENGTH = 0x0D02,
};

static gboolean
is_renderer (GstGLContext *context, const gchar *pattern)
{
  const gchar *renderer = (const gchar *) context->gl_vtable->GetString (GL_RENDERER);

  return renderer && g_regex_match_simple (pattern, renderer, 0, 0);
}

static void
read_debug_switches (GlfxCanvas *canvas)
{
  enum {
    NO_FUSION = 1 << 0,
    NO_PACKING = 1 << 1,
    AS_GPU = 1 << 2
  };
  static const GDebugKey keys[] = {
    { "no-fusion", NO_FUSION },
    { "no-packing", NO_PACKING },
    { "as-gpu", AS_GPU },
  };
  const guint switches = g_parse_debug_string (g_getenv ("GLFX_DEBUG"), keys, G_N_ELEMENTS (keys));

  canvas->software =
      is_renderer (canvas->context, "llvmpipe|softpipe|SwiftShader") && !(switches & AS_GPU);
  canvas->fusion = !(switches & NO_FUSION);
  canvas->packing = canvas->software && !(switches & NO_PACKING);
}

GlfxCanvas *
glfx_canvas_new (GstGLContext *context)
{
  static const gfloat corners[] = { 0, 0, 1, 0, 0, 1, 1, 1 };
  const GstGLFuncs *gl = context->gl_vtable;
  GlfxCanvas *canvas = g_new0 (GlfxCanvas, 1);

  canvas->context = gst_object_ref (context);
  read_debug_switches (canvas);
  canvas->storage = glfx_storage_for_pictures (context, canvas->software);
  /* GL does not promise that the bits of a NaN survive, but llvmpipe keeps them. */
  canvas->widening = canvas->packing && canvas->storage.type == GL_FLOAT &&
      is_renderer (context, "llvmpipe") && G_BYTE_ORDER == G_LITTLE_ENDIAN;
  canvas->pool = glfx_pool_new (context);
  canvas->pictures = g_ptr_array_new_with_free_func (g_free);
  canvas->snippets = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) glfx_snippet_free);
  canvas->programs = glfx_program_cache_new ();

  gl->GenFramebuffers (1, &canvas->framebuffer);
  if (gl->GenVertexArrays)
    gl->GenVertexArrays (1, &canvas->quad_array);
  gl->GenBuffers (1, &canvas->quad_buffer);
  gl->BindBuffer (GL_ARRAY_BUFFER, canvas->quad_buffer);
  gl->BufferData (GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
  return canvas;
}

void
glfx_canvas_free (GlfxCanvas *canvas)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  gl->DeleteBuffers (1, &canvas->quad_buffer);
  if (canvas->quad_array)
    gl->DeleteVertexArrays (1, &canvas->quad_array);
  gl->DeleteFramebuffers (1, &canvas->framebuffer);

  g_hash_table_unref (canvas->programs);
  g_hash_table_unref (canvas->snippets);
  g_ptr_array_unref (canvas->pictures);
  glfx_pool_free (canvas->pool);
  gst_object_unref (canvas->context);
  g_free (canvas);
}

/* GStreamer 1.28 leaves the row length of its last download set. */
static void
reset_row_layout (GstGLContext *context)
{
  const GstGLFuncs *gl = context->gl_vtable;

  gl->PixelStorei (GL_PACK_ALIGNMENT, 4);
  gl->PixelStorei (GL_UNPACK_ALIGNMENT, 4);
  if (!glfx_context_is_gles2 (context)) {
    gl->PixelStorei (PACK_ROW_LENGTH, 0);
    gl->PixelStorei (UNPACK_ROW_LENGTH, 0);
  }
}

void
glfx_canvas_begin (GlfxCanvas *canvas, const GstVideoInfo *info, gdouble time)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  canvas->frame = (GlfxRect){ .max = { info->width, info->height } };
  canvas->pixel_aspect = info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1;
  canvas->transfer = info->colorimetry.transfer;
  canvas->time = time;
  canvas->overshoots = FALSE;
  canvas->n_frames++;

  glfx_faults_forget (canvas->context);
  gl->GetIntegerv (GL_VIEWPORT, canvas->outer_viewport);
  gl->Disable (GL_BLEND);
  gl->Disable (GL_CULL_FACE);
  gl->Disable (GL_SCISSOR_TEST);
  gl->ActiveTexture (GL_TEXTURE0);
  reset_row_layout (canvas->context);
}

gboolean
glfx_canvas_end (GlfxCanvas *canvas, GError **error)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  const gint *viewport = canvas->outer_viewport;

  /* An attachment would keep the texture alive after its owner has deleted it. */
  gl->BindFramebuffer (GL_FRAMEBUFFER, canvas->framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->UseProgram (0);
  gl->Viewport (viewport[0], viewport[1], viewport[2], viewport[3]);

  if (!canvas->error && !glfx_faults_check (canvas->context, &canvas->error))
    g_prefix_error (&canvas->error, "Cannot draw the frame: ");

  g_ptr_array_set_size (canvas->pictures, 0);
  glfx_pool_end_frame (canvas->pool);
  glfx_program_cache_trim (canvas->programs, canvas->n_frames);

  if (!canvas->error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&canvas->error));
  return FALSE;
}

void
glfx_canvas_fail (GlfxCanvas *canvas, GError *error)
{
  if (canvas->error)
    g_error_free (error);
  else
    canvas->error = error;
}

gboolean
glfx_canvas_has_failed (const GlfxCanvas *canvas)
{
  return canvas->error != NULL;
}

gboolean
glfx_canvas_aim (GlfxCanvas *canvas, const GlfxTexture *texture, gint width, gint height)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  if (canvas->error)
    return FALSE;

  gl->BindFramebuffer (GL_FRAMEBUFFER, canvas->framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->id, 0);
  gl->Viewport (0, 0, width, height);
  if (gl->CheckFramebufferStatus (GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    g_set_error (&canvas->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "This GL context cannot draw into a %dx%d texture of the format needed", texture->width,
        texture->height);
  return !canvas->error;
}

void
glfx_canvas_wipe (GlfxCanvas *canvas)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  gl->ClearColor (0, 0, 0, 0);
  gl->Clear (GL_COLOR_BUFFER_BIT);
}

void
glfx_canvas_draw_quad (GlfxCanvas *canvas)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  if (canvas->quad_array)
    gl->BindVertexArray (canvas->quad_array);
  gl->BindBuffer (GL_ARRAY_BUFFER, canvas->quad_buffer);
  gl->VertexAttribPointer (GLFX_QUAD_ATTRIBUTE, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  gl->EnableVertexAttribArray (GLFX_QUAD_ATTRIBUTE);

  gl->DrawArrays (GL_TRIANGLE_STRIP, 0, 4);

  gl->DisableVertexAttribArray (GLFX_QUAD_ATTRIBUTE);
  gl->BindBuffer (GL_ARRAY_BUFFER, 0);
  if (canvas->quad_array)
    gl->BindVertexArray (0);
}
