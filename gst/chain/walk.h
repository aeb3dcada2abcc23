/* What one effect leaves for the next, as the effects of a frame are prepared in order. Most of it
 * is there to find a redaction that would leak. */
#pragma once

#include "inputs/stage.h"

/* What the groups around an effect pass down to it. */
typedef struct {
  /* The nearest `reference-size` that is set, or 0. */
  gdouble reference_size;
  /* None of the groups has `detect` off. */
  gboolean detects;
  /* All the groups are enabled, between their `start` and `end`, and have a `mix` above 0. */
  gboolean is_on;
  /* One of them has `roi`. */
  gboolean has_roi;
} GlfxGroupScope;

typedef struct {
  GlfxStage stage;
  GlfxGroupScope scope;
  /* How many groups with several branches lie around the current effect. */
  guint n_forks;
  /* The last effect that may move pixels, or NULL. */
  const gchar *moved_by;
  /* The boxes on the frame were found before `moved_by` ran. */
  gboolean boxes_are_older;
  /* The last effect that moves pixels and is really drawn. It is known once the graph is built. */
  const gchar *drawn_mover;
  /* The GlfxImages that show in the frame, where no detector has looked. */
  GPtrArray *pasted;
  /* For the bin's `stats`: whether any effect so far has had boxes, or has been in doubt. */
  gboolean has_boxes, in_doubt;
  /* Some effect has taken the stand-ins that the frame's `wants_stand_ins` offers. */
  gboolean has_stand_ins;
} GlfxWalk;
