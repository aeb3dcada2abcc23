#include "report.h"

#include <gio/gio.h>
#include <unistd.h>

#include "libav.h"
#include "progress.h"

static _Thread_local gchar complaint[256];

gboolean
fail (GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (G_IO_ERROR, G_IO_ERROR_FAILED, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
blame (GError **error, const gchar *verb, const gchar *path)
{
  g_prefix_error (error, "cannot %s '%s': ", verb, path);
  return FALSE;
}

void
say (const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  /* Not g_printerr, which would spoil file names that the locale cannot spell. */
  fprintf (stderr, "%sglfx-render: %s\n", isatty (STDERR_FILENO) ? CLEAR_LINE : "", text);
}

void
note_complaint (void *context, int level, const char *format, va_list arguments)
{
  if (level <= AV_LOG_ERROR && !*complaint)
    g_vsnprintf (complaint, sizeof complaint, format, arguments);
}

gchar *
take_complaint (void)
{
  gchar *text = *complaint ? g_strchomp (g_strdelimit (g_strdup (complaint), "\n", ' ')) : NULL;

  *complaint = '\0';
  return text;
}

gboolean
succeeds (int code, GError **error)
{
  g_autofree gchar *cause = take_complaint ();

  return code >= 0 || fail (error, "%s", cause ? cause : av_err2str (code));
}
