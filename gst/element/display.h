/* Finds a GL display for an element, also on a machine that has no screen. */
#pragma once

#include <gst/gl/gl.h>

/* Call before each change of state. On the way to READY it makes sure that @element has a display:
 * a neighbour's, the application's, or else the best that works. Returns FALSE after posting an
 * error. */
gboolean glfx_display_ensure (GstGLBaseFilter *element, GstStateChange transition);

/* Call before answering any query. If it asks for a GL display, this finds one first, in any
 * state, so that stock GL neighbours do not take a default display that cannot work. */
void glfx_display_prepare_query (GstGLBaseFilter *element, GstQuery *query);
