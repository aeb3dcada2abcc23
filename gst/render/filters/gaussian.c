/* The picture is shrunk until sigma is a cell and a half, blurred there, and enlarged, so the cost
 * hardly depends on sigma. The cells fit the frame exactly, which makes mirroring the small picture
 * the same as mirroring the large one. */

#include "render/filters/gaussian.h"

#include <math.h>

#include "render/filters/linear.h"
#include "render/filters/shrink.h"
#include "shaders.h"

#define SIGMA_IN_CELLS 1.5
#define SMALL_SIGMA_IN_CELLS 2
/* Pixels sample a narrower tent too coarsely, so the first shrink halves. */
#define MIN_STEP 2.
#define MIN_SIGMA_TO_SHRINK 3
/* The kernel's tails beyond this many sigmas add up to a third of a code. */
#define REACH_IN_SIGMAS 3.2
/* At this many times the frame's size the result is flat, and a larger sigma changes nothing. */
#define MAX_SIGMA_IN_FRAMES 1.5
/* Cells beyond the kernel's reach that resampling draws from. */
#define MARGIN_CELLS 5

typedef struct {
  GlfxGaussian gaussian;
  gdouble step[GLFX_N_AXES];
} Plan;

gdouble
glfx_gaussian_choose_step (gdouble sigma, gdouble size, gdouble extent, gdouble least_sigma)
{
  const gdouble step =
      MAX (sigma / (sigma < GLFX_SMALL_SIGMA * size ? SMALL_SIGMA_IN_CELLS : SIGMA_IN_CELLS),
          MIN_STEP * size);

  return sigma >= least_sigma * size ? extent / ceil (extent / step) : size;
}

static Plan
make_plan (const GlfxSpace *space, gdouble radius, GlfxRect area)
{
  Plan plan = { .gaussian.sigma = { radius / 2 / space->pixel_aspect, radius / 2 } };
  gdouble margin[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble extent = space->frame.max[axis];
    const gdouble sigma = MIN (plan.gaussian.sigma[axis], extent * MAX_SIGMA_IN_FRAMES);

    plan.gaussian.sigma[axis] = sigma;
    plan.step[axis] = glfx_gaussian_choose_step (sigma, 1, extent, MIN_SIGMA_TO_SHRINK);
    margin[axis] = sigma * REACH_IN_SIGMAS + plan.step[axis] * MARGIN_CELLS;
  }
  plan.gaussian.area =
      glfx_rect_intersect (glfx_rect_grow (area, margin[GLFX_X], margin[GLFX_Y]), space->frame);
  return plan;
}

GlfxKernel
glfx_gaussian_make_kernel (gdouble sigma)
{
  return (GlfxKernel){ exp (-0.5 / MAX (sigma * sigma, 0.01)),
    MAX (ceil (sigma * REACH_IN_SIGMAS - 0.5), 1) };
}

GlfxPicture *
glfx_gaussian_blur_along (GlfxPicture *stored, GlfxAxis axis, GlfxKernel kernel)
{
  const gint pairs = (kernel.reach + 1) / 2;
  const gboolean filters = !stored->space->canvas->software;
  GlfxPicture *blurred = glfx_picture_new (stored->space, glfx_gaussian_glsl, NULL);

  stored->bilinear |= filters;
  blurred->opaque = stored->opaque;
  blurred->is_costly = TRUE;
  glfx_picture_set_texels (blurred, "source", stored);
  glfx_picture_set_constant (blurred, "FILTERS", filters);
  glfx_picture_set_constant (blurred, "AXIS", axis);
  glfx_picture_set_loop_bound (blurred, "MAX_PAIRS", pairs);
  glfx_picture_set_uniform (blurred, "pairs", GLFX_FLOATS (pairs));
  glfx_picture_set_uniform (blurred, "cell", GLFX_FLOATS (stored->grid.step[axis]));
  glfx_picture_set_uniform (blurred, "ratio", GLFX_FLOATS (kernel.ratio));
  return blurred;
}

/* An earlier blur or an image is stored too, but on cells of another size. */
static gboolean
is_stored_on_pixels (const GlfxPicture *picture)
{
  return glfx_picture_is_stored (picture) && picture->grid.step[GLFX_X] == 1 &&
      picture->grid.step[GLFX_Y] == 1;
}

static GlfxPicture *
blur (GlfxPicture *picture, gconstpointer data)
{
  const Plan *plan = data;
  const gdouble *sigma = plan->gaussian.sigma;
  const GlfxRect area = plan->gaussian.area;
  GlfxCanvas *canvas = picture->space->canvas;
  const GlfxGrid grid = glfx_grid_cover (area, plan->step[GLFX_X], plan->step[GLFX_Y]);
  const gboolean shrinks = plan->step[GLFX_X] > 1 || plan->step[GLFX_Y] > 1;
  gdouble variance[GLFX_N_AXES] = { 0 }, half_step[GLFX_N_AXES] = { 1, 1 };
  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);

  if (shrinks || !is_stored_on_pixels (picture))
    picture = glfx_picture_shrink (picture, area, plan->step, variance);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble step = plan->step[axis];

    /* Doubling bilinearly weighs two cells 3 to 1, and then the last enlargement is a tent. */
    if (step > 1) {
      half_step[axis] = step / 2;
      variance[axis] += step * step * (3. / 16 + 1. / 24);
    }
    if (axis == GLFX_Y)
      picture = glfx_picture_render (picture, grid);
    picture = glfx_gaussian_blur_along (picture, axis,
        glfx_gaussian_make_kernel (sqrt (sigma[axis] * sigma[axis] - variance[axis]) / step));
  }

  if (shrinks) {
    picture = glfx_picture_render (picture, grid);
    picture->bilinear = TRUE;
    picture =
        glfx_picture_render (picture, glfx_grid_cover (area, half_step[GLFX_X], half_step[GLFX_Y]));
    picture->bilinear = TRUE;
    picture->softness = MIN (sigma[GLFX_X], sigma[GLFX_Y]);
  }
  glfx_pictures_keep (canvas, mark, &picture, 1);
  return picture;
}

GlfxPicture *
glfx_picture_blur_area (GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight)
{
  const Plan plan = make_plan (picture->space, radius, area);
  const GlfxVideo *video = glfx_picture_get_video (picture);
  GlfxPicture *blurred = video ? glfx_gaussian_blur_planes (&plan.gaussian, video, weight) : NULL;

  return blurred ? blurred : glfx_filter_weighted (picture, weight, blur, &plan);
}

GlfxPicture *
glfx_picture_blur (GlfxPicture *picture, gdouble radius)
{
  return radius > 0 ? glfx_picture_blur_area (picture, radius, picture->space->frame, NULL)
                    : picture;
}
