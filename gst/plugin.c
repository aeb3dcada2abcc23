#include <gst/gst.h>

#define PACKAGE "glfx"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return TRUE;
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, glfx, "OpenGL post-processing for video",
    plugin_init, "0.1.0", "LGPL", PACKAGE, PACKAGE)
