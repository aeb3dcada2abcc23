#include "render/graph.h"

#include "shaders.h"

const GlfxSpace *
glfx_space_new (GlfxCanvas *canvas, const GstVideoInfo *info)
{
  const GlfxSpace space = { canvas, { .max = { info->width, info->height } },
    info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1 };

  return glfx_canvas_copy (canvas, &space, sizeof space);
}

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
  return sizeof (GlfxPicture) + snippet->n_numbers * sizeof (gdouble);
}

static GlfxPicture *
adopt (GlfxPicture *picture)
{
  g_ptr_array_add (picture->space->canvas->alive, picture);
  return glfx_canvas_adopt (picture->space->canvas, picture, g_free);
}

GlfxPicture *
glfx_picture_new (const GlfxSpace *space, const gchar *shader, const gchar *author)
{
  return glfx_picture_new_from (space, find_snippet (space->canvas, shader, author), author);
}

GlfxPicture *
glfx_picture_new_from (const GlfxSpace *space, const GlfxSnippet *snippet, const gchar *author)
{
  GlfxPicture *picture = g_malloc0 (get_size (snippet));

  picture->space = space;
  picture->snippet = snippet;
  picture->author = author;
  for (guint i = 0; i < snippet->n_constants; i++)
    picture->constants[i] = snippet->constants[i].initial;
  return adopt (picture);
}

GlfxPicture *
glfx_picture_new_node (GlfxNodeKind kind, const GlfxSpace *space, GlfxNode node, GlfxPicture *first,
    GlfxPicture *second)
{
  /* The snippet is never run. It lets an effect that sets a uniform here get its error. */
  GlfxPicture *picture = glfx_picture_new (space, glfx_multiply_glsl, NULL);

  picture->kind = kind;
  picture->node = node;
  picture->inputs[0] = first;
  picture->inputs[1] = second;
  picture->opaque = first && first->opaque;
  picture->overshoots = (first && first->overshoots) || (second && second->overshoots);
  return picture;
}

GlfxPicture *
glfx_picture_copy (const GlfxPicture *picture)
{
  GlfxPicture *copy = g_memdup2 (picture, get_size (picture->snippet));

  copy->settled = picture->settled ? copy : NULL;
  copy->flat = copy->outside = NULL;
  copy->baked = FALSE;
  return adopt (copy);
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
  if (shifted)
    glfx_picture_set_constant (stored, "SHIFTED", TRUE);

  glfx_picture_set_uniform (stored, "scale", scale, GLFX_N_AXES);
  glfx_picture_set_uniform (stored, "shift", shift, GLFX_N_AXES);
  glfx_picture_set_uniform (stored, "last", last, GLFX_N_AXES);
  glfx_picture_set_uniform (stored, "size", GLFX_FLOATS (size[GLFX_X], size[GLFX_Y]));
}

GlfxPicture *
glfx_picture_new_stored (const GlfxSpace *space, const GlfxTexture *texture, GlfxGrid grid)
{
  GlfxPicture *stored = glfx_picture_new (space, glfx_stored_glsl, NULL);

  stored->kind = GLFX_NODE_STORED;
  stored->settled = stored;
  stored->texture = *texture;
  lay_on_grid (stored, grid);
  glfx_picture_set_constant (stored, "CROPPED",
      grid.count[GLFX_X] < texture->width || grid.count[GLFX_Y] < texture->height);
  return stored;
}

gboolean
glfx_picture_is_stored (const GlfxPicture *picture)
{
  return picture->kind == GLFX_NODE_STORED;
}

static GlfxPicture *
draw_stretched (const GlfxPicture *self)
{
  GlfxPicture *stretched = glfx_picture_stretch (self->inputs[0], self->space, self->node.area);

  stretched->bilinear = self->bilinear;
  return stretched;
}

GlfxPicture *
glfx_picture_stretch (GlfxPicture *stored, const GlfxSpace *space, GlfxRect rect)
{
  GlfxPicture *stretched = glfx_picture_is_stored (stored)
      ? glfx_picture_copy (stored)
      : glfx_picture_new_node (GLFX_NODE_PASSES, space,
            (GlfxNode){ draw_stretched, rect, stored->space->frame }, stored, NULL);
  GlfxGrid *grid = &stretched->grid;

  *grid = stored->grid;
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    grid->origin[axis] = rect.min[axis];
    grid->step[axis] = glfx_rect_get_size (rect, axis) / grid->count[axis];
  }
  if (glfx_picture_is_stored (stored))
    lay_on_grid (stretched, *grid);
  stretched->space = space;
  stretched->bilinear = TRUE;
  stretched->softness = 0;
  return stretched;
}

