/* Whole pipelines, for what pushing frames through a rig cannot show. */
#pragma once

#include <gst/gst.h>

/* How long a test waits for something that must happen. */
#define PATIENCE (30 * GST_SECOND)

/* Parses a launch line, given as for printf. The pipeline draws with the shared GL context. */
GstElement *pipeline_new (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

/* Plays a pipeline to its end and stops it. Returns the text of its first error, or NULL. */
gchar *pipeline_error (GstElement *pipeline);

/* The same for one frame through a glfxbin, whose description is given as for printf. */
gchar *effects_error (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

/* What an error or a warning tells the user. Takes the message; NULL gives NULL. */
gchar *message_take_text (GstMessage *message);

/* Formats the arguments of the variadic function in which it stands. */
#define FORMAT_ARGUMENTS(format)                             \
  G_GNUC_EXTENSION ({                                        \
    va_list arguments;                                       \
    va_start (arguments, format);                            \
    gchar *formatted = g_strdup_vprintf (format, arguments); \
    va_end (arguments);                                      \
    formatted;                                               \
  })
