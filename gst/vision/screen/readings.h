/* A cache of what has been read on a screen, keyed by the look of each line, so that a line is not
 * read again as it scrolls. Only the places of secrets are kept, and never their text. */
#pragma once

#include "vision/jobs.h"
#include "vision/screen/lines.h"
#include "vision/screen/secrets.h"

typedef struct {
  GlfxSecretKind kind;
  /* In pixels from the start of the line. */
  gint left, right;
} GlfxSpan;

typedef struct {
  /* Where and when it was seen last. */
  GlfxLine line;
  gdouble last_seen;
  /* Of GlfxSpan. It is NULL until the line has been read. */
  GArray *spans;
  /* The line has been read, and has no letters or digits. */
  gboolean is_blank;

  /*< private >*/
  guint n_sightings, n_reads;
  gdouble still_since;
  struct GlfxReadJob *job;
} GlfxReading;

/* A line on the screen. Lines that look alike share a reading. */
typedef struct {
  GlfxArea area;
  GlfxReading *reading;
} GlfxShownLine;

typedef struct GlfxReadings GlfxReadings;

/* @rules must outlive the result. */
GlfxReadings *glfx_readings_new (const GlfxRules *rules, const gchar *language, GError **error);
void glfx_readings_free (GlfxReadings *self);

typedef enum {
  /* Does not wait: lines are read in other threads, and a later call has the results. */
  GLFX_READ_LATER,
  /* Waits for all lines, except those that first appear during a scroll. */
  GLFX_READ_NOW,
  /* Waits for all lines. */
  GLFX_READ_ALL,
} GlfxReadMode;

/* Returns the frame's GlfxShownLines, which last until the next call. */
const GArray *glfx_readings_update (
    GlfxReadings *self, GlfxGrey frame, gboolean has_changed, gdouble time, GlfxReadMode mode);
