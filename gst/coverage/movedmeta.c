#include "coverage/movedmeta.h"

#define META_NAME "GlfxMovedMeta"

/* Without tags, a custom meta is copied by every filter on the way. */
static gpointer
register_meta (gpointer unused)
{
  static const gchar *no_tags[] = { NULL };

  gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL);
  return NULL;
}

static GstCustomMeta *
find_meta (GstBuffer *buffer)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, register_meta, NULL);
  return gst_buffer_get_custom_meta (buffer, META_NAME);
}

void
glfx_moved_meta_read (GlfxFrameContext *frame)
{
  GstCustomMeta *meta = find_meta (frame->buffer);

  frame->moved_by = NULL;
  frame->boxes_are_older = FALSE;
  if (meta) {
    const GstStructure *mark = gst_custom_meta_get_structure (meta);

    frame->moved_by = gst_structure_get_string (mark, "effect");
    gst_structure_get_boolean (mark, "had-boxes", &frame->boxes_are_older);
  }
}

void
glfx_moved_meta_write (GstBuffer *buffer, const gchar *moved_by, gboolean has_boxes)
{
  GstCustomMeta *meta = find_meta (buffer);

  if (!meta)
    meta = gst_buffer_add_custom_meta (buffer, META_NAME);
  gst_structure_set (gst_custom_meta_get_structure (meta), "effect", G_TYPE_STRING, moved_by,
      "had-boxes", G_TYPE_BOOLEAN, has_boxes, NULL);
}
