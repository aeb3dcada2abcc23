/* Compresses a track's box in each frame into a few rows of a box file. A glide is the linear
 * interpolation between two rows. */
#pragma once

#include "output/draft.h"
#include "review/boxlog.h"

/* A row of a box file. Its time and its box are already rounded as the file has them. */
typedef struct {
  gdouble time, confidence;
  GlfxRect box;
} Row;

/* Returns an array of Row. In every frame, the box that is interpolated between them contains the
 * track's box. */
GArray *glides_fit (const BoxLog *box_log, const Track *track);

/* Writes all tracks as a box file. */
gboolean glides_save (const BoxLog *box_log, const Draft *draft, GError **error);
