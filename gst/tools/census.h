/* Counts the faces that go into the effects, and lists them as a box file. */
#pragma once

#include "inspect.h"

typedef struct {
  Needs needs;
  GHashTable *tracks;
  guint n_frames, n_frames_with_faces, n_rows;
  /* NULL unless it is wanted. */
  GByteArray *box_file;
} Census;

void census_attach (Census *census, GstPad *sink_pad, const Needs *needs, gboolean lists);
/* @label may be NULL. */
void census_print (const Census *census, const gchar *label);

void census_clear (Census *census);
