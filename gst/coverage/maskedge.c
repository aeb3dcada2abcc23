#include "coverage/maskedge.h"

#include <math.h>

#include "shaders.h"

/* Discs on a ring leave no gap if it is at most this many of their radii, plus as many cells. */
#define MAX_RING 1.5
/* Up to this many cells, eight points are round to a fifth of one. */
#define MAX_OCTAGON 5
/* On larger cells, the edge would be off by over a pixel. */
#define MAX_CELL 2

/* Growing by one disc and then by another is growing by their sum, so the rings get larger fast. */
static GlfxPicture *
grow (GlfxPicture *mask, const gdouble cell[GLFX_N_AXES], GlfxMaskEdge edge)
{
  const GlfxSpace *space = mask->space;
  const gdouble distance = fabs (edge.grow), largest = edge.is_hard ? 1 : MAX_CELL;
  const gdouble step_x = CLAMP (cell[GLFX_X], 1, largest),
                step_y = CLAMP (cell[GLFX_Y], 1, largest);
  const gdouble unit = MIN (step_x * space->pixel_aspect, step_y);
  const gint n_passes = ceil (log1p (distance / unit) / log1p (MAX_RING));
  const gdouble ratio = pow (1 + distance / unit, 1. / n_passes);

  for (gint i = 0; i < n_passes; i++) {
    const gdouble cells = pow (ratio, i) * (ratio - 1);
    const gint n_points = cells <= MAX_OCTAGON ? 8 : cells <= 4 * MAX_OCTAGON ? 16 : 32;
    GlfxPicture *stored = glfx_picture_render_coarse (mask, space->frame, step_x, step_y);

    stored->bilinear = !edge.is_hard;
    mask = glfx_picture_new (space, glfx_dilate_glsl, NULL);
    glfx_picture_set_texels (mask, "source", stored);
    glfx_picture_set_constant (mask, "POINTS", n_points);
    glfx_picture_set_constant (mask, "GROWS", edge.grow > 0);
    /* The polygon lies as far outside the circle as inside. Of many points that are each rounded to
     * a pixel, the farthest overshoots. */
    const gdouble radius =
        cells * 2 / (1 + cos (G_PI / n_points)) - (edge.is_hard && n_points > 8 ? 0.4 : 0);
    glfx_picture_set_uniform (mask, "radius", GLFX_FLOATS (radius * unit));
  }
  return glfx_picture_render_coarse (mask, space->frame, step_x, step_y);
}

GlfxPicture *
glfx_mask_shape_edge (GlfxPicture *mask, const gdouble cell[GLFX_N_AXES], GlfxMaskEdge edge)
{
  if (fabs (edge.grow) > 0.01)
    mask = grow (mask, cell, edge);
  if (edge.feather == 0 || !edge.is_hard)
    return glfx_picture_blur (mask, edge.feather);

  GlfxPicture *fringed = glfx_picture_derive (mask, glfx_fringe_glsl);
  glfx_picture_set_input (fringed, "soft", glfx_picture_blur (mask, edge.feather));
  glfx_picture_set_constant (fringed, "INVERTED", edge.is_inverted);
  return fringed;
}
