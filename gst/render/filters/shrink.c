#include "render/filters/shrink.h"

#include <math.h>

#include "render/filters/linear.h"
#include "render/llvmpipe/anchor.h"
#include "shaders.h"

/* The most that one pass shrinks by, where loops are unrolled. */
#define MAX_RATIO 12

typedef struct {
  GlfxAxis axis;
  GlfxRect area;
  /* The size of the cells that the pass reads, and of those that it draws. */
  gdouble from[GLFX_N_AXES];
  gdouble to;
  /* The final pass is returned undrawn. */
  gboolean last;
} Pass;

/* Subsampled chroma can be read by the sample, not by the pixel, if the tent spans several. */
static gboolean
spans_several (const Pass *pass, gdouble sample_size)
{
  return pass->to >= 2 * sample_size;
}

/* Returns the tent filter for one pass, and sets @step to the size of the cells to draw it on. */
static GlfxPicture *
make_tent (GlfxPicture *picture, const Pass *pass, gdouble step[GLFX_N_AXES])
{
  const GlfxAxis axis = pass->axis;
  const gboolean packed = picture->kind == GLFX_NODE_UNPACK && picture->node.size > 0 &&
      spans_several (pass, picture->node.size);
  GlfxPicture *source = packed ? picture->inputs[0] : picture;
  GlfxPicture *tent = glfx_picture_new (picture->space, glfx_shrink_glsl, NULL);

  for (GlfxAxis each = GLFX_X; each < GLFX_N_AXES; each++) {
    const gdouble cell = glfx_picture_get_cell (source, each);

    step[each] = cell != 1 ? cell : pass->from[each];
  }

  const gdouble spacing =
      packed || spans_several (pass, step[axis]) ? step[axis] : pass->from[axis];
  step[axis] = pass->to;

  glfx_picture_set_texels (tent, "source", source);
  glfx_picture_set_constant (tent, "AXIS", axis);
  glfx_picture_set_constant (tent, "PACKED", packed);
  const gint group = picture->space->canvas->software ? 4 : 2;
  const gint groups = ceil ((ceil (2 * pass->to / spacing - 1e-6) + packed) / group);
  glfx_picture_set_constant (tent, "TAPS", group);
  glfx_picture_set_loop_bound (tent, "MAX_GROUPS", groups);
  glfx_picture_set_uniform (tent, "groups", GLFX_FLOATS (groups));
  glfx_picture_set_uniform (tent, "spacing", GLFX_FLOATS (spacing));
  glfx_picture_set_uniform (tent, "reach", GLFX_FLOATS (pass->to));
  glfx_picture_set_uniform (
      tent, "sample_size", GLFX_FLOATS (packed ? picture->node.size : spacing));
  if (packed)
    glfx_picture_set_uniform (tent, "sample_offsets", picture->node.offsets, 4);
  tent->opaque = picture->opaque;
  return tent;
}

static GlfxPicture *
run_pass (GlfxPicture *picture, gconstpointer data)
{
  const Pass *pass = data;
  gdouble step[GLFX_N_AXES];
  GlfxPicture *tent = make_tent (
      pass->axis == GLFX_Y ? glfx_picture_cache (picture, pass->area, 2) : picture, pass, step);

  return pass->last
      ? tent
      : glfx_picture_render (tent, glfx_grid_cover (pass->area, step[GLFX_X], step[GLFX_Y]));
}

static GlfxPicture *
shrink_along (GlfxPicture *picture, Pass *pass, gdouble step, gboolean is_last, gdouble *variance)
{
  const GlfxAxis axis = pass->axis;
  const gdouble extent = picture->space->frame.max[axis];
  const gdouble max_ratio = picture->space->canvas->abilities->loops ? G_MAXINT : MAX_RATIO;

  for (gint left = ceil (log (step) / log (max_ratio)); left > 0; left--) {
    /* The first pass reads the most, so it shrinks as far as it can. Later ones at least halve. */
    const gdouble ratio = MIN (step / pass->from[axis] / exp2 (left - 1), max_ratio);

    pass->to = left == 1 ? step : extent / ceil (extent / (pass->from[axis] * ratio));
    pass->last = left == 1 && is_last;
    picture = glfx_filter_inputs (picture, axis, run_pass, pass);
    pass->from[axis] = pass->to;
    *variance += pass->to * pass->to / 6;
  }
  return picture;
}

GlfxPicture *
glfx_picture_shrink (GlfxPicture *picture, GlfxRect area, const gdouble step[GLFX_N_AXES],
    gdouble variance[GLFX_N_AXES])
{
  /* The vertical pass goes first, as a packed plane can be filtered only in that direction. */
  Pass pass = { GLFX_Y, area, { 1, 1 } };

  picture = shrink_along (picture, &pass, step[GLFX_Y], step[GLFX_X] == 1, &variance[GLFX_Y]);
  pass.axis = GLFX_X;
  picture = shrink_along (picture, &pass, step[GLFX_X], TRUE, &variance[GLFX_X]);
  return glfx_picture_render (picture, glfx_grid_cover (area, step[GLFX_X], step[GLFX_Y]));
}

static GlfxPicture *
draw_means (const GlfxPicture *self)
{
  GlfxPicture *input = self->inputs[0];
  const gint side = self->node.size;
  GlfxPicture *means =
      glfx_picture_average_block (glfx_picture_anchor (input, side), side, 0, side, side);

  return glfx_picture_render (means, glfx_grid_cover (input->space->frame, side, side));
}

GlfxPicture *
glfx_picture_downsample (GlfxPicture *input, gint side)
{
  const GlfxRect frame = input->space->frame;

  return glfx_picture_new_node (
      GLFX_NODE_PASSES, input->space, (GlfxNode){ draw_means, frame, frame, side }, input, NULL);
}
