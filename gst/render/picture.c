#include "render/picture.h"

#include "render/draw.h"
#include "shaders.h"

/* What one pass may hold. GLES2 promises eight textures, and long programs compile slowly. */
enum {
  MAX_TEXTURES = 8,
  MAX_PICTURES = 40,
};

enum {
  MAX_EXACT_LOOP = 8
};

static const GlfxSnippet *
find_snippet (GlfxCanvas *canvas, const gchar *shader, const gchar *author)
{
  GlfxSnippet *snippet = g_hash_table_lookup (canvas->snippets, shader);
  GError *error = NULL;

  if (snippet)
    return snippet;

  snippet = glfx_snippet_parse (shader, &error);
  if (!snippet) {
    g_prefix_error (&error, "The shader of glfx%s does not compile: ", author);
    glfx_canvas_fail (canvas, error);
    return find_snippet (canvas, glfx_solid_glsl, NULL);
  }
  g_hash_table_insert (canvas->snippets, (gpointer) shader, snippet);
  return snippet;
}

static gsize
get_size (const GlfxSnippet *snippet)
{
  return sizeof (GlfxPicture) + snippet->n_numbers * sizeof (gfloat);
}

GlfxPicture *
glfx_picture_new (GlfxCanvas *canvas, const gchar *shader, const gchar *author)
{
  const GlfxSnippet *snippet = find_snippet (canvas, shader, author);
  GlfxPicture *picture = g_malloc0 (get_size (snippet));

  picture->canvas = canvas;
  picture->snippet = snippet;
  picture->author = author;
  for (guint i = 0; i < snippet->n_constants; i++)
    picture->constants[i] = snippet->constants[i].initial;
  g_ptr_array_add (canvas->pictures, picture);
  return picture;
}

GlfxPicture *
glfx_picture_derive (GlfxPicture *input, const gchar *shader)
{
  GlfxPicture *picture = glfx_picture_new (input->canvas, shader, NULL);

  glfx_picture_set_input (picture, picture->snippet->inputs[0].name, input);
  picture->opaque = input->opaque;
  return picture;
}

GlfxPicture *
glfx_picture_copy (const GlfxPicture *picture)
{
  GlfxPicture *copy = g_memdup2 (picture, get_size (picture->snippet));

  copy->flat = copy->outside = NULL;
  copy->superseded = FALSE;
  g_ptr_array_add (picture->canvas->pictures, copy);
  return copy;
}

static void
lay_on_grid (GlfxPicture *stored, GlfxGrid grid)
{
  const gdouble size[] = { stored->texture.width, stored->texture.height };
  gfloat scale[GLFX_N_AXES], shift[GLFX_N_AXES], last[GLFX_N_AXES];
  gboolean shifted = FALSE;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    scale[axis] = 1 / (grid.step[axis] * size[axis]);
    shift[axis] = -grid.origin[axis] / (grid.step[axis] * size[axis]);
    last[axis] = (grid.count[axis] - 0.5) / size[axis];
    shifted |= grid.origin[axis] != 0;
  }
  stored->grid = grid;
  glfx_picture_set_constant (stored, "SHIFTED", shifted);

  glfx_picture_set_uniform (stored, "scale", scale, GLFX_N_AXES);
  glfx_picture_set_uniform (stored, "shift", shift, GLFX_N_AXES);
  glfx_picture_set_uniform (stored, "last", last, GLFX_N_AXES);
  glfx_picture_set_uniform (stored, "size", GLFX_FLOATS (size[GLFX_X], size[GLFX_Y]));
}

GlfxPicture *
glfx_picture_new_stored (GlfxCanvas *canvas, const GlfxTexture *texture, GlfxGrid grid)
{
  GlfxPicture *stored = glfx_picture_new (canvas, glfx_stored_glsl, NULL);

  stored->texture = *texture;
  lay_on_grid (stored, grid);
  glfx_picture_set_constant (stored, "CROPPED",
      grid.count[GLFX_X] < texture->width || grid.count[GLFX_Y] < texture->height);
  return stored;
}

gboolean
glfx_picture_is_stored (const GlfxPicture *picture)
{
  return picture->snippet->source == glfx_stored_glsl;
}

void
glfx_picture_drop_bounds (GlfxPicture *stored)
{
  glfx_picture_set_constant (stored, "CROPPED", FALSE);
}

GlfxPicture *
glfx_picture_stretch (const GlfxPicture *stored, GlfxRect rect)
{
  GlfxPicture *stretched = glfx_picture_copy (stored);
  GlfxGrid grid = stored->grid;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    grid.origin[axis] = rect.min[axis];
    grid.step[axis] = (rect.max[axis] - rect.min[axis]) / grid.count[axis];
  }
  lay_on_grid (stretched, grid);
  stretched->bilinear = TRUE;
  stretched->softness = 0;
  return stretched;
}

GlfxPicture *
glfx_picture_new_solid (GlfxCanvas *canvas, const gfloat colour[4])
{
  GlfxPicture *solid = glfx_picture_new (canvas, glfx_solid_glsl, NULL);

  glfx_picture_set_uniform (solid, "colour", colour, 4);
  solid->opaque = colour[3] == 1;
  return solid;
}

