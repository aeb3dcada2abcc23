/* Records the boxes that go into the effects, for the summary, --save-boxes and --review. */
#pragma once

#include "review/moments.h"

/* A track's box in one frame. It includes roi-margin, because that is not added to boxes that are
 * read from a box file. */
typedef struct {
  /* An index of the log's `times`. */
  guint frame;
  gfloat confidence;
  gboolean is_held;
  GlfxRect box;
} Sample;

typedef struct {
  const gchar *label;
  /* Of Sample, in order. It is empty unless the job saves or reviews the boxes. */
  GArray *samples;
} Track;

typedef struct {
  gchar *label;
  /* An effect names it, and does not only take it with roi=*. */
  gboolean is_named;
  /* From an analyser's id to its Track. */
  GHashTable *tracks;
  /* How many frames have had a box with this label, and the number of the last of those, from 1. */
  guint n_frames, last_frame;
} Tally;

typedef struct {
  const Job *job;
  /* Of Tally, one for each label, in the order of the effects. */
  GPtrArray *tallies;
  /* Of Track, in the order of their first frames. */
  GPtrArray *tracks;
  /* Of gint64: when each frame starts. */
  GArray *times;
  gint64 end;
  gint width, height;
  Moments moments;
} BoxLog;

void box_log_attach (BoxLog *self, GstElement *bin, const Job *job);
void box_log_clear (BoxLog *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BoxLog, box_log_clear)
