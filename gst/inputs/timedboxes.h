/* The rows of a box file, ordered so that those of one frame are quick to find. */
#pragma once

#include "inputs/measure.h"
#include "inputs/stage.h"

/* The label of the boxes that come of followed rows begins with this. */
#define GLFX_MARKED_LABEL "marked"

typedef struct {
  /* In seconds. They are equal for a row of one frame. */
  gdouble start, end;
  /* X, Y, WIDTH and HEIGHT. */
  GlfxLength box[4];
  /* The size of the frame that it was measured on, or 0. */
  gfloat measured_on[GLFX_N_AXES];
  /* From 1, or 0 for none. */
  guint track;
  guint line;
  /* What it shows is to be covered wherever that goes. */
  gboolean is_followed;

  /*< private >*/
  /* The line of a followed row from this one on, or 0. */
  guint followed_line;
  /* The index of the row that it glides to, or 0. */
  guint next;
  /* The latest end, with glides, in the subtree of the search that has this row in its middle. */
  gdouble latest;
} GlfxTimedBox;

/* Orders an array of GlfxTimedBox. */
void glfx_timed_boxes_index (GArray *rows, guint n_tracks);

/* The line of a followed row, or 0 if there is none. */
guint glfx_timed_boxes_find_followed (const GArray *rows);

/* Whether it was measured on another shape of frame, before an earlier element reframed that. */
gboolean glfx_timed_box_is_astray (const GlfxTimedBox *row, const GlfxStage *stage);

/* Appends a GlfxRect to @boxes for each row that shows in @when. If it @hides, that takes in what
 * scaling has spread. Returns a row among them that could hide nothing, if there is one. */
const GlfxTimedBox *glfx_timed_boxes_find (
    const GArray *rows, GlfxInterval when, const GlfxStage *stage, gboolean hides, GArray *boxes);
