/* The rows of a box file, ordered so that those of one frame are quick to find. */
#pragma once

#include "inputs/measure.h"
#include "inputs/stage.h"

/* Boxes that are found by following a row have labels that begin with this. */
#define GLFX_MARKED_LABEL "marked"

typedef struct {
  /* In seconds. They are equal for a row of one frame. */
  gdouble start, end;
  /* X, Y, WIDTH and HEIGHT. */
  GlfxLength box[4];
  /* The size of the frame that it was measured on, or 0. */
  gfloat measured_on[GLFX_N_AXES];
  /* The number of its track, from 1, or 0 for none. */
  guint track;
  guint line;
  /* What the box holds is to be followed and covered wherever it goes. */
  gboolean is_followed;

  /*< private >*/
  /* The line of a followed row from this one on, or 0. */
  guint followed_line;
  /* The index of the next row of its track, to which the box glides, or 0. */
  guint next;
  /* The latest time at which any row in this row's subtree shows, glides included. */
  gdouble latest;
} GlfxTimedBox;

/* Sorts and links an array of GlfxTimedBox, as the functions below need it. */
void glfx_timed_boxes_index (GArray *rows, guint n_tracks);

/* The line of a followed row, or 0 if there is none. */
guint glfx_timed_boxes_find_followed (const GArray *rows);

/* Whether the picture has been reframed, and @row was measured on an aspect ratio that fits neither
 * the element's input nor the stage's frame. Its place is then unknown. */
gboolean glfx_timed_box_is_astray (const GlfxTimedBox *row, const GlfxStage *stage);

/* Appends a GlfxRect to @boxes for each row that shows in @when. If the effect @hides, a box that
 * moves with the picture is grown by the stage's `spread`. Returns one of those rows that would
 * fail to hide anything, or NULL. */
const GlfxTimedBox *glfx_timed_boxes_find (
    const GArray *rows, GlfxInterval when, const GlfxStage *stage, gboolean hides, GArray *boxes);
