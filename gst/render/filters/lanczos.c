/* Lanczos scaling in GL: one pass down and one across. Both are drawn in the source's space, on
 * cells that are the target's pixels. */

#include "render/filters/lanczos.h"

#include <math.h>

#include "render/filters/linear.h"
#include "shaders.h"

typedef struct {
  GlfxGrid cells;
  /* The part of the source that the cells are made from. */
  GlfxRect read;
} Plan;

static gdouble
get_lobe (const Plan *plan, GlfxAxis axis)
{
  return MAX (plan->cells.step[axis], 1);
}

static GlfxPicture *
filter (GlfxPicture *picture, const Plan *plan, GlfxAxis axis, GlfxGrid grid)
{
  GlfxPicture *filtered = glfx_picture_new (picture->space, glfx_lanczos_glsl, NULL);

  glfx_picture_set_texels (filtered, "source", picture);
  glfx_picture_set_constant (filtered, "AXIS", axis);
  glfx_picture_set_loop_bound (filtered, "MAX_GROUPS", ceil (get_lobe (plan, axis)));
  glfx_picture_set_uniform (filtered, "lobe", GLFX_FLOATS (get_lobe (plan, axis)));
  filtered->opaque = picture->opaque;
  return glfx_picture_render (filtered, grid);
}

static GlfxGrid
find_rows (const Plan *plan, gdouble cell_width)
{
  GlfxGrid grid = glfx_grid_cover (plan->read, cell_width, 1);

  grid.origin[GLFX_Y] = plan->cells.origin[GLFX_Y];
  grid.step[GLFX_Y] = plan->cells.step[GLFX_Y];
  grid.count[GLFX_Y] = plan->cells.count[GLFX_Y];
  return grid;
}

static GlfxPicture *
scale_rows (GlfxPicture *picture, gconstpointer plan)
{
  picture = glfx_picture_cache (picture, ((const Plan *) plan)->read, 2 * GLFX_LANCZOS_LOBES);
  return filter (picture, plan, GLFX_Y, find_rows (plan, glfx_picture_get_cell (picture, GLFX_X)));
}

/* Stores a blurred picture on cells of about a third of its sigma. A cell takes the mean of the 2
 * by 2 pixels at its centre. Its side is 4 n + 2, so those pixels share one chroma sample. */
static GlfxPicture *
sample_blurred (GlfxPicture *picture)
{
  const gdouble step = 4 * MAX (floor ((picture->softness - 4) / 12), 0) + 2;

  if (glfx_picture_is_stored (picture))
    return picture;
  return glfx_picture_render (glfx_picture_average_block (picture, step, step / 2 - 1, 2, 2),
      glfx_grid_cover (picture->space->frame, step, step));
}

static GlfxPicture *
draw (const GlfxPicture *self)
{
  const GlfxSpace *space = self->space;
  GlfxPicture *picture = self->inputs[0];
  const GlfxRect rect = self->node.area, frame = picture->space->frame;
  const GlfxGrid pixels = glfx_grid_cover (glfx_rect_intersect (rect, space->frame), 1, 1);
  const GlfxRect shown = glfx_rect_map (glfx_grid_get_rect (pixels), rect, frame);
  Plan plan = { pixels };

  /* If an earlier blur's sigma exceeds 2 target pixels, bilinear scaling is as good as Lanczos. */
  if (glfx_rect_get_size (rect, GLFX_Y) * picture->softness > 2 * frame.max[GLFX_Y]) {
    GlfxPicture *stored = sample_blurred (picture);
    GlfxPicture *soft = glfx_picture_stretch (
        stored, space, glfx_rect_map (glfx_grid_get_rect (stored->grid), frame, rect));

    soft->softness = picture->softness *
        MIN (glfx_rect_get_size (rect, GLFX_X) / frame.max[GLFX_X],
            glfx_rect_get_size (rect, GLFX_Y) / frame.max[GLFX_Y]);
    return soft;
  }

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    plan.cells.origin[axis] = shown.min[axis];
    plan.cells.step[axis] = frame.max[axis] / glfx_rect_get_size (rect, axis);
  }
  plan.read = glfx_rect_intersect (frame,
      glfx_rect_grow (shown, GLFX_LANCZOS_LOBES * get_lobe (&plan, GLFX_X) + 1,
          GLFX_LANCZOS_LOBES * get_lobe (&plan, GLFX_Y) + 1));

  const guint mark = glfx_pictures_mark (space->canvas);
  picture = glfx_filter_inputs (picture, GLFX_Y, scale_rows, &plan);
  if (!glfx_picture_is_stored (picture))
    picture = glfx_picture_render (picture, find_rows (&plan, 1));
  picture = glfx_picture_stretch (
      filter (picture, &plan, GLFX_X, plan.cells), space, glfx_grid_get_rect (pixels));
  picture->bilinear = FALSE;
  glfx_pictures_keep (space->canvas, mark, &picture, 1);
  return picture->opaque ? picture : glfx_picture_derive (picture, glfx_settle_glsl);
}

GlfxPicture *
glfx_picture_scale (GlfxPicture *picture, const GlfxSpace *space, GlfxRect rect)
{
  return glfx_picture_new_node (
      GLFX_NODE_SCALE, space, (GlfxNode){ draw, rect, picture->space->frame }, picture, NULL);
}
