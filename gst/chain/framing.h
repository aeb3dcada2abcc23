/* Moves a crop as a camera operator would, to keep the boxes of some labels in it. */
#pragma once

#include "chain/frame.h"

enum {
  GLFX_MAX_SUBJECTS = 32
};

/* Someone who has been seen lately. Boxes and places are in fractions of the picture. */
typedef struct {
  /* Where it is, and where its detector says that it is about to be. */
  GlfxRect box, ahead;
  gdouble first_seen, last_seen;
  /* It is one of those whom the crop is on, and has been wholly in the crop. */
  gboolean is_chosen, is_held_in;
} GlfxSubject;

typedef struct {
  /* The middle of the crop, and its speed in a second. */
  gdouble place, speed;
  /* What a spring pulls it to. */
  gdouble target;
  /* While the subject is on the move, the target keeps up with it. It has stayed near `anchor`
   * since the time `anchored`. */
  gboolean is_following;
  gdouble anchor, anchored;
} GlfxPan;

/* It starts as zeros. */
typedef struct {
  gboolean has_begun;
  guint epoch;
  gdouble time;
  GlfxSubject subjects[GLFX_MAX_SUBJECTS];
  guint n_subjects;
  GlfxPan pans[GLFX_N_AXES];
} GlfxFraming;

/* Moves on to @frame, with a crop of @size in the picture of @stage. @centre is where the crop's
 * middle rests when nobody is there, and gets where it is now. */
void glfx_framing_update (GlfxFraming *self, const GlfxFrameContext *frame, const GlfxStage *stage,
    const gchar *labels, const gdouble size[GLFX_N_AXES], gdouble centre[GLFX_N_AXES]);
