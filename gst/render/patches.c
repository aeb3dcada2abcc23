#include "render/patches.h"

enum {
  BLEND_MAX = 0x8008
};

static GArray *
keep_patches (GlfxCanvas *canvas, const GArray *patches)
{
  return glfx_canvas_adopt (
      canvas, g_array_copy ((GArray *) patches), (GDestroyNotify) g_array_unref);
}

static GlfxPicture *
draw_join (const GlfxPicture *self)
{
  const GlfxSpace *space = self->space;
  GlfxCanvas *canvas = space->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  /* An empty rim makes the picture zero beyond the area too. */
  const GlfxRect rimmed =
      glfx_rect_intersect (glfx_rect_grow (self->node.area, 1, 1), space->frame);
  GlfxPicture *stored = glfx_picture_new_blank (space, canvas->abilities->bytes,
      glfx_grid_cover (rimmed, 1, 1), glfx_rect_equal (rimmed, space->frame));
  const GlfxTarget target = { stored->texture, stored->grid };

  if (!canvas->abilities->blends_maximum)
    glfx_canvas_refuse (canvas, "cannot join several boxes: it lacks GL_EXT_blend_minmax");
  glfx_canvas_clear (canvas, &stored->texture);
  if (canvas->error)
    return stored;

  if (self->inputs[1])
    glfx_picture_draw (self->inputs[1], &target, glfx_grid_get_rect (self->inputs[1]->grid));
  gl->Enable (GL_BLEND);
  gl->BlendEquation (BLEND_MAX);
  glfx_picture_draw_patches (self->inputs[0], &target, self->node.data);
  gl->BlendEquation (GL_FUNC_ADD);
  gl->Disable (GL_BLEND);
  return stored;
}

GlfxPicture *
glfx_picture_join (GlfxPicture *shape, const GArray *patches, GlfxPicture *base, GlfxRect area)
{
  const GlfxNode node = { draw_join, area, area,
    .data = keep_patches (shape->space->canvas, patches) };

  shape->has_patches = TRUE;
  return glfx_picture_new_node (GLFX_NODE_PASSES, shape->space, node, shape, base);
}

/* Draws the second input on a batch of patches. The first input holds the earlier batches, and its
 * texture is drawn into again. `size` is 1 if each patch has its own `box`. */
static GlfxPicture *
draw_batch (const GlfxPicture *self)
{
  const GlfxSpace *space = self->space;
  GlfxPicture *paint = self->inputs[1];
  GlfxPicture *stored = self->inputs[0] ? self->inputs[0]
                                        : glfx_picture_new_blank (space, space->canvas->storage,
                                              glfx_grid_cover (self->node.area, 1, 1), FALSE);

  if (self->node.size > 0) {
    paint = glfx_picture_copy (paint);
    paint->has_patches = TRUE;
  }
  glfx_picture_draw_patches (glfx_picture_offset_rounding (paint),
      &(GlfxTarget){ stored->texture, stored->grid }, self->node.data);
  return stored;
}

void
glfx_picture_set_box (GlfxPicture *picture, GlfxRect box)
{
  glfx_picture_set_uniform (picture, "box",
      GLFX_FLOATS (box.min[GLFX_X], box.min[GLFX_Y], box.max[GLFX_X], box.max[GLFX_Y]));
}

static GlfxPicture *
draw_with_box (const GlfxPicture *self)
{
  GlfxPicture *copy = glfx_picture_copy (self->inputs[0]);

  glfx_picture_set_box (copy, self->node.area);
  return copy;
}

GlfxPicture *
glfx_picture_with_box (GlfxPicture *picture, GlfxRect box, GlfxRect area)
{
  return glfx_picture_new_node (
      GLFX_NODE_WITH_BOX, picture->space, (GlfxNode){ draw_with_box, box, area }, picture, NULL);
}

/* Returns the picture without its `box`, so that those which differ only in it share a batch. */
static GlfxPicture *
strip_box (GlfxPicture *picture)
{
  return picture->kind == GLFX_NODE_WITH_BOX ? picture->inputs[0] : picture;
}

GlfxPicture *
glfx_picture_paint (GlfxPicture *const *pictures, const GlfxRect *rects, gsize n_pictures)
{
  const GlfxSpace *space = pictures[0]->space;
  g_autoptr (GArray) patches = g_array_new (FALSE, FALSE, sizeof (GlfxPatch));
  GlfxPicture *painted = NULL;
  gboolean opaque = TRUE;
  GlfxRect area = { 0 };

  for (gsize i = 0; i < n_pictures; i++) {
    area = glfx_rect_unite (area, glfx_rect_intersect (rects[i], space->frame));
    opaque &= pictures[i]->opaque;
  }
  for (gsize i = 0; i < n_pictures; i++) {
    GlfxPicture *picture = pictures[i];

    g_array_append_vals (patches, &(GlfxPatch){ rects[i], picture->node.area }, 1);
    if (i + 1 < n_pictures && pictures[i + 1]->kind == picture->kind &&
        strip_box (pictures[i + 1]) == strip_box (picture))
      continue;

    const GlfxNode batch = { draw_batch, area, glfx_rect_grow (area, 1, 1),
      picture->kind == GLFX_NODE_WITH_BOX, .data = keep_patches (space->canvas, patches) };
    painted = glfx_picture_new_node (GLFX_NODE_PASSES, space, batch, painted, strip_box (picture));
    g_array_set_size (patches, 0);
  }
  return glfx_picture_mark_opaque (painted, opaque);
}
