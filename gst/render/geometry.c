#include "render/geometry.h"

#include <math.h>

/* Keeps a rounding error from adding a cell to a rectangle that ends on a grid line. */
#define GRID_SLACK 1e-6
/* Far past any texture's size, so that such a grid is refused before its count can overflow. */
#define MAX_CELLS (1 << 24)

gboolean
glfx_rect_is_empty (GlfxRect rect)
{
  return rect.min[GLFX_X] >= rect.max[GLFX_X] || rect.min[GLFX_Y] >= rect.max[GLFX_Y];
}

gboolean
glfx_rect_contains (GlfxRect outer, GlfxRect inner)
{
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    if (inner.min[axis] < outer.min[axis] || inner.max[axis] > outer.max[axis])
      return FALSE;
  }
  return TRUE;
}

GlfxRect
glfx_rect_grow (GlfxRect rect, gdouble x, gdouble y)
{
  return (GlfxRect){
    .min = { rect.min[GLFX_X] - x, rect.min[GLFX_Y] - y },
    .max = { rect.max[GLFX_X] + x, rect.max[GLFX_Y] + y },
  };
}

GlfxRect
glfx_rect_intersect (GlfxRect a, GlfxRect b)
{
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    a.min[axis] = MAX (a.min[axis], b.min[axis]);
    a.max[axis] = MIN (a.max[axis], b.max[axis]);
  }
  return a;
}

GlfxRect
glfx_rect_unite (GlfxRect a, GlfxRect b)
{
  if (glfx_rect_is_empty (a))
    return b;
  if (glfx_rect_is_empty (b))
    return a;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    a.min[axis] = MIN (a.min[axis], b.min[axis]);
    a.max[axis] = MAX (a.max[axis], b.max[axis]);
  }
  return a;
}

GlfxGrid
glfx_grid_cover (GlfxRect rect, gdouble step_x, gdouble step_y)
{
  GlfxGrid grid = { .step = { step_x, step_y } };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble first = floor (rect.min[axis] / grid.step[axis] + GRID_SLACK);
    const gdouble end = ceil (rect.max[axis] / grid.step[axis] - GRID_SLACK);

    grid.origin[axis] = first * grid.step[axis];
    grid.count[axis] = CLAMP (end - first, 1, MAX_CELLS);
  }
  return grid;
}

GlfxRect
glfx_grid_get_rect (GlfxGrid grid)
{
  GlfxRect rect;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    rect.min[axis] = grid.origin[axis];
    rect.max[axis] = grid.origin[axis] + grid.step[axis] * grid.count[axis];
  }
  return rect;
}

GlfxWindow
glfx_grid_find_cells (GlfxGrid grid, GlfxRect rect)
{
  GlfxWindow cells;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble min = floor ((rect.min[axis] - grid.origin[axis]) / grid.step[axis]);
    const gdouble max = ceil ((rect.max[axis] - grid.origin[axis]) / grid.step[axis]);

    cells.along[axis].first = CLAMP (min, 0, grid.count[axis]);
    cells.along[axis].end = CLAMP (max, cells.along[axis].first, grid.count[axis]);
  }
  return cells;
}

GlfxWindow
glfx_grid_get_cells (GlfxGrid grid)
{
  return (GlfxWindow){ { { 0, grid.count[GLFX_X] }, { 0, grid.count[GLFX_Y] } } };
}

gboolean
glfx_window_is_empty (GlfxWindow window)
{
  return GLFX_WIDTH (window) <= 0 || GLFX_HEIGHT (window) <= 0;
}

GlfxWindow
glfx_window_intersect (GlfxWindow a, GlfxWindow b)
{
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    a.along[axis] = (GlfxRange){ MAX (a.along[axis].first, b.along[axis].first),
      MIN (a.along[axis].end, b.along[axis].end) };
  return a;
}

gboolean
glfx_rect_equal (GlfxRect a, GlfxRect b)
{
  return glfx_rect_contains (a, b) && glfx_rect_contains (b, a);
}

gdouble
glfx_rect_get_size (GlfxRect rect, GlfxAxis axis)
{
  return rect.max[axis] - rect.min[axis];
}

gdouble
glfx_rect_get_centre (GlfxRect rect, GlfxAxis axis)
{
  return (rect.min[axis] + rect.max[axis]) / 2;
}

gdouble
glfx_rect_get_area (GlfxRect rect)
{
  return glfx_rect_is_empty (rect)
      ? 0
      : glfx_rect_get_size (rect, GLFX_X) * glfx_rect_get_size (rect, GLFX_Y);
}

GlfxRect
glfx_rect_map (GlfxRect rect, GlfxRect from, GlfxRect to)
{
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble scale = glfx_rect_get_size (to, axis) / glfx_rect_get_size (from, axis);

    rect.min[axis] = to.min[axis] + (rect.min[axis] - from.min[axis]) * scale;
    rect.max[axis] = to.min[axis] + (rect.max[axis] - from.min[axis]) * scale;
  }
  return rect;
}
