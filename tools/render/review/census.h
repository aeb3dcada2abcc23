/* Counts the faces and people that go into the effects, and lists them as a box file. */
#pragma once

#include "job.h"

typedef struct {
  const Job *job;
  /* From each id of a label to its number, which no other label has. */
  GHashTable *tracks[N_LABELS];
  guint n_tracks, n_frames, n_frames_with[N_LABELS], n_rows;
  /* NULL unless it is wanted. */
  GString *box_file;
} Census;

void census_attach (Census *self, GstElement *bin, const Job *job);
void census_print (const Census *self);
void census_clear (Census *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Census, census_clear)
