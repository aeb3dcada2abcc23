#include "elements.h"

#define PACKAGE "glfx"

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, glfx, "OpenGL post-processing for video",
    glfx_private_register_elements, GLFX_VERSION, "LGPL", PACKAGE, PACKAGE)
