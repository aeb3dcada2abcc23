#include "render/filters/shrink.h"

#include <math.h>

#include "render/filters/linear.h"
#include "shaders.h"

/* The most that one pass shrinks by. */
#define MAX_RATIO 12
#define MAX_GROUP 8

typedef struct {
  GlfxAxis axis;
  GlfxRect area;
  /* The size of the cells that the pass reads, and of those that it draws. */
  gdouble from[GLFX_N_AXES];
  gdouble to;
  gboolean last;
} Pass;

/* Mesa does not unroll a long loop, and runs it at half the speed, so taps come in unrolled groups.
 * Rounding their number up also lets an animated blur get by with few programs. */
static void
set_taps (GlfxPicture *tent, gint taps)
{
  const gint n_groups = (taps + MAX_GROUP - 1) / MAX_GROUP;
  const gint group = (taps + n_groups - 1) / n_groups;

  glfx_picture_set_constant (tent, "GROUPS", n_groups);
  glfx_picture_set_constant (tent, "TAPS", GST_ROUND_UP_2 (group));
}

/* Subsampled chroma can be read by the sample, not by the pixel, if the tent spans several. */
static gboolean
spans_several (const Pass *pass, gdouble sample_size)
{
  return pass->to >= 2 * sample_size;
}

/* Sets @step to the cells on which to draw the result. */
static GlfxPicture *
make_tent (GlfxPicture *picture, const Pass *pass, gdouble step[GLFX_N_AXES])
{
  const GlfxAxis axis = pass->axis;
  const gboolean packed = picture->sample_size > 0 && spans_several (pass, picture->sample_size);
  GlfxPicture *source = packed ? picture->inputs[0] : picture;
  GlfxPicture *tent = glfx_picture_new (picture->space, glfx_shrink_glsl, NULL);
  const gboolean has_cells = glfx_picture_is_stored (source) && !source->bilinear;

  memcpy (step, has_cells ? source->grid.step : pass->from, sizeof pass->from);
  const gdouble spacing =
      packed || spans_several (pass, step[axis]) ? step[axis] : pass->from[axis];
  step[axis] = pass->to;

  glfx_picture_set_texels (tent, "source", source);
  glfx_picture_set_constant (tent, "AXIS", axis);
  glfx_picture_set_constant (tent, "PACKED", packed);
  set_taps (tent, ceil (2 * pass->to / spacing - 1e-6) + packed);
  glfx_picture_set_uniform (tent, "spacing", GLFX_FLOATS (spacing));
  glfx_picture_set_uniform (tent, "reach", GLFX_FLOATS (pass->to));
  glfx_picture_set_uniform (
      tent, "sample_size", GLFX_FLOATS (packed ? picture->sample_size : spacing));
  glfx_picture_set_uniform (tent, "sample_offsets", picture->sample_offsets, 4);
  tent->opaque = picture->opaque;
  return tent;
}

static GlfxPicture *
run_pass (GlfxPicture *picture, gconstpointer data)
{
  const Pass *pass = data;
  gdouble step[GLFX_N_AXES];
  GlfxPicture *tent = make_tent (picture, pass, step);
  return pass->last
      ? tent
      : glfx_picture_render (tent, glfx_grid_cover (pass->area, step[GLFX_X], step[GLFX_Y]));
}

GlfxPicture *
glfx_picture_shrink (GlfxPicture *picture, GlfxRect area, const gdouble step[GLFX_N_AXES],
    gdouble variance[GLFX_N_AXES])
{
  /* Rows go first, as samples that are packed side by side allow only that. */
  static const GlfxAxis order[] = { GLFX_Y, GLFX_X };
  Pass pass = { .area = area, .from = { 1, 1 } };

  for (guint i = 0; i < G_N_ELEMENTS (order); i++) {
    const GlfxAxis axis = pass.axis = order[i];
    const gdouble extent = picture->space->frame.max[axis];

    for (gint left = ceil (log (step[axis]) / log (MAX_RATIO)); left > 0; left--) {
      /* The first pass reads the most, so it shrinks as far as it can. Later ones at least halve.
       */
      const gdouble ratio = MIN (step[axis] / pass.from[axis] / exp2 (left - 1), MAX_RATIO);

      pass.to = left == 1 ? step[axis] : extent / ceil (extent / (pass.from[axis] * ratio));
      pass.last = left == 1 && (axis == GLFX_X || step[GLFX_X] == 1);
      picture = glfx_filter_inputs (picture, axis, run_pass, &pass);
      pass.from[axis] = pass.to;
      variance[axis] += pass.to * pass.to / 6;
    }
  }
  return glfx_picture_render (picture, glfx_grid_cover (area, step[GLFX_X], step[GLFX_Y]));
}

GlfxPicture *
glfx_picture_downsample (GlfxPicture *input, gint side)
{
  GlfxPicture *means = glfx_picture_new (input->space, glfx_block_glsl, NULL);

  glfx_picture_set_texels (means, "source", input);
  glfx_picture_set_constant (means, "COLUMNS", side);
  glfx_picture_set_constant (means, "ROWS", side);
  glfx_picture_set_uniform (means, "run", GLFX_FLOATS (side));
  glfx_picture_set_uniform (means, "first", GLFX_FLOATS (0.5F, (1. - side) / 2));
  means->opaque = input->opaque;
  return glfx_picture_render (means, glfx_grid_cover (input->space->frame, side, side));
}
