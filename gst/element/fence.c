#include "element/fence.h"

#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

static void
set_fence (GstGLContext *context, gpointer buffer)
{
  const gboolean is_shared = gst_gl_context_is_shared (context);

  /* Planes that wait in system memory would be uploaded by their reader, after the fence. */
  for (guint i = 0; is_shared && i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    GstMapInfo map;

    if (gst_is_gl_memory (memory) && gst_memory_map (memory, &map, GST_MAP_READ | GST_MAP_GL))
      gst_memory_unmap (memory, &map);
  }
  gst_gl_sync_meta_set_sync_point (gst_buffer_get_gl_sync_meta (buffer), context);
  if (is_shared && !context->gl_vtable->FenceSync)
    context->gl_vtable->Finish ();
}

static gboolean
is_in_gl (GstBuffer *frame)
{
  return gst_buffer_n_memory (frame) > 0 && gst_is_gl_memory (gst_buffer_peek_memory (frame, 0));
}

void
glfx_fence_frame (GstBuffer *frame)
{
  GstGLSyncMeta *sync = gst_buffer_get_gl_sync_meta (frame);

  if (!is_in_gl (frame))
    return;
  if (!sync) {
    sync = gst_buffer_add_gl_sync_meta (
        GST_GL_BASE_MEMORY_CAST (gst_buffer_peek_memory (frame, 0))->context, frame);
    GST_META_FLAG_SET (sync, GST_META_FLAG_POOLED);
  }
  gst_gl_context_thread_add (sync->context, set_fence, frame);
}

GstBuffer *
glfx_fence_passing_frame (GstBuffer *frame)
{
  const gboolean is_writable = gst_buffer_is_writable (frame);

  /* A frame that others hold too keeps its maker's fence. */
  if (!is_in_gl (frame) || (!is_writable && gst_buffer_get_gl_sync_meta (frame)))
    return frame;
  frame = is_writable ? frame : gst_buffer_copy (frame);
  glfx_fence_frame (frame);
  return frame;
}
