#include "render/witness.h"

#include "compat/quirks.h"
#include "shaders.h"

static void
read_hits (GstGLContext *context, gpointer data)
{
  GlfxWitness *self = data;
  const GstGLFuncs *gl = context->gl_vtable;
  const gsize count = (gsize) self->hits.width * self->hits.height;
  g_autofree guint32 *texels = g_new0 (guint32, count);
  GLuint framebuffer;

  glfx_quirk_reset_row_layout (context, glfx_abilities_of (context)->is_gles2);
  gl->GenFramebuffers (1, &framebuffer);
  gl->BindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, self->hits.id, 0);
  gl->ReadPixels (0, 0, self->hits.width, self->hits.height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->DeleteFramebuffers (1, &framebuffer);
  for (gsize i = 0; i < count; i++)
    self->has_seen |= texels[i] != 0;
  if (self->has_seen)
    glfx_texture_clear (&self->hits, context);
}

static void
make_room (GlfxWitness *self, GlfxCanvas *canvas, GlfxGrid grid)
{
  const gint width = grid.count[GLFX_X], height = grid.count[GLFX_Y];

  if (canvas->error || (self->hits.width == width && self->hits.height == height))
    return;
  glfx_witness_conclude (self);
  glfx_texture_clear (&self->hits, canvas->context);
  g_set_object (&self->context, canvas->context);
  glfx_texture_init (
      &self->hits, canvas->context, canvas->abilities->bytes, width, height, NULL, &canvas->error);
  glfx_canvas_clear (canvas, &self->hits);
}

static GlfxPicture *
draw (const GlfxPicture *self)
{
  GlfxWitness *witness = self->node.data;
  GlfxCanvas *canvas = self->space->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  make_room (witness, canvas, self->grid);
  gl->Enable (GL_BLEND);
  gl->BlendEquation (GL_FUNC_ADD);
  gl->BlendFunc (GL_ONE, GL_ONE);
  glfx_picture_draw (self->inputs[0], &(GlfxTarget){ witness->hits, self->grid }, self->node.area);
  gl->BlendFunc (GL_ONE, GL_ZERO);
  gl->Disable (GL_BLEND);
  witness->n_frames++;
  if (!canvas->error && (witness->n_frames & (witness->n_frames - 1)) == 0)
    glfx_witness_conclude (witness);
  return glfx_picture_new_grey (self->space, 0);
}

void
glfx_witness_look (GlfxWitness *self, GlfxPicture *picture, GlfxRect area,
    const gdouble step[GLFX_N_AXES], const gfloat range[2])
{
  const GlfxSpace *space = picture->space;
  const GlfxNode node = { draw, area, glfx_rect_grow (area, step[GLFX_X], step[GLFX_Y]),
    .data = self };
  GlfxPicture *hits = glfx_picture_derive (picture, glfx_witness_glsl);
  GlfxPicture *pass = glfx_picture_new_node (GLFX_NODE_PASSES, space, node, hits, NULL);

  glfx_picture_set_uniform (hits, "range", range, 2);
  pass->grid = glfx_grid_cover (space->frame, step[GLFX_X], step[GLFX_Y]);
  g_ptr_array_add (space->canvas->side_outputs, pass);
}

gboolean
glfx_witness_conclude (GlfxWitness *self)
{
  if (self->hits.id)
    gst_gl_context_thread_add (self->context, read_hits, self);
  return self->has_seen;
}

static void
delete_hits (GstGLContext *context, gpointer hits)
{
  glfx_texture_clear (hits, context);
}

void
glfx_witness_clear (GlfxWitness *self)
{
  if (self->hits.id)
    gst_gl_context_thread_add (self->context, delete_hits, &self->hits);
  gst_clear_object (&self->context);
  *self = (GlfxWitness){ 0 };
}
