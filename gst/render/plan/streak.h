/* Steps along the path add up, so passes of a few taps, each pass spaced finer than the one before,
 * give the product of their tap counts in samples for the price of the sum. */
#pragma once

#include "render/graph.h"

enum {
  GLFX_MAX_STREAK_PASSES = 6
};

/* Takes p to p x scale + (p with its axes swapped) x shear + shift. */
typedef struct {
  gdouble shift[GLFX_N_AXES];
  gdouble scale;
  gdouble shear[GLFX_N_AXES];
} GlfxMove;

void glfx_move_apply (const GlfxMove *move, gdouble point[GLFX_N_AXES]);

/* The moves from a pixel to its first tap, and from one tap to the next. */
typedef struct {
  GlfxMove first, next;
  gint n_taps;
  GlfxRect area;
} GlfxStreakPass;

typedef struct {
  GlfxStreakPass passes[GLFX_MAX_STREAK_PASSES];
  gint n_passes;
} GlfxStreakPlan;

/* The first pass starts at the first sample. Each later one starts at the pixel itself. */
GlfxStreakPlan glfx_streak_plan (const GlfxPath *path, const GlfxSpace *space, GlfxRect area);
/* What a pass reads. That may lie beyond the frame, whose edge only the first pass clamps at. */
GlfxRect glfx_streak_find_reach (const GlfxStreakPass *pass);
