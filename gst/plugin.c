#include <gst/gst.h>

#include "bin/bin.h"

#define PACKAGE "glfx"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return GST_ELEMENT_REGISTER (glfxbin, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, glfx, "OpenGL post-processing for video",
    plugin_init, "0.1.0", "LGPL", PACKAGE, PACKAGE)
