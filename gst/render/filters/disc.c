/* The disc blur. The picture is shrunk, and each cell sums a whole disc of others. A frame then
 * takes (radius / cell) ^ 2 taps for each of its (size / cell) ^ 2 cells, so cells grow with the
 * square root of the radius to keep that number constant. */

#include <math.h>

#include "render/filters/linear.h"
#include "render/filters/shrink.h"
#include "shaders.h"

#define MIN_RADIUS_TO_SHRINK 3.5
#define MIN_STEP 2
/* A frame takes no more taps than a disc of this radius would take without shrinking. */
#define BUDGET_RADIUS 3.5
#define MAX_RADIUS_IN_CELLS 16
/* At this many times the frame's size the result is flat, so a larger radius changes nothing. */
#define MAX_RADIUS_IN_FRAMES 2

typedef struct {
  gdouble radii[GLFX_N_AXES];
  gdouble step[GLFX_N_AXES];
  GlfxRect area, read;
} Plan;

static GlfxPicture *
blur (GlfxPicture *picture, gconstpointer data)
{
  const Plan *plan = data;
  gdouble variance[GLFX_N_AXES] = { 0 };
  gfloat radii[GLFX_N_AXES];

  picture = glfx_picture_shrink (picture, plan->read, plan->step, variance);

  /* Variances add up. A disc's is r ^ 2 / 4, and shrinking and enlarging each add v, so the disc
   * that is left to draw has the radius sqrt (r ^ 2 - 8 * v). */
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    radii[axis] =
        sqrt (MAX (pow (plan->radii[axis], 2) - 8 * variance[axis], 0.01)) / plan->step[axis];

  GlfxPicture *disc = glfx_picture_derive (picture, glfx_disc_glsl);
  glfx_picture_set_loop_bound (
      disc, "MAX_SQUARES", ceil (MAX (radii[GLFX_X], radii[GLFX_Y]) / 2 + 0.25));
  glfx_picture_set_uniform (disc, "cell", GLFX_FLOATS (plan->step[GLFX_X], plan->step[GLFX_Y]));
  glfx_picture_set_uniform (disc, "radii", radii, GLFX_N_AXES);
  return glfx_picture_render_coarse (disc, plan->area, plan->step[GLFX_X], plan->step[GLFX_Y]);
}

static GlfxPicture *
draw (const GlfxPicture *self)
{
  return glfx_filter_weighted (self->inputs[0], self->inputs[1], blur, self->node.data);
}

GlfxPicture *
glfx_picture_blur_disc (GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight)
{
  const GlfxSpace *space = picture->space;
  Plan plan = { .radii = { radius / space->pixel_aspect, radius }, .area = area };
  gdouble margin[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble extent = space->frame.max[axis];
    const gdouble reach = plan.radii[axis] = MIN (plan.radii[axis], extent * MAX_RADIUS_IN_FRAMES);
    const gdouble step =
        MAX (MAX (sqrt (reach / BUDGET_RADIUS), reach / MAX_RADIUS_IN_CELLS), MIN_STEP);

    plan.step[axis] = reach >= MIN_RADIUS_TO_SHRINK ? extent / ceil (extent / step) : 1;
    margin[axis] = reach + 4 * plan.step[axis];
  }
  plan.read =
      glfx_rect_intersect (glfx_rect_grow (area, margin[GLFX_X], margin[GLFX_Y]), space->frame);

  const GlfxNode node = { draw, area, plan.read,
    .data = glfx_canvas_copy (space->canvas, &plan, sizeof plan) };
  return glfx_picture_new_node (GLFX_NODE_PASSES, space, node, picture, weight);
}
