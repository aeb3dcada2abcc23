/* The Gaussian of packed planes. Only their height shrinks. Along a row, a tap brings four samples
 * as they are or, where sigma allows, the cubic of a longer run. */

#include <math.h>

#include "render/filters/gaussian.h"
#include "render/filters/linear.h"
#include "render/filters/shrink.h"
#include "render/software/cubic.h"
#include "render/software/lanes.h"
#include "render/software/packed.h"
#include "shaders.h"

/* Rows that shrink alone add half the error of cells that shrink both ways. */
#define MIN_SIGMA_TO_SHRINK_ROWS 2.03
/* Without cubics, planes are quicker than the whole picture up to here. */
#define MAX_SIGMA_ON_LANES 8

/* The variance that each filter adds, in cells squared. */
#define TENT_VARIANCE (1. / 6)
#define SPLINE_VARIANCE (1. / 4)

typedef struct {
  const gdouble *sigma;
  GlfxRect area;
  /* The width of a cubic, or 0. */
  guint cell;
  /* What enlarging the rows will add, in cells squared. */
  gdouble variance;
  /* What shrinking has left to do down the planes, by the height of their samples less one. */
  GlfxKernel down[2];
} Job;

/* For samples of one or two pixels: what the pixels' kernel does to the mean of each sample. */
static GlfxKernel
make_sample_kernel (gdouble sigma, guint size)
{
  const GlfxKernel kernel = glfx_gaussian_make_kernel (sigma);
  const gdouble q = kernel.ratio;

  return size == 1
      ? kernel
      : (GlfxKernel){ (q + 2 * pow (q, 4) + pow (q, 9)) / (2 + 2 * q), (kernel.reach + 1) / 2 };
}

static gdouble
choose_step (const Job *job, const GlfxPlane *plane)
{
  const gdouble sigma = job->sigma[GLFX_Y];

  return glfx_gaussian_choose_step (sigma,
      sigma < GLFX_SMALL_SIGMA ? plane->layout.block_height : 1,
      plane->texels->space->frame.max[GLFX_Y], MIN_SIGMA_TO_SHRINK_ROWS);
}

/* What taking the mean of a sample's pixels adds, once as it is read and once as it is written. */
static gdouble
get_sample_variance (guint size)
{
  return (size * size - 1) / 6.;
}

static GlfxPicture *
shrink_rows (GlfxPicture *texels, const GlfxPlane *plane, gpointer data)
{
  Job *job = data;
  const guint height = plane->layout.block_height;
  const gdouble sigma = job->sigma[GLFX_Y], step = choose_step (job, plane);
  gdouble variance = step * step * job->variance - get_sample_variance (height);

  if (job->cell) {
    texels = glfx_cubic_gather (texels, plane, job->cell, step, job->area);
    variance += step * step * TENT_VARIANCE;
  } else if (step > height) {
    texels = glfx_picture_shrink_rows (texels, job->area, step, &variance);
  }
  job->down[height - 1] = step > height
      ? glfx_gaussian_make_kernel (sqrt (sigma * sigma - variance) / step)
      : make_sample_kernel (sigma, height);
  return glfx_picture_flatten (texels);
}

static GlfxPicture *
blur_across (GlfxPicture *texels, const GlfxPlane *plane, gpointer data)
{
  const Job *job = data;
  const guint width = plane->layout.block_width;
  const gdouble sigma = job->sigma[GLFX_X];

  if (job->cell)
    return glfx_cubic_blur (texels, job->cell, sqrt (sigma * sigma + get_sample_variance (width)));

  const GlfxKernel kernel = make_sample_kernel (sigma, width);
  return glfx_lanes_blur (texels, plane,
      glfx_lanes_cover (plane, job->area, choose_step (job, plane)), kernel.ratio, kernel.reach);
}

/* Only a weighted mean stores it, and then on rows of half the height. */
static GlfxPicture *
make_spline (GlfxPicture *rows, GlfxRect area)
{
  const gdouble *step = rows->grid.step;
  GlfxPicture *spline = glfx_picture_new (rows->space, glfx_spline_glsl, NULL);

  glfx_picture_set_texels (spline, "rows", rows);
  glfx_picture_set_uniform (spline, "height", GLFX_FLOATS (step[GLFX_Y]));
  spline->bilinear = TRUE;
  return glfx_lanes_lay (spline, glfx_grid_cover (area, step[GLFX_X], step[GLFX_Y] / 2));
}

static GlfxPicture *
blur_down (GlfxPicture *texels, const GlfxPlane *plane, gpointer data)
{
  const Job *job = data;
  const guint height = plane->layout.block_height;
  GlfxPicture *rows = glfx_lanes_lay (
      glfx_gaussian_blur_along (texels, GLFX_Y, job->down[height - 1]), texels->grid);

  if (rows->grid.step[GLFX_Y] <= height)
    return job->cell ? glfx_picture_flatten (rows) : rows;

  rows = glfx_picture_flatten (rows);
  rows->bilinear = !job->cell;
  return job->cell ? make_spline (rows, job->area) : rows;
}

GlfxPicture *
glfx_gaussian_blur_planes (
    const GlfxGaussian *gaussian, const GlfxVideo *video, GlfxPicture *weight)
{
  static const GlfxPlaneFunc stages[] = { shrink_rows, blur_across, blur_down, NULL };
  const gdouble *sigma = gaussian->sigma;
  /* The ratio of two soft pictures may be steeper than they are. */
  Job job = { sigma, gaussian->area,
    glfx_cubic_choose_cell (video->space->canvas, sigma[GLFX_X] / (weight ? 2 : 1)),
    TENT_VARIANCE };
  GlfxVideo read = *video;
  GlfxPicture *texels[GST_VIDEO_MAX_PLANES];

  if (job.cell) {
    job.area = glfx_grid_get_rect (glfx_grid_cover (job.area, job.cell, 1));
    job.variance = SPLINE_VARIANCE + (weight ? TENT_VARIANCE / 4 : 0);
    for (guint i = 0; i < video->n_planes; i++)
      read.planes[i].texels = glfx_plane_read_wide (&video->planes[i]);
  } else if (MAX (sigma[GLFX_X], sigma[GLFX_Y]) >= MAX_SIGMA_ON_LANES) {
    return NULL;
  }

  glfx_filter_planes (&read, weight, job.area, stages, &job, texels);
  for (guint i = 0; i < video->n_planes && job.cell; i++)
    texels[i] = glfx_cubic_spread (texels[i], &video->planes[i], job.cell, job.area);

  GlfxPicture *blurred = glfx_video_derive (video, texels);
  if (!weight && MIN (sigma[GLFX_X], sigma[GLFX_Y]) >= GLFX_SMALL_SIGMA)
    blurred->softness = MIN (sigma[GLFX_X], sigma[GLFX_Y]);
  return blurred;
}
