#include "render/llvmpipe/anchor.h"

static gboolean
can_anchor (const GlfxPicture *part, gint width)
{
  return part->kind == GLFX_NODE_UNPACK && part->node.size > 0 &&
      (gint) part->inputs[0]->grid.step[GLFX_X] % width == 0;
}

GlfxPicture *
glfx_picture_anchor (GlfxPicture *picture, gint width)
{
  g_autoptr (GPtrArray) parts = glfx_picture_list (glfx_picture_settle (picture));
  g_autofree GlfxPicture **anchored = g_new0 (GlfxPicture *, parts->len);

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    if (can_anchor (part, width)) {
      anchored[i] = glfx_picture_copy (part);
      glfx_picture_set_constant (anchored[i], "ANCHORED", TRUE);
    }
    /* An input that is sampled may be read anywhere. */
    for (guint slot = 0; slot < part->snippet->n_inputs; slot++) {
      GlfxPicture *input = part->inputs[slot] && !part->snippet->inputs[slot].sampled
          ? anchored[glfx_picture_find (part->inputs[slot], parts)]
          : NULL;

      if (input && !anchored[i])
        anchored[i] = glfx_picture_copy (part);
      if (input)
        anchored[i]->inputs[slot] = input;
    }
  }
  return anchored[parts->len - 1] ? anchored[parts->len - 1] : picture;
}
