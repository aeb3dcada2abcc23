#include "coverage/shapes.h"

#include "render/patches.h"
#include "shaders.h"

/* An oval's soft edge is this fraction of its box's shorter side. */
#define OVAL_SOFTNESS 0.16

static GlfxPicture *
cover_box (const GlfxSpace *space, GlfxRect box, GlfxShapeStyle style)
{
  GlfxPicture *coverage = glfx_picture_new (space, glfx_box_glsl, NULL);

  glfx_picture_set_constant (coverage, "SHAPE", style.shape);
  glfx_picture_set_box (coverage, box);
  glfx_picture_set_uniform (coverage, "feather", GLFX_FLOATS (style.feather));
  glfx_picture_set_uniform (coverage, "softness", GLFX_FLOATS (OVAL_SOFTNESS));
  return coverage;
}

GlfxRect
glfx_shape_get_reach (const GlfxSpace *space, GlfxRect box, GlfxShapeStyle style)
{
  const gdouble side = MIN (
      glfx_rect_get_size (box, GLFX_X) * space->pixel_aspect, glfx_rect_get_size (box, GLFX_Y));
  const gdouble edge = style.feather + (style.shape == GLFX_OVAL ? OVAL_SOFTNESS * side : 0);

  return glfx_rect_intersect (glfx_rect_grow (box, edge / space->pixel_aspect, edge), space->frame);
}

GlfxPicture *
glfx_cover_boxes (const GlfxSpace *space, const GlfxRect *boxes, gsize n_boxes,
    GlfxShapeStyle style, GlfxRect *bounds)
{
  g_autoptr (GArray) patches = g_array_new (FALSE, FALSE, sizeof (GlfxPatch));

  *bounds = (GlfxRect){ 0 };
  for (guint i = 0; i < n_boxes; i++) {
    const GlfxRect box = boxes[i];
    const GlfxRect reach = glfx_shape_get_reach (space, box, style);

    if (style.shape != GLFX_ELLIPSE && glfx_rect_contains (box, space->frame)) {
      *bounds = space->frame;
      return NULL;
    }
    if (!glfx_rect_is_empty (reach)) {
      *bounds = glfx_rect_unite (*bounds, reach);
      g_array_append_vals (patches, &(GlfxPatch){ reach, box }, 1);
    }
  }

  if (patches->len == 0)
    return glfx_picture_new_grey (space, 0);

  GlfxPicture *shape = cover_box (space, g_array_index (patches, GlfxPatch, 0).box, style);
  return patches->len == 1 && !style.varies ? shape
                                            : glfx_picture_join (shape, patches, NULL, *bounds);
}

GlfxPicture *
glfx_cover_polygons (
    const GlfxSpace *space, const GlfxPolygons *polygons, gdouble feather, GlfxRect *bounds)
{
  GlfxCanvas *canvas = space->canvas;
  const GlfxGrid grid = polygons->grid;
  const GlfxTexture texture = glfx_canvas_get_data_texture (
      canvas, polygons->texels, canvas->abilities->bytes, grid.count[GLFX_X], grid.count[GLFX_Y]);
  g_autoptr (GArray) patches = g_array_new (FALSE, FALSE, sizeof (GlfxPatch));
  GlfxPicture *inside = glfx_picture_new_stored (space, &texture, grid);

  *bounds = glfx_grid_get_rect (grid);
  for (guint i = 0; feather > 0 && i < polygons->edges->len; i++) {
    const GlfxEdge *edge = &g_array_index (polygons->edges, GlfxEdge, i);
    const gdouble *a = edge->from, *b = edge->to;
    const GlfxRect span = { { MIN (a[GLFX_X], b[GLFX_X]), MIN (a[GLFX_Y], b[GLFX_Y]) },
      { MAX (a[GLFX_X], b[GLFX_X]), MAX (a[GLFX_Y], b[GLFX_Y]) } };
    const GlfxRect reach = glfx_rect_intersect (
        glfx_rect_grow (span, feather / space->pixel_aspect, feather), space->frame);

    *bounds = glfx_rect_unite (*bounds, reach);
    g_array_append_vals (
        patches, &(GlfxPatch){ reach, { { a[GLFX_X], a[GLFX_Y] }, { b[GLFX_X], b[GLFX_Y] } } }, 1);
  }
  if (patches->len == 0)
    return inside;

  GlfxPicture *fade = glfx_picture_new (space, glfx_edge_glsl, NULL);
  glfx_picture_set_uniform (fade, "feather", GLFX_FLOATS (feather));
  return glfx_picture_join (fade, patches, inside, *bounds);
}
