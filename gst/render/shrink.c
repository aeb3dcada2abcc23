#include "render/shrink.h"

#include <math.h>

#include "render/draw.h"
#include "shaders.h"

/* The most that one pass shrinks by. */
#define MAX_RATIO 12

typedef struct {
  GlfxAxis axis;
  GlfxRect area;
  /* The size of the cells that the pass reads, and of those that it draws. */
  gdouble from[GLFX_N_AXES];
  gdouble to;
} Pass;

/* A few counts serve every ratio, so an animated blur compiles few programs. */
static gint
count_taps (gdouble ratio)
{
  const gint taps = ceil (2 * ratio - 1e-6);

  return taps <= 8 ? GST_ROUND_UP_2 (taps) : GST_ROUND_UP_4 (taps);
}

/* A picture that is linear in its inputs can be made from them after they have shrunk. So the
 * planes of a video shrink as they are, and only the small result is decoded. */
static GlfxPicture *
run_pass (GlfxPicture *picture, const Pass *pass)
{
  const GlfxAxis axis = pass->axis;

  picture = glfx_picture_resolve (picture);
  if (picture->linear_along[axis]) {
    GlfxPicture *small = glfx_picture_copy (picture);

    for (guint i = 0; i < GLFX_MAX_INPUTS && picture->inputs[i]; i++)
      small->inputs[i] = run_pass (picture->inputs[i], pass);
    return small;
  }

  gdouble step[GLFX_N_AXES] = { pass->from[GLFX_X], pass->from[GLFX_Y] };
  if (glfx_picture_is_stored (picture) && !picture->bilinear)
    memcpy (step, picture->grid.step, sizeof step);
  /* Subsampled chroma can be read by the sample only if the tent spans several. */
  if (pass->to < 2 * step[axis])
    step[axis] = pass->from[axis];

  GlfxPicture *tent = glfx_picture_new (picture->canvas, glfx_shrink_glsl, NULL);
  glfx_picture_set_texels (tent, "source", picture);
  glfx_picture_set_constant (tent, "AXIS", axis);
  glfx_picture_set_constant (tent, "TAPS", count_taps (pass->to / step[axis]));
  glfx_picture_set_uniform (tent, "spacing", GLFX_FLOATS (step[axis]));
  glfx_picture_set_uniform (tent, "reach", GLFX_FLOATS (pass->to));
  tent->opaque = picture->opaque;

  step[axis] = pass->to;
  return glfx_picture_render (tent, glfx_grid_cover (pass->area, step[GLFX_X], step[GLFX_Y]));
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
    const gdouble extent = picture->canvas->frame.max[axis];

    for (gint left = ceil (log (step[axis]) / log (MAX_RATIO)); left > 0; left--) {
      const gdouble ratio = pow (step[axis] / pass.from[axis], 1. / left);

      pass.to = extent / round (extent / (pass.from[axis] * ratio));
      picture = run_pass (picture, &pass);
      pass.from[axis] = pass.to;
      variance[axis] += pass.to * pass.to / 6;
    }
  }
  return picture;
}

GlfxPicture *
glfx_picture_bin (GlfxPicture *picture, gint side)
{
  GlfxPicture *means = glfx_picture_new (picture->canvas, glfx_block_glsl, NULL);

  glfx_picture_set_texels (means, "source", picture);
  glfx_picture_set_constant (means, "COLUMNS", side);
  glfx_picture_set_constant (means, "ROWS", side);
  glfx_picture_set_uniform (means, "run", GLFX_FLOATS (side, side));
  glfx_picture_set_uniform (means, "first", GLFX_FLOATS (0.5F, 0.5F));
  means->opaque = picture->opaque;
  return glfx_picture_render (means, glfx_grid_cover (picture->canvas->frame, side, side));
}
