#include "vision/analyser.h"

#define PACKAGE "glfx"

static gboolean
register_elements (GstPlugin *plugin)
{
  gboolean good = GST_ELEMENT_REGISTER (glfxbodies, plugin) &&
      GST_ELEMENT_REGISTER (glfxfaces, plugin) && GST_ELEMENT_REGISTER (glfxperson, plugin);

#ifdef HAVE_FOLLOW
  good = good && GST_ELEMENT_REGISTER (glfxfollow, plugin);
#endif
#ifdef HAVE_TEXT
  good = good && GST_ELEMENT_REGISTER (glfxtext, plugin);
#endif
  return good;
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, glfxvision,
    "Finds faces, people, text and marked things for glfx's effects", register_elements,
    GLFX_VERSION, "LGPL", PACKAGE, PACKAGE)
