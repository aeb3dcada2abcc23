#include "render/cpu/filters.h"

#include <math.h>

#include "render/plan/gaussian.h"
#include "render/plan/streak.h"

/* A pixel whose centre is on the border of two blocks belongs to the later one, as in box.glsl. */
#define MOSAIC_SLACK 0.002

typedef GlfxResampling Plan[GLFX_CASCADE_LENGTH][GLFX_N_AXES];

static GlfxWindow
cover (GlfxRect rect, const gint block[GLFX_N_AXES])
{
  GlfxWindow window;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    window.along[axis] =
        (GlfxRange){ floor (rect.min[axis] / block[axis]), ceil (rect.max[axis] / block[axis]) };
  return window;
}

GlfxWindow
glfx_sampling_cover (const GlfxSampling *self, GlfxRect rect)
{
  return cover (glfx_rect_intersect (rect, self->space->frame), self->block);
}

/* Works back from the wanted window, as each filter's table tells what that filter reads. */
static GlfxCascade
make_cascade (const GlfxSampling *sampling, GlfxWindow window, Plan plan)
{
  GlfxCascade cascade = { .windows[GLFX_CASCADE_LENGTH] = window };

  for (gint i = GLFX_CASCADE_LENGTH - 1; i >= 0; i--) {
    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      if (plan[i][axis].curve == GLFX_CURVE_NONE)
        continue;
      plan[i][axis].wanted = window.along[axis];
      cascade.weights[i][axis] = glfx_workspace_get_weights (sampling->workspace, &plan[i][axis]);
      window.along[axis] = cascade.weights[i][axis]->read;
    }
    cascade.windows[i] = window;
  }
  return cascade;
}

GlfxRaster *
glfx_cascade_run (const GlfxCascade *self, GlfxRaster *source)
{
  GlfxRaster *raster = source;
  gboolean stores = self->rereads;

  for (gint i = 0; i < GLFX_CASCADE_LENGTH; i++) {
    if (!self->weights[i][GLFX_X] && !self->weights[i][GLFX_Y])
      continue;
    raster = glfx_raster_resample (
        self->windows[i + 1], stores ? glfx_raster_store (raster) : raster, self->weights[i]);
    stores = TRUE;
  }
  return raster;
}

/* Enlarging goes across first, while there are few rows. Enlarging downward then sums whole rows,
 * which is what a CPU does fastest. */
static gint
get_enlarging_slot (GlfxAxis axis)
{
  return GLFX_CASCADE_LENGTH - GLFX_N_AXES + axis;
}

GlfxCascade
glfx_cascade_blur (const GlfxSampling *sampling, GlfxWindow window, gdouble radius)
{
  Plan plan = { 0 };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gint block = sampling->block[axis];
    const GlfxRange pixels = { 0, sampling->space->frame.max[axis] };
    const gdouble sigma = glfx_gaussian_get_sigma (sampling->space, radius, axis);
    const gdouble step = glfx_gaussian_choose_step (sigma, block, pixels.end);
    const GlfxRange cells = { 0, round (pixels.end / step) };

    if (step <= block) {
      plan[1][axis] = (GlfxResampling){ GLFX_CURVE_GAUSSIAN, GLFX_BORDER_MIRROR, sigma, 1, 0,
        pixels, pixels, block, block };
      continue;
    }
    /* Variances add up, so the tent's 1 / 6 and the spline's 1 / 4 are taken off the Gaussian's. */
    const gdouble rest = sqrt (sigma * sigma / (step * step) - 1. / 6 - 1. / 4);
    plan[0][axis] = (GlfxResampling){ GLFX_CURVE_TENT, GLFX_BORDER_MIRROR, step, step, 0, pixels,
      cells, block, 1 };
    plan[1][axis] =
        (GlfxResampling){ GLFX_CURVE_GAUSSIAN, GLFX_BORDER_MIRROR, rest, 1, 0, cells, cells, 1, 1 };
    plan[get_enlarging_slot (axis)][axis] = (GlfxResampling){ GLFX_CURVE_SPLINE, GLFX_BORDER_MIRROR,
      1, 1 / step, 0, cells, pixels, 1, block };
  }

  GlfxCascade cascade = make_cascade (sampling, window, plan);
  cascade.rereads = !cascade.weights[0][GLFX_X] && !cascade.weights[0][GLFX_Y];
  return cascade;
}

