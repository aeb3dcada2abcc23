/* glfxgroup: an effect that is made of effects. */
#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE (glfxgroup);

/* Returns a new array of the analysers that its `effects` starts with. */
GPtrArray *glfx_group_list_analysers (GstElement *group);
