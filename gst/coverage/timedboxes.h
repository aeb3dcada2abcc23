/* The rows of a box file, ordered so that those of one frame are quick to find. */
#pragma once

#include "coverage/measure.h"

typedef struct {
  /* In seconds. They are equal for a row of one frame. */
  gdouble start, end;
  /* X, Y, WIDTH and HEIGHT. */
  GlfxLength box[4];
  /* From 1, or 0 for none. */
  guint track;
  guint line;

  /*< private >*/
  /* The index of the row that it glides to, or 0. */
  guint next;
  /* The latest end, with glides, in the subtree of the search that has this row in its middle. */
  gdouble latest;
} GlfxTimedBox;

/* Orders an array of GlfxTimedBox. */
void glfx_timed_boxes_index (GArray *rows, guint n_tracks);

/* Appends a GlfxRect to @boxes for each row that shows in @when. Returns a row without a track that
 * is among them and lies wholly off @frame, if there is one. */
const GlfxTimedBox *glfx_timed_boxes_find (
    const GArray *rows, GlfxInterval when, GlfxRect frame, GArray *boxes);
