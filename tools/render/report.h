/* Errors and remarks, in one line each. */
#pragma once

#include <glib.h>

/* Sets an error, and returns FALSE. */
gboolean fail (GError **error, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* Puts "cannot VERB 'PATH': " before an error, and returns FALSE. */
gboolean blame (GError **error, const gchar *verb, const gchar *path);
void say (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

/* FFmpeg's return codes say little, so its log gives the causes. This is its log callback. */
void note_complaint (void *context, int level, const char *format, va_list arguments);
/* The first error that FFmpeg has logged in this thread since the last call, or NULL. */
gchar *take_complaint (void);
/* Fails if FFmpeg's return @code is an error. */
gboolean succeeds (int code, GError **error);
