/* Rectangles and grids, in pixels. */
#pragma once

#include "glfx/glfx.h"

/* Where the texels of a texture lie: the first one's corner, their size and their number. */
typedef struct {
  gdouble origin[GLFX_N_AXES];
  gdouble step[GLFX_N_AXES];
  gint count[GLFX_N_AXES];
} GlfxGrid;

/* The indices from `first` up to, and not including, `end`. */
typedef struct {
  gint first, end;
} GlfxRange;

/* A rectangular block of a grid's cells, or of a plane's samples. */
typedef struct {
  GlfxRange along[GLFX_N_AXES];
} GlfxWindow;

gboolean glfx_rect_equal (GlfxRect a, GlfxRect b);
gboolean glfx_rect_contains (GlfxRect outer, GlfxRect inner);

gdouble glfx_rect_get_size (GlfxRect rect, GlfxAxis axis);
gdouble glfx_rect_get_centre (GlfxRect rect, GlfxAxis axis);
gdouble glfx_rect_get_area (GlfxRect rect);

/* The cells that touch @rect, at least one, of the endless grid that has a corner at 0, 0. */
GlfxGrid glfx_grid_cover (GlfxRect rect, gdouble step_x, gdouble step_y);
GlfxRect glfx_grid_get_rect (GlfxGrid grid);
/* The cells of @grid that touch @rect. */
GlfxWindow glfx_grid_find_cells (GlfxGrid grid, GlfxRect rect);
GlfxWindow glfx_grid_get_cells (GlfxGrid grid);

#define GLFX_LEFT(window) ((window).along[GLFX_X].first)
#define GLFX_TOP(window) ((window).along[GLFX_Y].first)
#define GLFX_WIDTH(window) ((window).along[GLFX_X].end - GLFX_LEFT (window))
#define GLFX_HEIGHT(window) ((window).along[GLFX_Y].end - GLFX_TOP (window))

gboolean glfx_window_is_empty (GlfxWindow window);
GlfxWindow glfx_window_intersect (GlfxWindow a, GlfxWindow b);
