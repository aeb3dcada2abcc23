/* glfxbin: effects on any raw video, with layers. */
#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE (glfxbin);
