/* One line on a terminal with the share done, the speed and the time left. */
#pragma once

#include <gst/gst.h>

#define CLEAR_LINE "\r\033[K"

typedef struct {
  gint64 start; /* Both in g_get_monotonic_time's microseconds. */
  gint64 last_shown;
} Progress;

/* @done and @total are in nanoseconds. @total is negative if it is not known. */
void progress_show (Progress *progress, guint frames, gint64 done, gint64 total);
void progress_clear (const Progress *progress);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Progress, progress_clear)