GlfxPicture *
glfx_picture_new_grey (GlfxCanvas *canvas, gfloat all_channels)
{
  const gfloat colour[] = { all_channels, all_channels, all_channels, all_channels };

  return glfx_picture_new_solid (canvas, colour);
}

static GlfxPicture *
combine (GlfxPicture *a, GlfxPicture *b, const gchar *shader)
{
  if (!a || !b)
    return a ? a : b;

  GlfxPicture *combined = glfx_picture_derive (a, shader);
  glfx_picture_set_input (combined, "b", b);
  combined->opaque = a->opaque && b->opaque;
  return combined;
}

GlfxPicture *
glfx_picture_multiply (GlfxPicture *a, GlfxPicture *b)
{
  return combine (a, b, glfx_multiply_glsl);
}

GlfxPicture *
glfx_picture_maximum (GlfxPicture *a, GlfxPicture *b)
{
  return combine (a, b, glfx_maximum_glsl);
}

GlfxPicture *
glfx_picture_mix (GlfxPicture *below, GlfxPicture *above, GlfxPicture *amount)
{
  GlfxPicture *mixed = combine (below, above, glfx_mix_glsl);

  glfx_picture_set_input (mixed, "amount", amount);
  return mixed;
}

GlfxPicture *
glfx_picture_weight (GlfxPicture *straight)
{
  return straight->opaque ? straight : glfx_picture_derive (straight, glfx_weight_glsl);
}

GlfxPicture *
glfx_picture_straighten (GlfxPicture *picture)
{
  if (glfx_picture_resolve (picture)->snippet->source == glfx_weight_glsl)
    return picture->inputs[0];
  return picture->opaque ? picture : glfx_picture_derive (picture, glfx_straighten_glsl);
}

static void
fail_on_name (GlfxPicture *picture, const gchar *kind, const gchar *name)
{
  glfx_canvas_fail (picture->canvas,
      g_error_new (GST_GLSL_ERROR, GST_GLSL_ERROR_PROGRAM, "The shader of glfx%s has no %s \"%s\"",
          picture->author ? picture->author : "", kind, name));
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
    fail_on_name (picture, "input", name);
    return;
  }

  if (input && filter && snippet->inputs[slot].sampled) {
    input = glfx_picture_flatten (input);
    input->bilinear = TRUE;
    picture->samples = TRUE;
  }
  picture->inputs[slot] = input;

  for (guint i = 0; i < snippet->n_inputs && !fits_one_pass (picture); i++) {
    if (picture->inputs[i])
      glfx_picture_supersede (picture->inputs[i]);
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

void
glfx_picture_set_uniform (
    GlfxPicture *picture, const gchar *name, const gfloat *values, gsize n_values)
{
  const GArray *uniforms = picture->snippet->uniforms;

  for (guint i = 0; i < uniforms->len; i++) {
    const GlfxUniform *uniform = &g_array_index (uniforms, GlfxUniform, i);

    if (g_str_equal (uniform->name, name) && n_values % uniform->width == 0 &&
        n_values <= uniform->width * uniform->length) {
      memcpy (picture->numbers + uniform->offset, values, n_values * sizeof *values);
      return;
    }
  }
  g_autofree gchar *kind = g_strdup_printf ("%" G_GSIZE_FORMAT "-number uniform", n_values);
  fail_on_name (picture, kind, name);
}

void
glfx_picture_set_constant (GlfxPicture *picture, const gchar *name, gint value)
{
  for (guint i = 0; i < picture->snippet->n_constants; i++) {
    if (g_str_equal (picture->snippet->constants[i].name, name)) {
      picture->constants[i] = value;
      return;
    }
  }
  fail_on_name (picture, "constant", name);
}

gint
glfx_loop_bound (gint count)
{
  return count <= MAX_EXACT_LOOP ? count : 1 << g_bit_storage (count - 1);
}

GlfxPicture *
glfx_picture_resolve (GlfxPicture *picture)
{
  const GlfxLease lease = picture->flat ? picture->flat->lease : 0;

  /* After a failure a copy has no lease, and stays so that the frame can be finished blindly. */
  if (lease && !glfx_pool_is_lent (picture->canvas->pool, lease))
    picture->flat = NULL;
  return picture->flat && picture->superseded ? picture->flat : picture;
}

static void
visit (GlfxPicture *picture, GPtrArray *parts)
{
  picture = glfx_picture_resolve (picture);
  if (picture->walk == picture->canvas->n_walks)
    return;

  picture->walk = picture->canvas->n_walks;
  for (guint i = 0; i < picture->snippet->n_inputs; i++) {
    if (picture->inputs[i])
      visit (picture->inputs[i], parts);
  }
  picture->place = parts->len;
  g_ptr_array_add (parts, picture);
}

GPtrArray *
glfx_picture_list (GlfxPicture *picture)
{
  GPtrArray *parts = g_ptr_array_new ();

  picture->canvas->n_walks++;
  visit (picture, parts);
  return parts;
}
