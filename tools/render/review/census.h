/* Counts the boxes that go into the effects, and lists them as a box file. */
#pragma once

#include "job.h"

typedef struct {
  const Job *job;
  /* A tally for each label, in the order of the effects. */
  GPtrArray *tallies;
  guint n_tracks, n_frames, n_rows;
  /* NULL unless it is wanted. */
  GString *box_file;
} Census;

void census_attach (Census *self, GstElement *bin, const Job *job);
void census_print (const Census *self);
void census_clear (Census *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Census, census_clear)
