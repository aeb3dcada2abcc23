#include "render/plan/streak.h"

#include <math.h>

/* Only the very corners lie beyond this share of the radius. */
#define MOST_OF_RADIUS 0.85
#define MAX_ASPECT 16

/* By the number of passes. Each pass softens a little, so short paths take fewer, longer ones. */
static const gint tap_limits[GLFX_MAX_STREAK_PASSES] = { 12, 6, 5, 4, 4, 4 };

/* A turn among longer pixels would reach further than any texture. */
static gdouble
get_aspect (const GlfxSpace *space)
{
  return CLAMP (space->pixel_aspect, 1. / MAX_ASPECT, MAX_ASPECT);
}

/* How far the frame's farthest corner is from the centre, in the narrower side of a pixel. */
static gdouble
find_radius (const GlfxPath *path, const GlfxSpace *space)
{
  const gdouble aspect = path->turn != 0 ? get_aspect (space) : 1;
  gdouble farthest[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    farthest[axis] = MAX (path->centre[axis], space->frame.max[axis] - path->centre[axis]);
  return hypot (farthest[GLFX_X] * aspect, farthest[GLFX_Y]) / MIN (aspect, 1);
}

/* The samples that leave no gap wider than a pixel, or little wider in the corners. */
static gdouble
count_samples (const GlfxPath *path, const GlfxSpace *space)
{
  return hypot (path->travel[GLFX_X], path->travel[GLFX_Y]) +
      MOST_OF_RADIUS * find_radius (path, space) * (fabs (path->turn) - log (path->zoom));
}

/* From a point of the path to the one that is @t further. */
static GlfxMove
advance (const GlfxPath *path, gdouble aspect, gdouble t)
{
  const gdouble sine = sin (path->turn * t);
  GlfxMove move = { .scale = pow (path->zoom, t) * cos (path->turn * t),
    .shear = { -sine / aspect, sine * aspect } };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    move.shift[axis] = path->centre[axis] * (1 - move.scale) -
        path->centre[!axis] * move.shear[axis] + path->travel[axis] * t;
  return move;
}

void
glfx_move_apply (const GlfxMove *move, gdouble point[GLFX_N_AXES])
{
  const gdouble from[] = { point[GLFX_X], point[GLFX_Y] };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    point[axis] = from[axis] * move->scale + from[!axis] * move->shear[axis] + move->shift[axis];
}

GlfxRect
glfx_streak_find_reach (const GlfxStreakPass *pass)
{
  const GlfxRect area = pass->area;
  GlfxRect reach = { 0 };

  for (gint corner = 0; corner < 4; corner++) {
    /* A pass makes each pixel that its area touches, and a turn carries that excess far. */
    gdouble at[] = { corner & 1 ? ceil (area.max[GLFX_X]) : floor (area.min[GLFX_X]),
      corner & 2 ? ceil (area.max[GLFX_Y]) : floor (area.min[GLFX_Y]) };

    for (gint i = 0; i < pass->n_taps; i++) {
      glfx_move_apply (i == 0 ? &pass->first : &pass->next, at);
      reach = glfx_rect_unite (reach,
          (GlfxRect){ { at[GLFX_X] - 1, at[GLFX_Y] - 1 }, { at[GLFX_X] + 1, at[GLFX_Y] + 1 } });
    }
  }
  return reach;
}

/* Returns the product of their counts. */
static gdouble
count_taps (GlfxStreakPlan *plan, gdouble n_samples)
{
  gdouble product = 1;

  while (plan->n_passes < GLFX_MAX_STREAK_PASSES - 1 &&
      pow (tap_limits[plan->n_passes], plan->n_passes + 1) < n_samples)
    plan->n_passes++;

  const gint limit = tap_limits[plan->n_passes++];
  for (gint i = plan->n_passes - 1; i >= 0; i--) {
    const gint root = ceil (pow (n_samples / product, 1. / (i + 1)) - 1e-9);

    plan->passes[i].n_taps = plan->n_passes == 1 ? GST_ROUND_UP_4 (root) : MIN (root, limit);
    product *= plan->passes[i].n_taps;
  }
  return product;
}

GlfxStreakPlan
glfx_streak_plan (const GlfxPath *path, const GlfxSpace *space, GlfxRect area)
{
  GlfxStreakPlan plan = { 0 };
  gdouble spacing = 1 / count_taps (&plan, MAX (count_samples (path, space), 4));
  const gdouble start = spacing / 2 - (path->turn != 0 ? 0.5 : 0);

  for (gint i = plan.n_passes - 1; i >= 0; i--) {
    GlfxStreakPass *pass = &plan.passes[i];

    pass->first = advance (path, get_aspect (space), i == 0 ? start : 0);
    pass->next = advance (path, get_aspect (space), spacing);
    pass->area = i == plan.n_passes - 1 ? area : glfx_streak_find_reach (pass + 1);
    spacing *= pass->n_taps;
  }
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    plan.passes[0].first.shift[axis] += path->start[axis];
  return plan;
}
