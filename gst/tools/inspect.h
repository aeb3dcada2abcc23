/* What glfx-render needs to know of EFFECTS before it starts. */

#pragma once

#include <gst/gst.h>

/* Fails if the effects of the glfxbin @bin could change nothing here. */
gboolean effects_check (GstElement *bin, GError **error);
