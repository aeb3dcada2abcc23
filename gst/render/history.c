#include "render/history.h"

/* A recalled picture may be read after its successor is kept, so two textures take turns. */
typedef struct {
  GstGLContext *context;
  GlfxTexture textures[2];
  guint64 frames[2];
} Entry;

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  glfx_texture_clear (&entry->textures[0], entry->context);
  glfx_texture_clear (&entry->textures[1], entry->context);
  g_free (entry);
}

GHashTable *
glfx_history_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entry_free);
}

typedef struct {
  GHashTable *history;
  const gchar *name;
  guint64 frame;
  GlfxStorage storage;
} Request;

static GlfxPicture *
draw_kept (const GlfxPicture *self)
{
  const Request *request = self->node.data;
  const guint64 frame = request->frame;
  GlfxPicture *picture = self->inputs[0];
  GlfxCanvas *canvas = picture->space->canvas;
  const GlfxGrid grid = glfx_grid_cover (picture->space->frame, 1, 1);
  Entry *entry = g_hash_table_lookup (request->history, request->name);
  GError *error = NULL;

  if (!entry)
    g_hash_table_insert (request->history, g_strdup (request->name), entry = g_new0 (Entry, 1));
  entry->context = canvas->context;
  entry->frames[frame % 2] = frame;

  GlfxTexture *texture = &entry->textures[frame % 2];
  if (texture->width != grid.count[GLFX_X] || texture->height != grid.count[GLFX_Y]) {
    glfx_texture_clear (texture, canvas->context);
    if (!glfx_texture_init (texture, canvas->context, request->storage, grid.count[GLFX_X],
            grid.count[GLFX_Y], NULL, &error))
      glfx_canvas_fail (canvas, error);
  }
  glfx_picture_draw (picture, &(GlfxTarget){ *texture, grid }, picture->space->frame);
  return glfx_picture_new_stored (picture->space, texture, grid);
}

GlfxPicture *
glfx_history_keep (GHashTable *history, const gchar *name, guint64 frame, GlfxPicture *picture,
    GlfxStorage storage)
{
  const GlfxSpace *space = picture->space;
  const Request request = { history, glfx_canvas_copy (space->canvas, name, strlen (name) + 1),
    frame, storage };
  const GlfxNode node = { draw_kept, space->frame, space->frame,
    .data = glfx_canvas_copy (space->canvas, &request, sizeof request) };
  GlfxPicture *kept = glfx_picture_new_node (GLFX_NODE_PASSES, space, node, picture, NULL);

  g_ptr_array_add (space->canvas->side_outputs, kept);
  return kept;
}

GlfxPicture *
glfx_history_recall (GHashTable *history, const gchar *name, guint64 frame, const GlfxSpace *space)
{
  const Entry *entry = g_hash_table_lookup (history, name);
  const guint64 last = frame - 1;

  if (!entry || entry->frames[last % 2] != last || !entry->textures[last % 2].id)
    return NULL;

  const GlfxTexture *texture = &entry->textures[last % 2];
  const GlfxGrid grid = { .step = { 1, 1 }, .count = { texture->width, texture->height } };
  GlfxPicture *stored = glfx_picture_new_stored (space, texture, grid);
  return glfx_rect_equal (glfx_grid_get_rect (grid), space->frame)
      ? stored
      : glfx_picture_stretch (stored, space, space->frame);
}
