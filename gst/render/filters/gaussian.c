/* The picture is shrunk until sigma is a cell and a half, blurred there, and enlarged, so the cost
 * hardly depends on sigma. The cells fit the frame exactly, which makes mirroring the small picture
 * the same as mirroring the large one. */

#include <math.h>

#include "render/filters/linear.h"
#include "render/filters/shrink.h"
#include "shaders.h"

#define SIGMA_IN_CELLS 1.5
/* Cells of only a few pixels alias more, so a small sigma takes more of them. */
#define SMALL_SIGMA 8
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

/* The length of `taps` in gaussian.glsl. */
enum {
  MAX_PAIRS = 6
};

typedef struct {
  gdouble sigma[GLFX_N_AXES];
  gdouble step[GLFX_N_AXES];
  /* What must be read to get the wanted area right. */
  GlfxRect area;
} Plan;

static Plan
make_plan (const GlfxSpace *space, gdouble radius, GlfxRect area)
{
  Plan plan = { .sigma = { radius / 2 / space->pixel_aspect, radius / 2 } };
  gdouble margin[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble extent = space->frame.max[axis];
    const gdouble sigma = plan.sigma[axis] = MIN (plan.sigma[axis], extent * MAX_SIGMA_IN_FRAMES);
    const gdouble step =
        MAX (sigma / (sigma < SMALL_SIGMA ? SMALL_SIGMA_IN_CELLS : SIGMA_IN_CELLS), MIN_STEP);

    plan.step[axis] = sigma >= MIN_SIGMA_TO_SHRINK ? extent / ceil (extent / step) : 1;
    margin[axis] = sigma * REACH_IN_SIGMAS + plan.step[axis] * MARGIN_CELLS;
  }
  plan.area =
      glfx_rect_intersect (glfx_rect_grow (area, margin[GLFX_X], margin[GLFX_Y]), space->frame);
  return plan;
}

/* Sigma is in cells. One bilinear tap between two cells weighs both, so taps come in pairs. */
static GlfxPicture *
blur_along (GlfxPicture *stored, GlfxAxis axis, gdouble sigma)
{
  const gint n_pairs = CLAMP (ceil ((sigma * REACH_IN_SIGMAS - 0.5) / 2), 1, MAX_PAIRS);
  const gdouble falloff = -0.5 / MAX (sigma * sigma, 0.01);
  gfloat taps[MAX_PAIRS][2] = { 0 };
  gdouble total = 1;

  for (gint i = 0; i < n_pairs; i++) {
    const gdouble near = 2 * i + 1, far = near + 1;
    const gdouble near_weight = exp (falloff * near * near), far_weight = exp (falloff * far * far);

    taps[i][0] = (near + far_weight / (near_weight + far_weight)) * stored->grid.step[axis];
    taps[i][1] = near_weight + far_weight;
    total += 2 * taps[i][1];
  }

  GlfxPicture *blurred = glfx_picture_derive (stored, glfx_gaussian_glsl);
  glfx_picture_set_constant (blurred, "AXIS", axis);
  glfx_picture_set_constant (blurred, "PAIRS", n_pairs);
  glfx_picture_set_uniform (blurred, "taps", taps[0], 2 * MAX_PAIRS);
  glfx_picture_set_uniform (blurred, "total", GLFX_FLOATS (total));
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
  GlfxCanvas *canvas = picture->space->canvas;
  const GlfxGrid grid = glfx_grid_cover (plan->area, plan->step[GLFX_X], plan->step[GLFX_Y]);
  const gboolean shrinks = plan->step[GLFX_X] > 1 || plan->step[GLFX_Y] > 1;
  gdouble variance[GLFX_N_AXES] = { 0 }, half_step[GLFX_N_AXES] = { 1, 1 };

  if (shrinks)
    picture = glfx_picture_cache (picture, plan->area, 2);

  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);
  if (shrinks || !is_stored_on_pixels (picture))
    picture = glfx_picture_shrink (picture, plan->area, plan->step, variance);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble step = plan->step[axis];

    /* Doubling bilinearly weighs two cells 3 to 1, and then the last enlargement is a tent. */
    if (step > 1) {
      half_step[axis] = step / 2;
      variance[axis] += step * step * (3. / 16 + 1. / 24);
    }
    if (axis == GLFX_Y)
      picture = glfx_picture_render (picture, grid);
    picture = blur_along (
        picture, axis, sqrt (plan->sigma[axis] * plan->sigma[axis] - variance[axis]) / step);
  }

  if (shrinks) {
    picture = glfx_picture_render (picture, grid);
    picture->bilinear = TRUE;
    picture = glfx_picture_render (
        picture, glfx_grid_cover (plan->area, half_step[GLFX_X], half_step[GLFX_Y]));
    picture->bilinear = TRUE;
    picture->softness = MIN (plan->sigma[GLFX_X], plan->sigma[GLFX_Y]);
  }
  glfx_pictures_keep (canvas, mark, &picture, 1);
  return picture;
}

GlfxPicture *
glfx_picture_blur_area (GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight)
{
  const Plan plan = make_plan (picture->space, radius, area);

  return glfx_filter_weighted (picture, weight, blur, &plan);
}

GlfxPicture *
glfx_picture_blur (GlfxPicture *picture, gdouble radius)
{
  return radius > 0 ? glfx_picture_blur_area (picture, radius, picture->space->frame, NULL)
                    : picture;
}
