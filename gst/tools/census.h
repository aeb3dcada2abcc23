/* Counts the faces and people that go into the effects, and lists them as a box file. */
#pragma once

#include "inspect.h"

typedef struct {
  Needs needs;
  /* From each id of a label to its number, which no other label has. */
  GHashTable *tracks[N_LABELS];
  guint n_tracks, n_frames, n_frames_with[N_LABELS], n_rows;
  /* NULL unless it is wanted. */
  GByteArray *box_file;
} Census;

void census_attach (Census *census, GstElement *bin, const Needs *needs, gboolean lists);
/* @prefix may be NULL. */
void census_print (const Census *census, const gchar *prefix);

void census_clear (Census *census);
