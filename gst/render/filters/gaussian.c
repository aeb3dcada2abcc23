/* The Gaussian blur in GL. */

#include <math.h>

#include "render/filters/linear.h"
#include "render/filters/shrink.h"
#include "render/plan/gaussian.h"
#include "shaders.h"

/* Shrinking and enlarging read this many cells beyond the kernel's reach. */
#define MARGIN_CELLS 5

typedef struct {
  gdouble sigma[GLFX_N_AXES], step[GLFX_N_AXES];
  /* What must be read to get the wanted area right. */
  GlfxRect area;
} Plan;

static Plan
make_plan (const GlfxSpace *space, gdouble radius, GlfxRect area)
{
  Plan plan;
  gdouble margin[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    plan.sigma[axis] = glfx_gaussian_get_sigma (space, radius, axis);
    plan.step[axis] = glfx_gaussian_choose_step (plan.sigma[axis], 1, space->frame.max[axis]);
    margin[axis] = plan.sigma[axis] * GLFX_REACH_IN_SIGMAS + plan.step[axis] * MARGIN_CELLS;
  }
  plan.area =
      glfx_rect_intersect (glfx_rect_grow (area, margin[GLFX_X], margin[GLFX_Y]), space->frame);
  return plan;
}

static GlfxPicture *
blur_along (GlfxPicture *stored, GlfxAxis axis, GlfxKernel kernel)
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

/* A stored picture may have cells of another size, as an earlier blur or an image does. */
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
  const gdouble *sigma = plan->sigma;
  const GlfxRect area = plan->area;
  GlfxCanvas *canvas = picture->space->canvas;
  const GlfxGrid grid = glfx_grid_cover (area, plan->step[GLFX_X], plan->step[GLFX_Y]);
  const gboolean shrinks = plan->step[GLFX_X] > 1 || plan->step[GLFX_Y] > 1;
  gdouble variance[GLFX_N_AXES] = { 0 }, half_step[GLFX_N_AXES] = { 1, 1 };
  const guint mark = glfx_pictures_mark (canvas);

  if (shrinks || !is_stored_on_pixels (picture))
    picture = glfx_picture_shrink (picture, area, plan->step, variance);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble step = plan->step[axis];

    /* Enlarging adds variance twice. Doubling weighs two cells 3 to 1, which adds 3 / 16 of a cell
     * squared. Interpolating those half cells is a tent, which adds (1 / 2) ^ 2 / 6. */
    if (step > 1) {
      half_step[axis] = step / 2;
      variance[axis] += step * step * (3. / 16 + 1. / 24);
    }
    if (axis == GLFX_Y)
      picture = glfx_picture_render (picture, grid);
    picture = blur_along (picture, axis,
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

static GlfxPicture *
draw (const GlfxPicture *self)
{
  const Plan plan = make_plan (self->space, self->node.size, self->node.area);

  return glfx_filter_weighted (self->inputs[0], self->inputs[1], blur, &plan);
}

GlfxPicture *
glfx_picture_blur_area (GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight)
{
  const GlfxNode node = { draw, area, make_plan (picture->space, radius, area).area, radius };

  return glfx_picture_new_node (GLFX_NODE_BLUR, picture->space, node, picture, weight);
}

GlfxPicture *
glfx_picture_blur (GlfxPicture *picture, gdouble radius)
{
  return radius > 0 ? glfx_picture_blur_area (picture, radius, picture->space->frame, NULL)
                    : picture;
}
