/* Errors and warnings for the user. */
#pragma once

#include <gst/gst.h>

/* Sets @error to a printf-style message about a bad setting, and evaluates to FALSE. */
#define GLFX_REFUSE(error, ...) \
  (g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, __VA_ARGS__), FALSE)

/* Posts @error on the bus as an error or a warning, with its own domain, code and text. */
void glfx_post (GstElement *element, GstMessageType type, const GError *error);
