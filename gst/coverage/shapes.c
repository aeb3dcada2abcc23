#include "coverage/shapes.h"

#include "shaders.h"

static GlfxPicture *
cover_box (const GlfxSpace *space, GlfxRect box, GlfxShapeStyle style)
{
  GlfxPicture *coverage = glfx_picture_new (space, glfx_box_glsl, NULL);

  glfx_picture_set_constant (coverage, "ELLIPSE", style.ellipse);
  glfx_picture_set_uniform (coverage, "box",
      GLFX_FLOATS (box.min[GLFX_X], box.min[GLFX_Y], box.max[GLFX_X], box.max[GLFX_Y]));
  glfx_picture_set_uniform (coverage, "feather", GLFX_FLOATS (style.feather));
  return coverage;
}

GlfxPicture *
glfx_cover_boxes (const GlfxSpace *space, const GlfxRect *boxes, gsize n_boxes,
    GlfxShapeStyle style, GlfxRect *bounds)
{
  g_autofree GlfxPicture **pictures = g_new (GlfxPicture *, n_boxes);
  g_autofree GlfxRect *reaches = g_new (GlfxRect, n_boxes);
  guint n_visible = 0;

  *bounds = (GlfxRect){ 0 };
  for (guint i = 0; i < n_boxes; i++) {
    const GlfxRect box = boxes[i];
    const GlfxRect reach = glfx_rect_intersect (
        glfx_rect_grow (box, style.feather / space->pixel_aspect, style.feather), space->frame);

    if (!style.ellipse && glfx_rect_contains (box, space->frame)) {
      *bounds = space->frame;
      return NULL;
    }
    if (!glfx_rect_is_empty (reach)) {
      *bounds = glfx_rect_unite (*bounds, reach);
      pictures[n_visible] = cover_box (space, box, style);
      reaches[n_visible++] = reach;
    }
  }

  if (n_visible == 0)
    return glfx_picture_new_grey (space, 0);
  return n_visible == 1 ? pictures[0]
                        : glfx_picture_draw_maximum (pictures, reaches, n_visible, *bounds);
}
