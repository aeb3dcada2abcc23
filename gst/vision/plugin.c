#include "vision/analyser.h"

#define PACKAGE "glfx"

static gboolean
register_elements (GstPlugin *plugin)
{
  return GST_ELEMENT_REGISTER (glfxbodies, plugin) && GST_ELEMENT_REGISTER (glfxfaces, plugin) &&
      GST_ELEMENT_REGISTER (glfxperson, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, glfxvision,
    "Finds faces and people for glfx's effects", register_elements, GLFX_VERSION, "LGPL", PACKAGE,
    PACKAGE)
