/* Rectangles and grids, in pixels. */
#pragma once

#include "glfx/glfx.h"

/* Where the texels of a texture lie: the first one's corner, their size and their number. */
typedef struct {
  gdouble origin[GLFX_N_AXES];
  gdouble step[GLFX_N_AXES];
  gint count[GLFX_N_AXES];
} GlfxGrid;

/* A block of a grid's cells, up to and not including `max`. */
typedef struct {
  gint min[GLFX_N_AXES];
  gint max[GLFX_N_AXES];
} GlfxCells;

gboolean glfx_rect_equal (GlfxRect a, GlfxRect b);
gboolean glfx_rect_contains (GlfxRect outer, GlfxRect inner);

gdouble glfx_rect_get_size (GlfxRect rect, GlfxAxis axis);

/* The cells that touch @rect, at least one, of the endless grid that has a corner at 0, 0. */
GlfxGrid glfx_grid_cover (GlfxRect rect, gdouble step_x, gdouble step_y);
GlfxRect glfx_grid_get_rect (GlfxGrid grid);
/* Those of the grid's cells that touch @rect. */
GlfxCells glfx_grid_find_cells (GlfxGrid grid, GlfxRect rect);
GlfxCells glfx_grid_get_cells (GlfxGrid grid);
gboolean glfx_cells_are_empty (GlfxCells cells);