GlfxCascade
glfx_cascade_mosaic (const GlfxSampling *sampling, GlfxWindow window, gdouble size)
{
  Plan plan = { 0 };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gint block = sampling->block[axis];
    const gdouble side = axis == GLFX_X
        ? CLAMP (size / sampling->space->pixel_aspect, 1, sampling->space->frame.max[axis] + 1)
        : size;
    const GlfxRange pixels = { 0, sampling->space->frame.max[axis] },
                    cells = { 0, ceil (pixels.end / side) };

    plan[0][axis] = (GlfxResampling){ GLFX_CURVE_BOX, GLFX_BORDER_NOTHING, side, side,
      -MOSAIC_SLACK, pixels, cells, block, 1 };
    plan[get_enlarging_slot (axis)][axis] = (GlfxResampling){ GLFX_CURVE_BOX, GLFX_BORDER_CLAMP, 1,
      1 / side, MOSAIC_SLACK / side, cells, pixels, 1, block };
  }
  return make_cascade (sampling, window, plan);
}

GlfxCascade
glfx_cascade_scale (
    const GlfxSampling *sampling, GlfxWindow window, const GlfxSpace *from, GlfxRect rect)
{
  const GlfxWindow shown =
      cover (glfx_rect_intersect (rect, sampling->space->frame), (const gint[]){ 1, 1 });
  Plan plan = { 0 };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble scale = from->frame.max[axis] / glfx_rect_get_size (rect, axis);
    const gint block = sampling->block[axis];

    plan[0][axis] = (GlfxResampling){ GLFX_CURVE_LANCZOS, GLFX_BORDER_CLAMP, MAX (scale, 1), scale,
      -rect.min[axis] * scale, { 0, from->frame.max[axis] }, shown.along[axis], block, block };
  }

  GlfxCascade cascade = make_cascade (sampling, window, plan);
  cascade.rereads = TRUE;
  return cascade;
}

GlfxCascade
glfx_cascade_interpolate (
    const GlfxSampling *sampling, GlfxWindow window, GlfxGrid grid, GlfxCurve curve)
{
  Plan plan = { 0 };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const GlfxRange pixels = { 0, sampling->space->frame.max[axis] };
    const gdouble offset = (curve == GLFX_CURVE_BOX ? MOSAIC_SLACK : 0) - grid.origin[axis];
    const gint block = sampling->block[axis];

    if (grid.step[axis] != 1 || offset != 0 || grid.count[axis] < pixels.end || block > 1)
      plan[get_enlarging_slot (axis)][axis] = (GlfxResampling){ curve, GLFX_BORDER_CLAMP, 1,
        1 / grid.step[axis], offset / grid.step[axis], { 0, grid.count[axis] }, pixels, 1, block };
  }
  return make_cascade (sampling, window, plan);
}

GlfxCascade
glfx_cascade_subsample (const GlfxSampling *sampling, GlfxWindow window)
{
  Plan plan = { 0 };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const GlfxRange pixels = { 0, sampling->space->frame.max[axis] };

    if (sampling->block[axis] > 1)
      plan[0][axis] = (GlfxResampling){ GLFX_CURVE_BOX, GLFX_BORDER_CLAMP, 1, 1, 0, pixels, pixels,
        1, sampling->block[axis] };
  }
  return make_cascade (sampling, window, plan);
}

/* Plans the streak as if the component's samples were the pixels of a smaller frame. */
static GlfxStreakPlan
plan_streak (const GlfxSampling *sampling, GlfxWindow window, GlfxPath path)
{
  GlfxSpace space = *sampling->space;
  GlfxRect area;

  space.pixel_aspect *= (gdouble) sampling->block[GLFX_X] / sampling->block[GLFX_Y];
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    space.frame.max[axis] /= sampling->block[axis];
    path.centre[axis] /= sampling->block[axis];
    path.start[axis] /= sampling->block[axis];
    path.travel[axis] /= sampling->block[axis];
    area.min[axis] = window.along[axis].first;
    area.max[axis] = window.along[axis].end;
  }
  return glfx_streak_plan (&path, &space, area);
}

/* Pads the source by repeating its edges, as the first pass reads beyond the frame. */
static GlfxCascade
plan_margins (const GlfxSampling *sampling, const GlfxStreakPlan *streak)
{
  const GlfxWindow whole = glfx_sampling_cover (sampling, sampling->space->frame);
  const GlfxWindow reach = cover (glfx_streak_find_reach (streak->passes), (const gint[]){ 1, 1 });
  Plan plan = { 0 };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    plan[0][axis] = (GlfxResampling){ GLFX_CURVE_BOX, GLFX_BORDER_CLAMP, 1, 1, 0, whole.along[axis],
      reach.along[axis], 1, 1 };
  return make_cascade (sampling, reach, plan);
}

