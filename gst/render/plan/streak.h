/* The arithmetic of a streak, for both executors. Moves along the path add up, so it runs as
 * several passes of a few taps, each spaced finer than the one before. That gives the product of
 * their tap counts in samples, for the cost of the sum. */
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

/* Plans the passes for @area. The first pass has its first tap at the start of the path, and each
 * later one at the pixel itself. */
GlfxStreakPlan glfx_streak_plan (const GlfxPath *path, const GlfxSpace *space, GlfxRect area);
/* The rectangle that a pass reads. It may reach beyond the frame, as only the first pass clamps to
 * the frame's edge. */
GlfxRect glfx_streak_find_reach (const GlfxStreakPass *pass);