void
glfx_picture_fail_on_name (const GlfxPicture *picture, const gchar *kind, const gchar *name)
{
  glfx_canvas_fail (picture->space->canvas,
      g_error_new (GST_GLSL_ERROR, GST_GLSL_ERROR_PROGRAM, "The shader of glfx%s has no %s \"%s\"",
          picture->author ? picture->author : "", kind, name));
}

void
glfx_picture_set_uniform (
    GlfxPicture *picture, const gchar *name, const gfloat *values, gsize n_values)
{
  const GArray *uniforms = picture->snippet->uniforms;

  for (guint i = 0; i < uniforms->len; i++) {
    const GlfxUniform *uniform = &g_array_index (uniforms, GlfxUniform, i);
    const guint width = GLFX_TYPE_WIDTH (uniform->type);

    if (g_str_equal (uniform->name, name) && n_values % width == 0 &&
        n_values <= width * uniform->length) {
      for (gsize n = 0; n < n_values; n++)
        picture->numbers[uniform->offset + n] = values[n];
      return;
    }
  }
  g_autofree gchar *kind = g_strdup_printf ("%" G_GSIZE_FORMAT "-number uniform", n_values);
  glfx_picture_fail_on_name (picture, kind, name);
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
  glfx_picture_fail_on_name (picture, "constant", name);
}

GlfxPicture *
glfx_picture_get_current (GlfxPicture *picture)
{
  picture = picture->settled ? picture->settled : picture;

  const GlfxLease lease = picture->flat ? picture->flat->lease : 0;

  /* A copy whose texture has gone back to the pool is dropped. After a failure a copy has no lease,
   * and is kept so that the rest of the frame needs no error handling. */
  if (lease && !glfx_pool_is_lent (picture->space->canvas->pool, lease))
    picture->flat = NULL;
  return picture->flat && picture->baked ? picture->flat : picture;
}

gint
glfx_picture_find (GlfxPicture *picture, GPtrArray *parts)
{
  guint index;

  return picture && g_ptr_array_find (parts, glfx_picture_get_current (picture), &index)
      ? (gint) index
      : -1;
}

static void
list_parts (GlfxPicture *picture, GPtrArray *parts)
{
  if (!picture || glfx_picture_find (picture, parts) >= 0)
    return;

  picture = glfx_picture_get_current (picture);
  for (guint i = 0; i < GLFX_MAX_INPUTS; i++)
    list_parts (picture->inputs[i], parts);
  g_ptr_array_add (parts, picture);
}

GPtrArray *
glfx_picture_list (GlfxPicture *picture)
{
  GPtrArray *parts = g_ptr_array_new ();

  list_parts (picture, parts);
  return parts;
}

guint
glfx_pictures_mark (const GlfxCanvas *canvas)
{
  return canvas->alive->len;
}

static void
list_leases (GlfxPicture *picture, GArray *leases, GHashTable *seen)
{
  if (!picture || !g_hash_table_add (seen, picture))
    return;

  GlfxPicture *current = glfx_picture_get_current (picture);
  if (picture->lease)
    g_array_append_val (leases, picture->lease);
  list_leases (picture->outside, leases, seen);
  list_leases (current, leases, seen);
  for (guint i = 0; current == picture && i < GLFX_MAX_INPUTS; i++)
    list_leases (picture->inputs[i], leases, seen);
}

void
glfx_pictures_keep (GlfxCanvas *canvas, guint mark, GlfxPicture *const *kept, gsize n_kept)
{
  g_autoptr (GArray) leases = g_array_new (FALSE, FALSE, sizeof (GlfxLease));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  g_ptr_array_set_size (canvas->alive, mark);
  for (gsize i = 0; i < n_kept; i++)
    g_ptr_array_add (canvas->alive, kept[i]);
  for (guint i = 0; i < canvas->alive->len; i++)
    list_leases (canvas->alive->pdata[i], leases, seen);
  for (guint i = 0; i < canvas->side_outputs->len; i++)
    list_leases (canvas->side_outputs->pdata[i], leases, seen);
  glfx_pool_take_back (canvas->pool, leases);
}
