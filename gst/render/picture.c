#include "render/picture.h"

#include "shaders.h"

/* What one pass may hold. GLES2 promises eight textures, and long programs compile slowly. */
enum {
  MAX_TEXTURES = 8,
  MAX_PICTURES = 40,
};

enum {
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

static GlfxPicture *
connect_mix (GlfxPicture *mix)
{
  GlfxPicture *inputs[3];

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    inputs[i] = g_steal_pointer (&mix->inputs[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    glfx_picture_set_input (mix, mix->snippet->inputs[i].name, inputs[i]);
  return mix;
}

/* A mix of a deferred filter is deferred too, so that the CPU can do both. */
GlfxPicture *
glfx_picture_mix (GlfxPicture *below, GlfxPicture *above, GlfxPicture *amount)
{
  if (!below || !above)
    return below ? below : above;

  GlfxPicture *mix = glfx_picture_new (below->space, glfx_mix_glsl, NULL);
  mix->kind = GLFX_NODE_MIX;
  mix->opaque = below->opaque && above->opaque;
  memcpy (mix->inputs, (GlfxPicture *[]){ below, above, amount }, sizeof (GlfxPicture *[3]));
  if (!below->settle && !above->settle)
    return connect_mix (mix);
  glfx_picture_defer (mix, connect_mix);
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
glfx_picture_premultiply (GlfxPicture *straight)
{
  return straight->opaque ? straight : glfx_picture_derive (straight, glfx_premultiply_glsl);
}

GlfxPicture *
glfx_picture_unpremultiply (GlfxPicture *picture)
{
  if (glfx_picture_resolve (picture)->snippet->source == glfx_premultiply_glsl)
    return picture->inputs[0];
  return picture->opaque ? picture : glfx_picture_derive (picture, glfx_unpremultiply_glsl);
}

static gboolean
fits_one_pass (GlfxPicture *picture)
{
  g_autoptr (GPtrArray) parts = glfx_picture_list (picture);
  guint n_textures = 0;

  for (guint i = 0; i < parts->len; i++)
    n_textures += glfx_picture_is_stored (parts->pdata[i]);
  return parts->len <= MAX_PICTURES && n_textures <= MAX_TEXTURES;
}

static void
connect (GlfxPicture *picture, const gchar *name, GlfxPicture *input, gboolean filter)
{
  const GlfxSnippet *snippet = picture->snippet;
  guint slot = 0;

  while (slot < snippet->n_inputs && !g_str_equal (snippet->inputs[slot].name, name))
    slot++;
  if (slot == snippet->n_inputs) {
    glfx_picture_fail_on_name (picture, "input", name);
    return;
  }

  input = input ? glfx_picture_settle (input) : NULL;
  if (input && filter && snippet->inputs[slot].sampled) {
    input = glfx_picture_flatten (input);
    input->bilinear = TRUE;
    picture->is_costly = TRUE;
  }
  picture->inputs[slot] = input;

  for (guint i = 0; i < snippet->n_inputs && !fits_one_pass (picture); i++) {
    if (picture->inputs[i])
      glfx_picture_bake (picture->inputs[i]);
  }
}

void
glfx_picture_set_input (GlfxPicture *picture, const gchar *name, GlfxPicture *input)
{
  connect (picture, name, input, TRUE);
}

void
glfx_picture_set_texels (GlfxPicture *reader, const gchar *name, GlfxPicture *input)
{
  connect (reader, name, input, FALSE);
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
