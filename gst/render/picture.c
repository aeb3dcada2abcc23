#include "render/picture.h"

#include "shaders.h"

enum {
  /* An unrolled loop gets its exact count up to this, and the next power of two above it. */
  MAX_EXACT_LOOP = 8,
  /* Past any count, and past what a compiler would unroll. */
  OPEN_LOOP = 1 << 16,
};

GlfxPicture *
glfx_picture_derive (GlfxPicture *input, const gchar *shader)
{
  GlfxPicture *picture = glfx_picture_new (input->space, shader, NULL);

  glfx_picture_set_input (picture, picture->snippet->inputs[0].name, input);
  picture->opaque = input->opaque;
  return picture;
}

GlfxPicture *
glfx_picture_undo (GlfxPicture *picture, GlfxNodeKind kind)
{
  picture = glfx_picture_get_current (picture);
  /* A video's node is only a label on the decoded picture, which is its input. */
  if (picture->kind == GLFX_NODE_VIDEO)
    picture = glfx_picture_get_current (picture->inputs[0]);
  return picture->kind == kind ? picture->inputs[0] : NULL;
}

static GlfxPicture *
draw_stored (const GlfxPicture *self)
{
  GlfxPicture *stored = glfx_picture_render (self->inputs[0], self->grid);

  stored->bilinear = self->bilinear;
  return stored;
}

GlfxPicture *
glfx_picture_store (GlfxPicture *picture, GlfxGrid grid)
{
  const GlfxRect area = glfx_grid_get_rect (grid);
  const GlfxNode node = { draw_stored, area,
    glfx_rect_grow (area, grid.step[GLFX_X], grid.step[GLFX_Y]) };
  GlfxPicture *stored =
      glfx_picture_new_node (GLFX_NODE_PASSES, picture->space, node, picture, NULL);

  stored->grid = grid;
  return stored;
}

GlfxPicture *
glfx_picture_render_coarse (GlfxPicture *picture, GlfxRect area, gdouble step_x, gdouble step_y)
{
  step_x = MAX (step_x, 1);
  step_y = MAX (step_y, 1);

  /* Interpolating the outermost pixels needs one more cell beyond them. */
  const GlfxRect rimmed = glfx_rect_grow (area, step_x - 1, step_y - 1);
  GlfxPicture *coarse = glfx_picture_store (picture, glfx_grid_cover (rimmed, step_x, step_y));
  coarse->bilinear = step_x > 1 || step_y > 1;
  return coarse;
}

GlfxPicture *
glfx_picture_new_solid (const GlfxSpace *space, const gfloat colour[4])
{
  GlfxPicture *solid = glfx_picture_new (space, glfx_solid_glsl, NULL);

  glfx_picture_set_uniform (solid, "colour", colour, 4);
  solid->kind = GLFX_NODE_SOLID;
  solid->opaque = colour[3] == 1;
  return solid;
}

GlfxPicture *
glfx_picture_new_grey (const GlfxSpace *space, gfloat all_channels)
{
  const gfloat colour[] = { all_channels, all_channels, all_channels, all_channels };

  return glfx_picture_new_solid (space, colour);
}

static GlfxPicture *
combine (GlfxPicture *a, GlfxPicture *b, const gchar *shader, GlfxNodeKind kind)
{
  if (!a || !b)
    return a ? a : b;

  GlfxPicture *combined = glfx_picture_derive (a, shader);
  glfx_picture_set_input (combined, "b", b);
  combined->kind = kind;
  combined->opaque = a->opaque && b->opaque;
  return combined;
}

GlfxPicture *
glfx_picture_multiply (GlfxPicture *a, GlfxPicture *b)
{
  return combine (a, b, glfx_multiply_glsl, GLFX_NODE_MULTIPLY);
}

GlfxPicture *
glfx_picture_maximum (GlfxPicture *a, GlfxPicture *b)
{
  return combine (a, b, glfx_maximum_glsl, GLFX_NODE_GLSL);
}

GlfxPicture *
glfx_picture_mix (GlfxPicture *below, GlfxPicture *above, GlfxPicture *amount)
{
  if (!below || !above)
    return below ? below : above;

  GlfxPicture *mix = combine (below, above, glfx_mix_glsl, GLFX_NODE_MIX);
  glfx_picture_set_input (mix, "amount", amount);
  return mix;
}

