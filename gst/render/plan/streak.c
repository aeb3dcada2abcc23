#include "render/plan/streak.h"

#include <math.h>

/* Samples are counted for this fraction of the radius, as only the frame's corners lie beyond
 * it. */
#define MOST_OF_RADIUS 0.85
#define MAX_ASPECT 16

/* The most taps in a pass, by the number of passes. Each pass blurs a little by interpolating, so
 * short paths take fewer passes with more taps. */
static const gint tap_limits[GLFX_MAX_STREAK_PASSES] = { 12, 6, 5, 4, 4, 4 };

/* The pixel aspect ratio is limited, as a turn would otherwise reach beyond any texture's size. */
static gdouble
get_aspect (const GlfxSpace *space)
{
  return CLAMP (space->pixel_aspect, 1. / MAX_ASPECT, MAX_ASPECT);
}

/* The distance from the path's centre to the farthest corner, in units of a pixel's shorter
 * side. */
static gdouble
find_radius (const GlfxPath *path, const GlfxSpace *space)
{
  const gdouble aspect = path->turn != 0 ? get_aspect (space) : 1;
  gdouble farthest[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    farthest[axis] = MAX (path->centre[axis], space->frame.max[axis] - path->centre[axis]);
  return hypot (farthest[GLFX_X] * aspect, farthest[GLFX_Y]) / MIN (aspect, 1);
}

/* The path's length in pixels, which is the number of samples that leaves no gaps. At radius r, a
 * turn is r * angle long, and a zoom at most r * -log (zoom). */
static gdouble
count_samples (const GlfxPath *path, const GlfxSpace *space)
{
  return hypot (path->travel[GLFX_X], path->travel[GLFX_Y]) +
      MOST_OF_RADIUS * find_radius (path, space) * (fabs (path->turn) - log (path->zoom));
}

/* The move from any point of the path to the one that is @t further along. */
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
    /* A pass draws whole pixels, so the area is rounded outward before a turn moves it. */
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

/* Picks the fewest passes that give @n_samples, and divides the taps evenly among them. Returns the
 * product of their tap counts. */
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
