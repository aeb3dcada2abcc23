/* Draws the passes of a streak, on a picture or on folded planes. */

#include <math.h>

#include "render/filters/streakplan.h"
#include "render/software/fold.h"
#include "render/video/video.h"
#include "shaders.h"

#define MAX_FOLDED_SHARE 0.75
#define MAX_READ_FRAMES 2

static void
set_moves (GlfxPicture *streak, const GlfxStreakPass *pass)
{
  const GlfxMove *first = &pass->first, *next = &pass->next;

  glfx_picture_set_uniform (
      streak, "first", GLFX_FLOATS (first->shift[GLFX_X], first->shift[GLFX_Y], first->scale));
  glfx_picture_set_uniform (
      streak, "next", GLFX_FLOATS (next->shift[GLFX_X], next->shift[GLFX_Y], next->scale));
  glfx_picture_set_uniform (streak, "shears",
      GLFX_FLOATS (
          first->shear[GLFX_X], first->shear[GLFX_Y], next->shear[GLFX_X], next->shear[GLFX_Y]));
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
make_pass (GlfxPicture *source, const GlfxPath *path, const GlfxStreakPass *pass, gboolean is_first)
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
run_passes (GlfxPicture *picture, const GlfxPath *path, const GlfxStreakPlan *plan)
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
  GlfxStreakPlan plan;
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
  folded.plan = glfx_streak_plan (&folded.path, folded.space, folded.fold.area);
  folded.read = glfx_streak_find_reach (folded.plan.passes);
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

  const GlfxStreakPlan plan = glfx_streak_plan (path, picture->space, area);
  const gint limit = picture->space->canvas->abilities->max_texture_size;

  picture = glfx_picture_flatten (picture);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    if (glfx_grid_cover (plan.passes[0].area, 1, 1).count[axis] > limit &&
        glfx_rect_get_size (area, axis) > limit / 8.)
      return streak_in_halves (picture, path, area, axis);
  }
  return run_passes (picture, path, &plan);
}
