/* Draws the passes of a streak in GL. */

#include <math.h>

#include "render/picture.h"
#include "render/plan/streak.h"
#include "shaders.h"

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

/* Returns the picture for the first tap. If that lies on a texel, the software renderer reads it
 * unfiltered, in a quarter of the time. */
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

  glfx_picture_set_texels (streak, "start", pick_start (source, !is_first));
  glfx_picture_set_constant (streak, "ZOOMS", path->zoom != 1);
  glfx_picture_set_constant (streak, "TURNS", path->turn != 0);
  glfx_picture_set_loop_bound (streak, "MAX_TAPS", pass->n_taps);
  glfx_picture_set_uniform (streak, "taps", GLFX_FLOATS (pass->n_taps));
  set_moves (streak, pass);
  return streak;
}

/* Draws all passes but the last, which is returned so that it can fuse with what follows. */
static GlfxPicture *
run_passes (GlfxPicture *picture, const GlfxPath *path, const GlfxStreakPlan *plan)
{
  GlfxCanvas *canvas = picture->space->canvas;
  const guint mark = glfx_pictures_mark (canvas);

  for (gint i = 0; i < plan->n_passes; i++) {
    picture = make_pass (picture, path, &plan->passes[i], i == 0);
    if (i < plan->n_passes - 1)
      picture = glfx_picture_render (picture, glfx_grid_cover (plan->passes[i].area, 1, 1));
    glfx_pictures_keep (canvas, mark, &picture, 1);
  }
  return picture;
}

/* Draws @area as two halves. The passes read beyond it, so they may exceed the largest texture even
 * though the frame does not. */
static GlfxPicture *
streak_in_halves (GlfxPicture *stored, const GlfxPath *path, GlfxRect area, GlfxAxis axis)
{
  GlfxCanvas *canvas = stored->space->canvas;
  const GlfxGrid grid = glfx_grid_cover (area, 1, 1);
  GlfxPicture *whole = glfx_picture_new_blank (stored->space, canvas->storage, grid, FALSE);
  const guint mark = glfx_pictures_mark (canvas);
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

static GlfxPicture *
draw (const GlfxPicture *self)
{
  GlfxPicture *picture = self->inputs[0];
  const GlfxPath *path = &self->node.path;
  const GlfxRect area = self->node.area;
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

GlfxPicture *
glfx_picture_streak (GlfxPicture *picture, const GlfxPath *path, GlfxRect area)
{
  const GlfxRect frame = picture->space->frame;
  const GlfxStreakPlan plan = glfx_streak_plan (path, picture->space, area);
  GlfxRect reads = glfx_streak_find_reach (plan.passes);

  /* Beyond the frame, the pixels at its edge are read. */
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    reads.min[axis] = CLAMP (reads.min[axis], 0, frame.max[axis] - 1);
    reads.max[axis] = CLAMP (reads.max[axis], 1, frame.max[axis]);
  }
  return glfx_picture_new_node (GLFX_NODE_STREAK, picture->space,
      (GlfxNode){ draw, area, reads, .path = *path }, picture, NULL);
}
