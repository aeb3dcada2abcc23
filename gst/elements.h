#pragma once

#include "glfx/glfx.h"

/* Exported for the plugin alone. The elements live in the library, so that they can share what it
 * hides from other effects. */
GLFX_API gboolean glfx_private_register_elements (GstPlugin *plugin);
