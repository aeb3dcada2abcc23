/* Steps along the path add up, so passes of a few taps, each pass spaced finer than the one before,
 * give the product of their tap counts in samples for the price of the sum. */

#include <math.h>

#include "render/filters/linear.h"
#include "render/software/fold.h"
#include "shaders.h"

enum {
  MAX_PASSES = 6
};

/* Only the very corners lie beyond this share of the radius. */
#define MOST_OF_RADIUS 0.85
#define MAX_ASPECT 16
#define MAX_FOLDED_SHARE 0.75
#define MAX_READ_FRAMES 2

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
  gint n_taps;
  GlfxRect area;
} Pass;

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

static void
move_point (gdouble point[GLFX_N_AXES], const Move *move)
{
  const gdouble from[] = { point[GLFX_X], point[GLFX_Y] };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    point[axis] = from[axis] * move->scale + from[!axis] * move->shear[axis] + move->shift[axis];
}

/* What a pass reads. That may lie beyond the frame, whose edge only the first pass clamps at. */
static GlfxRect
find_reach (const Pass *pass)
{
  GlfxRect reach = { 0 };

  for (gint corner = 0; corner < 4; corner++) {
    gdouble at[] = { (corner & 1 ? pass->area.max : pass->area.min)[GLFX_X],
      (corner & 2 ? pass->area.max : pass->area.min)[GLFX_Y] };

    for (gint i = 0; i < pass->n_taps; i++) {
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

typedef struct {
  Pass passes[MAX_PASSES];
  gint n_passes;
} Plan;

/* Returns the product of their counts. */
static gdouble
count_taps (Plan *plan, gdouble n_samples)
{
  gdouble product = 1;

  while (plan->n_passes < MAX_PASSES - 1 &&
      pow (tap_limits[plan->n_passes], plan->n_passes + 1) < n_samples)
    plan->n_passes++;

  const gint limit = tap_limits[plan->n_passes++];
  for (gint i = plan->n_passes - 1; i >= 0; i--) {
    const gint even_share = ceil (pow (n_samples / product, 1. / (i + 1)) - 1e-9);

    plan->passes[i].n_taps =
        plan->n_passes == 1 ? GST_ROUND_UP_4 (even_share) : MIN (even_share, limit);
    product *= plan->passes[i].n_taps;
  }
  return product;
}

/* The first pass starts at the first sample. Each later one starts at the pixel itself. */
static Plan
make_plan (const GlfxPath *path, const GlfxSpace *space, GlfxRect area)
{
  Plan plan = { 0 };
  gdouble spacing = 1 / count_taps (&plan, MAX (count_samples (path, space), 4));
  const gdouble start = spacing / 2 - (path->turn != 0 ? 0.5 : 0);

  for (gint i = plan.n_passes - 1; i >= 0; i--) {
    Pass *pass = &plan.passes[i];

    pass->first = advance (path, get_aspect (space), i == 0 ? start : 0);
    pass->next = advance (path, get_aspect (space), spacing);
    pass->area = i == plan.n_passes - 1 ? area : find_reach (pass + 1);
    spacing *= pass->n_taps;
  }
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    plan.passes[0].first.shift[axis] += path->start[axis];
  return plan;
}

/* A CPU reads a texel in a quarter of the time that it takes to filter one. */
static GlfxPicture *
pick_start (GlfxPicture *stored, gboolean lies_on_texel)
{
  const GlfxCanvas *canvas = stored->space->canvas;

  if (!canvas->software || !canvas->abilities->has_sampler_objects)
    return stored;

  GlfxPicture *copy = glfx_picture_copy (stored);
  copy->bilinear = !lies_on_texel;
  return copy;
}

static GlfxPicture *
make_pass (GlfxPicture *source, const GlfxPath *path, const Pass *pass, gboolean is_first)
{
  GlfxPicture *streak = glfx_picture_derive (source, glfx_streak_glsl);

  glfx_picture_set_texels (streak, "start", pick_start (streak->inputs[0], !is_first));
  glfx_picture_set_constant (streak, "ZOOMS", path->zoom != 1);
  glfx_picture_set_constant (streak, "TURNS", path->turn != 0);
  glfx_picture_set_loop_bound (streak, "MAX_TAPS", pass->n_taps);
  glfx_picture_set_uniform (streak, "taps", GLFX_FLOATS (pass->n_taps));
  set_moves (streak, pass);
  return streak;
}

/* The last pass is left to be drawn. */
static GlfxPicture *
run_passes (GlfxPicture *picture, const GlfxPath *path, const Plan *plan)
{
  GlfxCanvas *canvas = picture->space->canvas;
  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);

  for (gint i = 0; i < plan->n_passes; i++) {
    picture = make_pass (picture, path, &plan->passes[i], i == 0);
    if (i < plan->n_passes - 1)
      picture = glfx_picture_render (picture, glfx_grid_cover (plan->passes[i].area, 1, 1));
    glfx_pictures_keep (canvas, mark, &picture, 1);
  }
  return picture;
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

typedef struct {
  const GlfxPath *path;
  GlfxRect area;
} Job;

/* A job in the samples of one plane, folded. */
typedef struct {
  GlfxSpace *space;
  GlfxPath path;
  GlfxFold fold;
  Plan plan;
  GlfxRect read;
} FoldedJob;

static FoldedJob
fold_job (const Job *job, const GlfxPlane *plane)
{
  const GlfxSpace *whole = plane->texels->space;
  const gdouble size[] = { plane->layout.block_width, plane->layout.block_height };
  FoldedJob folded = { g_memdup2 (whole, sizeof *whole), *job->path };
  GlfxRect area;

  g_ptr_array_add (whole->canvas->arena, folded.space);
  folded.space->pixel_aspect *= size[GLFX_X] / size[GLFX_Y];
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    folded.space->frame.max[axis] /= size[axis];
    folded.path.centre[axis] = round (2 * folded.path.centre[axis] / size[axis]) / 2;
    folded.path.start[axis] /= size[axis];
    folded.path.travel[axis] /= size[axis];
    area.min[axis] = floor (job->area.min[axis] / size[axis]);
    area.max[axis] = ceil (job->area.max[axis] / size[axis]);
  }
  folded.fold = glfx_fold_plan (
      area, folded.path.zoom != 1 || folded.path.turn != 0 ? folded.path.centre : NULL);
  folded.plan = make_plan (&folded.path, folded.space, folded.fold.area);
  folded.read = find_reach (folded.plan.passes);
  return folded;
}

static gdouble
measure (GlfxRect rect)
{
  return glfx_rect_get_size (rect, GLFX_X) * glfx_rect_get_size (rect, GLFX_Y);
}

/* About a centre near the edge, the quarters are nearly as large as the whole. */
static gboolean
gains_by_folding (const Job *job, const GlfxVideo *video)
{
  const FoldedJob luma = fold_job (job, video->planes);
  const gdouble longest =
      MAX (glfx_rect_get_size (luma.read, GLFX_X), glfx_rect_get_size (luma.read, GLFX_Y));

  return measure (luma.fold.area) <= MAX_FOLDED_SHARE * measure (job->area) &&
      measure (luma.read) <= MAX_READ_FRAMES * measure (video->space->frame) &&
      longest < video->space->canvas->abilities->max_texture_size / 2.;
}

static GlfxPicture *
streak_plane (const GlfxPlane *plane, const Job *job)
{
  GlfxCanvas *canvas = plane->texels->space->canvas;
  const FoldedJob folded = fold_job (job, plane);
  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);
  GlfxPicture *components[2];

  for (guint i = 0; i < plane->layout.stride; i++) {
    GlfxPicture *quarters = glfx_fold (&folded.fold, plane, i, folded.space, folded.read);

    components[i] = glfx_picture_render (run_passes (quarters, &folded.path, &folded.plan),
        glfx_grid_cover (folded.fold.area, 1, 1));
  }

  GlfxPicture *texels = glfx_unfold (&folded.fold, plane, components, job->area);
  glfx_pictures_keep (canvas, mark, &texels, 1);
  return texels;
}

GlfxPicture *
glfx_picture_streak (GlfxPicture *picture, const GlfxPath *path, GlfxRect area)
{
  const GlfxVideo *video = glfx_picture_get_video (picture);
  const Job job = { path, area };

  if (video && gains_by_folding (&job, video)) {
    GlfxPicture *texels[GST_VIDEO_MAX_PLANES];

    for (guint i = 0; i < video->n_planes; i++)
      texels[i] = streak_plane (&video->planes[i], &job);
    return glfx_video_derive (video, texels);
  }

  const Plan plan = make_plan (path, picture->space, area);
  const gint limit = picture->space->canvas->abilities->max_texture_size;

  picture = glfx_picture_flatten (picture);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    if (glfx_grid_cover (plan.passes[0].area, 1, 1).count[axis] > limit &&
        glfx_rect_get_size (area, axis) > limit / 8.)
      return streak_in_halves (picture, path, area, axis);
  }
  return run_passes (picture, path, &plan);
}
