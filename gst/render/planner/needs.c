#include "render/planner/needs.h"

typedef struct {
  /* Each picture comes after its inputs. */
  GPtrArray *order;
  /* From a picture to the GlfxRect that is read of it. */
  GHashTable *needs;
} Survey;

static void
visit (Survey *self, GlfxPicture *picture)
{
  if (!picture || g_hash_table_contains (self->needs, picture))
    return;

  g_hash_table_insert (self->needs, picture, g_new0 (GlfxRect, 1));
  for (guint i = 0; i < GLFX_MAX_INPUTS; i++)
    visit (self, picture->inputs[i]);
  visit (self, picture->outside);
  g_ptr_array_add (self->order, picture);
}

static void
need (Survey *self, GlfxPicture *picture, GlfxRect area)
{
  GlfxRect *needed = picture ? g_hash_table_lookup (self->needs, picture) : NULL;

  if (needed)
    *needed = glfx_rect_unite (*needed, area);
}

/* What @area of @picture reads of its input in @slot. */
static GlfxRect
find_reads (const GlfxPicture *picture, guint slot, GlfxRect area)
{
  if (picture->kind == GLFX_NODE_VIDEO || picture->kind == GLFX_NODE_GREY_VIDEO ||
      picture->kind == GLFX_NODE_UNPACK)
    return area;
  if (picture->node.draw)
    return picture->node.reads;
  if (picture->snippet->inputs[slot].sampled)
    return picture->inputs[slot]->space->frame;
  /* Outside what it changes, a mix shows only its first input. */
  return picture->kind == GLFX_NODE_MIX && picture->outside && slot > 0
      ? glfx_rect_intersect (area, glfx_rect_grow (picture->changed, 1, 1))
      : area;
}

GlfxRect
glfx_find_needed_input (GlfxPicture *picture, GlfxRect area, const GlfxSpace *space)
{
  const GPtrArray *side_outputs = picture->space->canvas->side_outputs;
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  g_autoptr (GHashTable) needs = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Survey survey = { order, needs };
  GlfxRect input = { 0 };

  for (guint i = 0; i <= side_outputs->len; i++) {
    GlfxPicture *root = i < side_outputs->len ? side_outputs->pdata[i] : picture;

    visit (&survey, root);
    need (&survey, root, i < side_outputs->len ? root->space->frame : area);
  }
  for (guint i = order->len; i-- > 0;) {
    const GlfxPicture *each = order->pdata[i];
    const GlfxRect *needed = g_hash_table_lookup (needs, each);

    if (glfx_rect_is_empty (*needed))
      continue;
    if (each->is_plane && each->space == space)
      input = glfx_rect_unite (input, *needed);
    need (&survey, each->outside, *needed);
    for (guint slot = 0; slot < GLFX_MAX_INPUTS; slot++) {
      if (each->inputs[slot])
        need (&survey, each->inputs[slot], find_reads (each, slot, *needed));
    }
  }
  return input;
}
