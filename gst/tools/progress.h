/* One line on a terminal with the share done, the speed and the time left. */
#pragma once

#include <gst/gst.h>

typedef struct {
  gint64 start; /* Both in g_get_monotonic_time's microseconds. */
  gint64 last_shown;
} Progress;

/* `total` may be GST_CLOCK_TIME_NONE. */
void progress_show (Progress *progress, guint frames, GstClockTime done, GstClockTime total);
void progress_clear (const Progress *progress);
