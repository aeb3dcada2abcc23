#include "bin/textures.h"

#include <gst/gl/gstglfuncs.h>

#include "render/faults.h"

static GstGLMemory *
texture_at (GstBuffer *textures, guint plane)
{
  return GST_GL_MEMORY_CAST (gst_buffer_peek_memory (textures, plane));
}

typedef struct {
  GstBuffer *from, *to;
  gboolean done;
} Copy;

static gboolean
needs_download (GstMemory *memory)
{
  return gst_is_gl_memory_pbo (memory) &&
      GST_MEMORY_FLAG_IS_SET (memory, GST_GL_BASE_MEMORY_TRANSFER_NEED_DOWNLOAD);
}

static void
start_download (GstGLContext *context, gpointer data)
{
  Copy *copy = data;

  glfx_faults_forget (context);
  for (guint i = 0; i < gst_buffer_n_memory (copy->from); i++) {
    GstMemory *memory = gst_buffer_peek_memory (copy->from, i);

    if (needs_download (memory))
      gst_gl_memory_pbo_download_transfer ((GstGLMemoryPBO *) memory);
  }
  copy->done = glfx_faults_check (context, NULL);
}

gboolean
glfx_textures_start_download (GstBuffer *textures)
{
  Copy copy = { textures };

  for (guint i = 0; i < gst_buffer_n_memory (textures); i++) {
    if (needs_download (gst_buffer_peek_memory (textures, i))) {
      gst_gl_context_thread_add (texture_at (textures, 0)->mem.context, start_download, &copy);
      return copy.done;
    }
  }
  return TRUE;
}

/* gst_gl_memory_copy_teximage() would take both textures to have the same target. */
static gboolean
copy_plane (GstGLContext *context, GstGLMemory *from, GstGLMemory *to)
{
  const GstGLFuncs *gl = context->gl_vtable;
  GLenum target = gst_gl_texture_target_to_gl (to->tex_target);
  GstMapInfo read, written;

  if (!gst_memory_map (GST_MEMORY_CAST (from), &read, GST_MAP_READ | GST_MAP_GL))
    return FALSE;

  gboolean done = gst_memory_map (GST_MEMORY_CAST (to), &written, GST_MAP_WRITE | GST_MAP_GL);

  if (done) {
    gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
        gst_gl_texture_target_to_gl (from->tex_target), from->tex_id, 0);
    done = gst_gl_context_check_framebuffer_status (context, GL_FRAMEBUFFER);
    gl->BindTexture (target, to->tex_id);
    gl->CopyTexSubImage2D (target, 0, 0, 0, 0, 0, gst_gl_memory_get_texture_width (to),
        gst_gl_memory_get_texture_height (to));
    gl->BindTexture (target, 0);
    gst_memory_unmap (written.memory, &written);
  }
  gst_memory_unmap (read.memory, &read);
  return done;
}

static void
copy_planes (GstGLContext *context, gpointer data)
{
  Copy *copy = data;
  GstGLSyncMeta *sync = gst_buffer_get_gl_sync_meta (copy->to);
  const GstGLFuncs *gl = context->gl_vtable;
  GLuint framebuffer;

  glfx_faults_forget (context);
  gl->GenFramebuffers (1, &framebuffer);
  gl->BindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  for (guint i = 0; i < gst_buffer_n_memory (copy->to) && copy->done; i++)
    copy->done = copy_plane (context, texture_at (copy->from, i), texture_at (copy->to, i));
  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->DeleteFramebuffers (1, &framebuffer);
  copy->done &= glfx_faults_check (context, NULL);
  if (sync)
    gst_gl_sync_meta_set_sync_point (sync, context);
}

gboolean
glfx_textures_copy (GstGLContext *context, GstBuffer *from, GstBuffer *to)
{
  Copy copy = { from, to, TRUE };

  gst_gl_context_thread_add (context, copy_planes, &copy);
  return copy.done;
}