GlfxWindow
glfx_streak_find_source (const GlfxSampling *sampling, GlfxWindow window, const GlfxPath *path)
{
  const GlfxStreakPlan plan = plan_streak (sampling, window, *path);

  return plan_margins (sampling, &plan).windows[0];
}

/* A move is affine, so it is fixed by where it takes three points. A zoom's taps are denser where
 * the scale is small, so each is weighted by its scale. */
static void
list_taps (const GlfxStreakPass *pass, gboolean zooms, GlfxWarp *taps)
{
  gdouble points[3][GLFX_N_AXES] = { { 0.5, 0.5 }, { 1.5, 0.5 }, { 0.5, 1.5 } }, total = 0;

  for (gint i = 0; i < pass->n_taps; i++) {
    for (gint point = 0; point < 3; point++)
      glfx_move_apply (i == 0 ? &pass->first : &pass->next, points[point]);
    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      taps[i].origin[axis] = points[0][axis] - 0.5;
      taps[i].across[axis] = points[1][axis] - points[0][axis];
      taps[i].down[axis] = points[2][axis] - points[0][axis];
    }
    total += taps[i].gain = zooms ? pow (pass->next.scale, i) : 1;
  }
  for (gint i = 0; i < pass->n_taps; i++)
    taps[i].gain /= total;
}

/* A zoom's taps are separable, which is quicker than finding each sample's place. */
static GlfxRaster *
sum_zooms (const GlfxSampling *sampling, GlfxWindow window, GlfxRaster *source, GlfxWindow held,
    const GlfxWarp *taps, gint n_taps)
{
  GlfxRaster *mean = NULL;
  gdouble total = 0;

  for (const GlfxWarp *tap = taps; tap < taps + n_taps; tap++) {
    const gdouble scales[] = { tap->across[GLFX_X], tap->down[GLFX_Y] };
    Plan plan = { 0 };

    /* A tap at the sample itself, with which each later pass starts, needs no resampling. */
    for (GlfxAxis axis = GLFX_X;
         axis < GLFX_N_AXES && (scales[GLFX_X] != 1 || !glfx_raster_covers (source, window));
         axis++)
      plan[0][axis] = (GlfxResampling){ GLFX_CURVE_TENT, GLFX_BORDER_CLAMP, 1, scales[axis],
        tap->origin[axis] + 0.5 - 0.5 * scales[axis], held.along[axis], window.along[axis], 1, 1 };

    const GlfxCascade cascade = make_cascade (sampling, window, plan);
    GlfxRaster *moved = glfx_cascade_run (&cascade, source);
    total += tap->gain;
    mean = mean ? glfx_raster_combine (window, GLFX_OP_BLEND, mean, moved, NULL,
                      (const gfloat[]){ tap->gain / total, 0 })
                : moved;
  }
  return mean;
}

GlfxRaster *
glfx_streak_run (
    const GlfxSampling *sampling, GlfxWindow window, const GlfxPath *path, GlfxRaster *source)
{
  const GlfxStreakPlan plan = plan_streak (sampling, window, *path);
  const GlfxCascade margins = plan_margins (sampling, &plan);
  GlfxWindow held = margins.windows[0];
  GlfxRaster *raster = path->zoom == 1 ? glfx_cascade_run (&margins, source) : source;
  GlfxRaster *last_read = NULL;

  for (const GlfxStreakPass *pass = plan.passes; pass < plan.passes + plan.n_passes; pass++) {
    const GlfxWindow made = cover (pass->area, (const gint[]){ 1, 1 });
    g_autofree GlfxWarp *taps = g_new (GlfxWarp, pass->n_taps);

    glfx_raster_store (raster);
    if (last_read)
      glfx_raster_discard (last_read);
    /* The source itself is not this function's to discard. */
    last_read = raster != source ? raster : NULL;
    list_taps (pass, path->zoom != 1, taps);
    raster = path->zoom == 1 ? glfx_raster_warp (made, raster, taps, pass->n_taps)
                             : sum_zooms (sampling, made, raster, held, taps, pass->n_taps);
    held = made;
  }
  return raster;
}
