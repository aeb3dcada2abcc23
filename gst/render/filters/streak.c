/* Steps along the path add up, so passes of a few taps, each pass spaced finer than the one before,
 * give the product of their tap counts in samples for the price of the sum. */

#include <math.h>

#include "render/picture.h"
#include "shaders.h"

enum {
  MAX_PASSES = 6
};

/* By the number of passes. Each pass softens a little, so short paths take fewer, longer ones. */
static const gint tap_limits[MAX_PASSES] = { 12, 6, 5, 4, 4, 4 };

/* Takes p to p x scale + (p with its axes swapped) x shear + shift. */
typedef struct {
  gdouble shift[GLFX_N_AXES];
  gdouble scale;
  gdouble shear[GLFX_N_AXES];
} Move;

/* The moves from a pixel to its first tap, and from one tap to the next. */
typedef struct {
  Move first, next;
  GlfxRect area;
} Pass;

/* How far the frame's farthest corner is from the centre, in the narrower side of a pixel. */
static gdouble
find_radius (const GlfxPath *path, const GlfxSpace *space)
{
  const gdouble aspect = path->turn != 0 ? space->pixel_aspect : 1;
  gdouble farthest[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    farthest[axis] = MAX (path->centre[axis], space->frame.max[axis] - path->centre[axis]);
  return hypot (farthest[GLFX_X] * aspect, farthest[GLFX_Y]) / MIN (aspect, 1);
}

/* The samples that leave no gap wider than a pixel. */
static gdouble
count_samples (const GlfxPath *path, const GlfxSpace *space)
{
  return hypot (path->travel[GLFX_X], path->travel[GLFX_Y]) +
      find_radius (path, space) * (fabs (path->turn) - log (path->zoom));
}

/* From a point of the path to the one that is @t further. */
static Move
advance (const GlfxPath *path, gdouble aspect, gdouble t)
{
  const gdouble sine = sin (path->turn * t);
  Move move = { .scale = pow (path->zoom, t) * cos (path->turn * t),
    .shear = { -sine / aspect, sine * aspect } };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    move.shift[axis] = path->centre[axis] * (1 - move.scale) -
        path->centre[!axis] * move.shear[axis] + path->travel[axis] * t;
  return move;
}

/* The first pass spreads its taps along the path. The others spread theirs about the pixel. */
static Pass
place_taps (const GlfxPath *path, gdouble aspect, gint index, gint n_taps)
{
  const gdouble spacing = pow (n_taps, -(index + 1));
  const gdouble middle = index == 0 && path->turn == 0 ? 0.5 : 0;
  Pass pass = { advance (path, aspect, middle - spacing * (n_taps - 1) / 2),
    advance (path, aspect, spacing) };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES && index == 0; axis++)
    pass.first.shift[axis] += path->start[axis];
  return pass;
}

static void
move_point (gdouble point[GLFX_N_AXES], const Move *move)
{
  const gdouble from[] = { point[GLFX_X], point[GLFX_Y] };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    point[axis] = from[axis] * move->scale + from[!axis] * move->shear[axis] + move->shift[axis];
}

/* What a pass reads. That may lie beyond the frame, whose edge only the first pass clamps at. */
static GlfxRect
find_reach (const Pass *pass, gint n_taps)
{
  GlfxRect reach = { 0 };

  for (gint corner = 0; corner < 4; corner++) {
    gdouble at[] = { (corner & 1 ? pass->area.max : pass->area.min)[GLFX_X],
      (corner & 2 ? pass->area.max : pass->area.min)[GLFX_Y] };

    for (gint i = 0; i < n_taps; i++) {
      move_point (at, i == 0 ? &pass->first : &pass->next);
      reach = glfx_rect_unite (reach,
          (GlfxRect){ { at[GLFX_X] - 1, at[GLFX_Y] - 1 }, { at[GLFX_X] + 1, at[GLFX_Y] + 1 } });
    }
  }
  return reach;
}

