#include "coverage/polygons.h"

#include <math.h>

/* Keeps a pixel whose centre lies exactly on an edge inside, whatever the rounding. */
#define SLACK 1e-6

typedef struct {
  gdouble x;
  gint winding;
} Crossing;

static gint
compare_crossings (gconstpointer a, gconstpointer b)
{
  const Crossing *left = a, *right = b;

  return (left->x > right->x) - (left->x < right->x);
}

/* Fills the pixels of @row that lie inside at the height @y, and returns whether there are any.
 * This is a scanline fill by the nonzero winding rule, so a polygon that crosses itself gets no
 * holes. */
static gboolean
fill_row (guint32 *row, GlfxGrid grid, const GlfxEdge *edges, guint n_edges, gdouble y)
{
  Crossing crossings[GLFX_MAX_POINTS];
  gboolean filled = FALSE;
  guint n_crossings = 0;

  for (guint i = 0; i < n_edges; i++) {
    const gdouble *a = edges[i].from, *b = edges[i].to;

    if ((a[GLFX_Y] <= y) != (b[GLFX_Y] <= y))
      crossings[n_crossings++] = (Crossing){ a[GLFX_X] +
            (y - a[GLFX_Y]) * (b[GLFX_X] - a[GLFX_X]) / (b[GLFX_Y] - a[GLFX_Y]) -
            grid.origin[GLFX_X] - 0.5,
        a[GLFX_Y] <= y ? 1 : -1 };
  }
  qsort (crossings, n_crossings, sizeof *crossings, compare_crossings);

  for (gint i = 0, winding = 0; i + 1 < (gint) n_crossings; i++) {
    const gint first = CLAMP (ceil (crossings[i].x - SLACK), 0, grid.count[GLFX_X]);
    const gint end = CLAMP (floor (crossings[i + 1].x + SLACK) + 1, 0, grid.count[GLFX_X]);

    winding += crossings[i].winding;
    if (winding != 0 && first < end) {
      memset (row + first, 0xff, (end - first) * sizeof *row);
      filled = TRUE;
    }
  }
  return filled;
}

/* Returns whether the polygon holds any pixel. Each row is scanned just above and just below its
 * centre, so that a horizontal edge through the centres takes them in. */
static gboolean
fill (guint32 *texels, GlfxGrid grid, const GlfxEdge *edges, guint n_edges, GlfxRect bounds)
{
  const gdouble top = grid.origin[GLFX_Y];
  gboolean filled = FALSE;

  for (gint y = CLAMP (floor (bounds.min[GLFX_Y] - top), 0, grid.count[GLFX_Y]);
       y < grid.count[GLFX_Y] && top + y <= bounds.max[GLFX_Y]; y++) {
    for (gint side = -1; side <= 1; side += 2)
      filled |= fill_row (texels + (gsize) y * grid.count[GLFX_X], grid, edges, n_edges,
          top + y + 0.5 + side * SLACK * 1e-3);
  }
  return filled;
}

/* Returns the polygon's bounds. */
static GlfxRect
add_edges (GArray *edges, const GArray *lengths, GlfxRect frame)
{
  GlfxRect bounds = { { INFINITY, INFINITY }, { -INFINITY, -INFINITY } };

  for (guint i = 0; i < lengths->len; i += 2) {
    GlfxEdge edge;

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      edge.from[axis] =
          glfx_length_to_pixels (g_array_index (lengths, GlfxLength, i + axis), frame.max[axis]);
      edge.to[axis] = glfx_length_to_pixels (
          g_array_index (lengths, GlfxLength, (i + 2) % lengths->len + axis), frame.max[axis]);
      bounds.min[axis] = MIN (bounds.min[axis], edge.from[axis]);
      bounds.max[axis] = MAX (bounds.max[axis], edge.from[axis]);
    }
    g_array_append_val (edges, edge);
  }
  return bounds;
}

GlfxPolygons *
glfx_polygons_new (GPtrArray *shapes, GlfxRect frame)
{
  GlfxPolygons self = { g_ptr_array_ref (shapes), frame,
    g_array_new (FALSE, FALSE, sizeof (GlfxEdge)), g_array_new (FALSE, FALSE, sizeof (GlfxRect)),
    -1 };
  GlfxRect all = { 0 };

  for (guint i = 0; i < shapes->len; i++) {
    const GlfxRect bounds = add_edges (self.edges, shapes->pdata[i], frame);

    g_array_append_val (self.bounds, bounds);
    all = glfx_rect_unite (all, glfx_rect_intersect (glfx_rect_grow (bounds, 1, 1), frame));
  }
  self.grid = glfx_grid_cover (glfx_rect_is_empty (all) ? (GlfxRect){ 0 } : all, 1, 1);

  const gsize size = sizeof (guint32) * self.grid.count[GLFX_X] * self.grid.count[GLFX_Y];
  guint32 *texels = g_malloc0 (size);
  for (guint i = 0, first = 0; i < shapes->len; i++) {
    const guint n_edges = ((const GArray *) shapes->pdata[i])->len / 2;

    if (!fill (texels, self.grid, &g_array_index (self.edges, GlfxEdge, first), n_edges,
            g_array_index (self.bounds, GlfxRect, i)))
      self.empty = i;
    first += n_edges;
  }
  self.texels = g_bytes_new_take (texels, size);
  return g_memdup2 (&self, sizeof self);
}

void
glfx_polygons_free (GlfxPolygons *polygons)
{
  g_ptr_array_unref (polygons->shapes);
  g_array_unref (polygons->edges);
  g_array_unref (polygons->bounds);
  g_bytes_unref (polygons->texels);
  g_free (polygons);
}
