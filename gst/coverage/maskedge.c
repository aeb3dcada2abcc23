#include "coverage/maskedge.h"

#include <math.h>

#include "shaders.h"

/* A mask that has grown by r cells can grow by a ring of up to MAX_RING x (r + 1) cells in one
 * pass. A larger ring would leave gaps. */
#define MAX_RING 1.5
/* Up to this radius in cells, an octagon is within a fifth of a cell of its circle. */
#define MAX_OCTAGON 5
/* The largest cell in pixels. On larger ones, the edge would be off by over a pixel. */
#define MAX_CELL 2

/* Dilates or erodes by a disc. Each pass takes the maximum or minimum over a ring of points. The
 * radii of the passes add up, to ratio ^ n - 1 cells after n passes, so few passes are needed. */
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
    /* The points form a polygon, which this radius puts as far outside the circle at its corners as
     * inside at its sides. A hard mask is read at whole pixels, where the farthest of many points
     * overshoots, so its ring is a little smaller. */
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
