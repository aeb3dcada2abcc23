#include "compat/quirks.h"

#include <gst/gl/gstglfuncs.h>

/* GLES2's headers lack these. */
enum {
  UNPACK_ROW_LENGTH = 0x0CF2,
  PACK_ROW_LENGTH = 0x0D02,
};

/* The running GStreamer's version, as 100 x minor + micro: 1.28.3 is 2803. */
static guint
get_version (void)
{
  guint major, minor, micro, nano;

  gst_version (&major, &minor, &micro, &nano);
  return 100 * minor + micro;
}

void
glfx_quirk_reset_row_layout (GstGLContext *context, gboolean is_gles2)
{
  const GstGLFuncs *gl = context->gl_vtable;

  gl->PixelStorei (GL_PACK_ALIGNMENT, 4);
  gl->PixelStorei (GL_UNPACK_ALIGNMENT, 4);
  if (!is_gles2) {
    gl->PixelStorei (PACK_ROW_LENGTH, 0);
    gl->PixelStorei (UNPACK_ROW_LENGTH, 0);
  }
}

gboolean
glfx_quirk_moves_boxes (GstElement *element)
{
  static const gchar *const movers[] = { "videoconvertscale", "videoflip", "videoscale", NULL };
  GstElementFactory *factory = gst_element_get_factory (element);

  return get_version () >= 2800 && factory && g_strv_contains (movers, GST_OBJECT_NAME (factory));
}

gboolean
glfx_quirk_check_analytics (GstBuffer *buffer, GError **error)
{
  const GType api = g_type_from_name ("GstAnalyticsRelationMetaAPI");
  const guint version = get_version ();

  if (version < 2800 || version >= 2803 || !api || !gst_buffer_get_meta (buffer, api))
    return TRUE;
  g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
      "GStreamer 1.28.%u loses analytics detections whenever a frame is copied, so \"roi\" would "
      "miss them: update to 1.28.3 or later",
      version % 100);
  return FALSE;
}