GlfxPicture *
glfx_picture_ramp (GlfxPicture *mask, gdouble from, gdouble to)
{
  GlfxPicture *ramp = glfx_picture_derive (mask, glfx_ramp_glsl);

  glfx_picture_set_uniform (ramp, "from", GLFX_FLOATS (from));
  glfx_picture_set_uniform (ramp, "gain", GLFX_FLOATS (1 / (to - from)));
  ramp->kind = GLFX_NODE_RAMP;
  ramp->opaque = FALSE;
  return ramp;
}

GlfxPicture *
glfx_picture_average_block (
    GlfxPicture *picture, gdouble run, gdouble left, gint columns, gint rows)
{
  GlfxPicture *mean = glfx_picture_new (picture->space, glfx_block_glsl, NULL);

  glfx_picture_set_texels (mean, "source", picture);
  glfx_picture_set_constant (mean, "COLUMNS", columns);
  glfx_picture_set_constant (mean, "ROWS", rows);
  glfx_picture_set_uniform (mean, "run", GLFX_FLOATS (run));
  glfx_picture_set_uniform (mean, "first", GLFX_FLOATS (left + 0.5, (1. - rows) / 2));
  mean->opaque = picture->opaque;
  return mean;
}

GlfxPicture *
glfx_picture_premultiply (GlfxPicture *straight)
{
  if (straight->opaque)
    return straight;

  GlfxPicture *picture = glfx_picture_derive (straight, glfx_premultiply_glsl);
  picture->kind = GLFX_NODE_PREMULTIPLY;
  return picture;
}

GlfxPicture *
glfx_picture_unpremultiply (GlfxPicture *picture)
{
  GlfxPicture *straight = glfx_picture_undo (picture, GLFX_NODE_PREMULTIPLY);

  if (straight || picture->opaque)
    return straight ? straight : picture;
  return glfx_picture_derive (picture, glfx_unpremultiply_glsl);
}

static void
connect_input (GlfxPicture *picture, const gchar *name, GlfxPicture *input, gboolean filter)
{
  const GlfxSnippet *snippet = picture->snippet;
  guint slot = 0;

  while (slot < snippet->n_inputs && !g_str_equal (snippet->inputs[slot].name, name))
    slot++;
  if (slot == snippet->n_inputs) {
    glfx_picture_fail_on_name (picture, "input", name);
    return;
  }

  picture->inputs[slot] = input;
  picture->filtered_inputs &= ~(1U << slot);
  picture->filtered_inputs |= (filter && snippet->inputs[slot].sampled) << slot;
  picture->overshoots |= input && input->overshoots;
  picture->settled = NULL;
}

void
glfx_picture_set_input (GlfxPicture *picture, const gchar *name, GlfxPicture *input)
{
  connect_input (picture, name, input, TRUE);
}

void
glfx_picture_set_texels (GlfxPicture *reader, const gchar *name, GlfxPicture *input)
{
  connect_input (reader, name, input, FALSE);
}

/* One program serves every count, unless the GPU may have to unroll the loop. */
void
glfx_picture_set_loop_bound (GlfxPicture *picture, const gchar *name, gint count)
{
  const gint unrolled = count <= MAX_EXACT_LOOP ? count : 1 << g_bit_storage (count - 1);

  glfx_picture_set_constant (
      picture, name, picture->space->canvas->abilities->loops ? OPEN_LOOP : unrolled);
}

GlfxRect
glfx_picture_get_frame (const GlfxPicture *picture)
{
  return picture->space->frame;
}

gdouble
glfx_picture_get_pixel_aspect (const GlfxPicture *picture)
{
  return picture->space->pixel_aspect;
}

gboolean
glfx_picture_is_opaque (const GlfxPicture *picture)
{
  return picture->opaque;
}

GlfxPicture *
glfx_picture_mark_opaque (GlfxPicture *picture, gboolean opaque)
{
  picture->opaque |= opaque;
  return picture;
}

void
glfx_picture_mark_changed (GlfxPicture *picture, GlfxPicture *original, GlfxRect changed)
{
  picture->outside = original->outside ? original->outside : original;
  picture->changed = original->outside ? glfx_rect_unite (original->changed, changed) : changed;
}