static void
set_moves (GlfxPicture *streak, const Pass *pass)
{
  const Move *first = &pass->first, *next = &pass->next;

  glfx_picture_set_uniform (
      streak, "first", GLFX_FLOATS (first->shift[GLFX_X], first->shift[GLFX_Y], first->scale));
  glfx_picture_set_uniform (
      streak, "next", GLFX_FLOATS (next->shift[GLFX_X], next->shift[GLFX_Y], next->scale));
  glfx_picture_set_uniform (streak, "shears",
      GLFX_FLOATS (
          first->shear[GLFX_X], first->shear[GLFX_Y], next->shear[GLFX_X], next->shear[GLFX_Y]));
}

/* The passes reach beyond the area, which may then not fit a texture though the frame does. */
static GlfxPicture *
streak_in_halves (GlfxPicture *stored, const GlfxPath *path, GlfxRect area, GlfxAxis axis)
{
  GlfxCanvas *canvas = stored->space->canvas;
  const GlfxGrid grid = glfx_grid_cover (area, 1, 1);
  GlfxPicture *whole = glfx_picture_new_blank (stored->space, canvas->storage, grid, FALSE);
  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);
  GlfxRect halves[] = { area, area };

  halves[0].max[axis] = halves[1].min[axis] = floor ((area.min[axis] + area.max[axis]) / 2);
  for (gsize i = 0; i < G_N_ELEMENTS (halves); i++) {
    glfx_picture_draw (glfx_picture_streak (stored, path, halves[i]),
        &(GlfxTarget){ whole->texture, grid }, halves[i]);
    glfx_pictures_keep (canvas, mark, NULL, 0);
  }
  whole->opaque = stored->opaque;
  return whole;
}

GlfxPicture *
glfx_picture_streak (GlfxPicture *picture, const GlfxPath *path, GlfxRect area)
{
  GlfxCanvas *canvas = picture->space->canvas;
  const gdouble n_samples = MAX (count_samples (path, picture->space), 4);
  Pass passes[MAX_PASSES] = { 0 };
  gint n_passes = 0, n_taps;

  do
    n_taps = ceil (pow (n_samples, 1. / ++n_passes) - 1e-9);
  while (n_taps > tap_limits[n_passes - 1] && n_passes < MAX_PASSES);
  n_taps = n_passes == 1 ? GST_ROUND_UP_4 (n_taps) : MIN (n_taps, tap_limits[n_passes - 1]);

  for (gint i = n_passes - 1; i >= 0; i--) {
    passes[i] = place_taps (path, picture->space->pixel_aspect, i, n_taps);
    passes[i].area = i == n_passes - 1 ? area : find_reach (&passes[i + 1], n_taps);
  }

  picture = glfx_picture_flatten (picture);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gint limit = canvas->abilities->max_texture_size;

    if (glfx_grid_cover (passes[0].area, 1, 1).count[axis] > limit &&
        area.max[axis] - area.min[axis] > limit / 8.)
      return streak_in_halves (picture, path, area, axis);
  }

  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);
  for (gint i = 0; i < n_passes; i++) {
    picture = glfx_picture_derive (picture, glfx_streak_glsl);
    glfx_picture_set_constant (picture, "TAPS", n_taps);
    glfx_picture_set_constant (picture, "ZOOMS", path->zoom != 1);
    glfx_picture_set_constant (picture, "TURNS", path->turn != 0);
    set_moves (picture, &passes[i]);
    if (i < n_passes - 1)
      picture = glfx_picture_render (picture, glfx_grid_cover (passes[i].area, 1, 1));
    /* The last pass may be asked for points outside its area. The others stay within their reach.
     */
    if (i < n_passes - 2)
      glfx_picture_set_constant (picture, "CROPPED", FALSE);
    glfx_pictures_keep (canvas, mark, &picture, 1);
  }
  return picture;
}
