/* Turns a track's box in each frame into few rows of a box file. */
#pragma once

#include "output/draft.h"
#include "review/boxlog.h"

/* Its numbers are already rounded as a box file has them. */
typedef struct {
  gdouble time, confidence;
  GlfxRect box;
} Row;

/* Returns an array of Row. A box that glides from each to the next holds the track's in every
 * frame. */
GArray *glides_fit (const BoxLog *box_log, const Track *track);

/* Writes all tracks as a box file. */
gboolean glides_save (const BoxLog *box_log, const Draft *draft, GError **error);
