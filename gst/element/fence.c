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
sends_gl_memory (GstPad *pad)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  return caps &&
      gst_caps_features_contains (
          gst_caps_get_features (caps, 0), GST_CAPS_FEATURE_MEMORY_GL_MEMORY);
}

static GstPadProbeReturn
on_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = info->data;
  GstGLSyncMeta *sync = gst_buffer_get_gl_sync_meta (buffer);

  /* A frame that others hold too has passed through untouched, with its maker's fence. */
  if (!sends_gl_memory (pad) || !gst_is_gl_memory (gst_buffer_peek_memory (buffer, 0)) ||
      (sync && !gst_buffer_is_writable (buffer)))
    return GST_PAD_PROBE_OK;
  if (!sync) {
    buffer = info->data = gst_buffer_make_writable (buffer);
    sync = gst_buffer_add_gl_sync_meta (
        GST_GL_BASE_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0))->context, buffer);
    GST_META_FLAG_SET (sync, GST_META_FLAG_POOLED);
  }
  gst_gl_context_thread_add (sync->context, set_fence, buffer);
  return GST_PAD_PROBE_OK;
}

gulong
glfx_fence_output (GstPad *pad)
{
  return gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, NULL, NULL);
}
