/* Finds a GL display for an element, also on a machine that has no screen. */
#pragma once

#include <gst/gl/gl.h>

/* Makes sure that `element` has a display: a neighbour's, the application's, or else the best
 * that works. `display` is the field that the element's set_context fills.
 * `other_context` receives the application's GL context, if there is one; the caller owns both.
 * Returns FALSE after posting an error. */
gboolean glfx_display_ensure (
    GstElement *element, GstGLDisplay **display, GstGLContext **other_context);

/* Call before answering any query. If it asks for a GL display, this finds one first, in any
 * state, so that stock GL neighbours do not take a default display that cannot work. */
void glfx_display_prepare_query (
    GstElement *element, GstQuery *query, GstGLDisplay **display, GstGLContext **other_context);
