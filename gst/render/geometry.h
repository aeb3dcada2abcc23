/* Rectangles and grids, in the pixels of the frame. Arrays of two are indexed by GlfxAxis. */
#pragma once

#include <glib.h>

typedef enum {
  GLFX_X,
  GLFX_Y,
  GLFX_N_AXES,
} GlfxAxis;

typedef struct {
  gdouble min[GLFX_N_AXES];
  gdouble max[GLFX_N_AXES];
} GlfxRect;

/* Where the texels of a texture lie: the first one's corner, their size and their number. */
typedef struct {
  gdouble origin[GLFX_N_AXES];
  gdouble step[GLFX_N_AXES];
  gint count[GLFX_N_AXES];
} GlfxGrid;

gboolean glfx_rect_is_empty (GlfxRect rect);
gboolean glfx_rect_contains (GlfxRect outer, GlfxRect inner);
GlfxRect glfx_rect_grow (GlfxRect rect, gdouble x, gdouble y);
GlfxRect glfx_rect_intersect (GlfxRect a, GlfxRect b);
GlfxRect glfx_rect_unite (GlfxRect a, GlfxRect b);

/* The cells that touch @rect, at least one, of the endless grid that has a corner at 0, 0. */
GlfxGrid glfx_grid_cover (GlfxRect rect, gdouble step_x, gdouble step_y);
GlfxRect glfx_grid_get_rect (GlfxGrid grid);
