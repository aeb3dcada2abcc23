/* glfxgroup: an effect that is made of effects. */
#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE (glfxgroup);
