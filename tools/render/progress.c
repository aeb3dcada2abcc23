#include "progress.h"

#include <stdio.h>
#include <unistd.h>

#define INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

void
progress_show (Progress *progress, guint frames, gint64 done, gint64 total)
{
  gint64 now = g_get_monotonic_time ();
  if (!isatty (STDERR_FILENO) || done <= 0 || now - progress->last_shown < INTERVAL)
    return;
  progress->last_shown = now;

  gdouble elapsed = (gdouble) (now - progress->start) / G_TIME_SPAN_SECOND;
  fprintf (stderr, CLEAR_LINE "frame %u, %.1f fps, %.2fx", frames, frames / elapsed,
      (gdouble) done / GST_SECOND / elapsed);
  if (total >= 0) {
    gdouble fraction = (gdouble) done / MAX (done, total);
    guint left = elapsed / fraction - elapsed;
    fprintf (stderr, ", %.0f%%, %u:%02u left", 100 * fraction, left / 60, left % 60);
  }
}

void
progress_clear (const Progress *progress)
{
  if (progress->last_shown)
    fputs (CLEAR_LINE, stderr);
}
