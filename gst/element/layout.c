#include "element/layout.h"

#include "shaders.h"

/* The value of BLEND in blend.glsl. */
#define BLEND_ADD 1

GlfxLayout *
glfx_layout_new (void)
{
  GlfxLayout *layout = g_atomic_rc_box_new0 (GlfxLayout);

  layout->branches = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  layout->analysers = g_ptr_array_new_with_free_func (gst_object_unref);
  glfx_layout_add_branch (layout);
  return layout;
}

GlfxLayout *
glfx_layout_ref (GlfxLayout *layout)
{
  return g_atomic_rc_box_acquire (layout);
}

static void
clear_layout (gpointer data)
{
  GlfxLayout *layout = data;

  g_ptr_array_unref (layout->branches);
  g_ptr_array_unref (layout->analysers);
  g_queue_clear (&layout->members);
  g_free (layout->description);
}

void
glfx_layout_unref (GlfxLayout *layout)
{
  g_atomic_rc_box_release_full (layout, clear_layout);
}

void
glfx_layout_add_branch (GlfxLayout *layout)
{
  g_ptr_array_add (layout->branches, g_ptr_array_new_with_free_func (gst_object_unref));
}

void
glfx_layout_add_member (GlfxLayout *layout, GlfxElement *member)
{
  g_ptr_array_add (layout->branches->pdata[layout->branches->len - 1], gst_object_ref (member));
  g_queue_push_tail (&layout->members, member);
}

typedef struct {
  GlfxPicture *picture;
  /* NULL is 1 everywhere. */
  GlfxPicture *coverage;
  gboolean erases;
} Result;

static GlfxEffect *
get_effect (const GPtrArray *branch, guint index)
{
  return GLFX_FILTER (branch->pdata[index])->effect;
}

static GlfxPicture *
unite (GlfxPicture *a, GlfxPicture *b)
{
  return a && b ? glfx_picture_maximum (a, b) : NULL;
}

/* Call between two members or branches. It frees the textures drawn since @mark that @result does
 * not need, such as those of a user's shader. */
static void
release_textures (guint mark, Result result)
{
  GlfxPicture *const kept[] = { result.picture, result.coverage };

  result.picture->is_link = TRUE;
  glfx_pictures_keep (result.picture->space->canvas, mark, kept, G_N_ELEMENTS (kept));
}

static Result
render_branch (const GPtrArray *branch, GlfxPicture *input, GlfxScope scope, gboolean need_coverage)
{
  const guint mark = glfx_pictures_mark (input->space->canvas);

  Result result = { input };

  /* The group's area confines only the last member that reads other pixels than its own, and those
   * after it. The members before that one must draw the whole frame for it. */
  guint first_confined = branch->len > 0 ? branch->len - 1 : 0;
  while (first_confined > 0 &&
      (get_effect (branch, first_confined)->info->flags &
          (GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_LOOKS_AROUND)) == GLFX_EFFECT_IN_PLACE)
    first_confined--;

  for (guint i = 0; i < branch->len; i++) {
    GlfxEffect *effect = get_effect (branch, i);
    const GlfxSpace *space = result.picture->space;
    const gboolean is_confined = i >= first_confined && space == input->space;

    result.picture = glfx_effect_apply (effect, result.picture,
        is_confined ? scope : (GlfxScope){ space->frame, scope.coverage }, need_coverage);
    result.erases |= effect->drawing.erases;
    if (need_coverage)
      result.coverage =
          i == 0 ? effect->drawing.coverage : unite (result.coverage, effect->drawing.coverage);
    if (i + 1 < branch->len)
      release_textures (mark, result);
  }
  return result;
}

static GlfxPicture *
lay_over (GlfxEffect *group, GlfxPicture *below, Result above)
{
  GlfxPicture *blended = glfx_picture_derive (below, glfx_blend_glsl);

  glfx_picture_set_input (blended, "above", above.picture);
  glfx_picture_set_constant (blended, "BLEND", glfx_effect_get_number (group, "blend"));
  blended->overshoots |= glfx_effect_get_number (group, "blend") == BLEND_ADD;
  return above.coverage ? glfx_picture_mix (below, blended, above.coverage) : blended;
}

GlfxPicture *
glfx_layout_render (const GlfxLayout *layout, GlfxEffect *group, GlfxPicture *input)
{
  const guint mark = glfx_pictures_mark (group->drawing.space->canvas);
  const gboolean need_coverage = group->drawing.need_coverage;
  Result result =
      render_branch (layout->branches->pdata[0], input, group->drawing.scope, need_coverage);

  for (guint i = 1; i < layout->branches->len; i++) {
    const Result above =
        render_branch (layout->branches->pdata[i], input, group->drawing.scope, TRUE);

    result.picture = lay_over (group, result.picture, above);
    if (need_coverage)
      result.coverage = unite (result.coverage, above.coverage);
    if (i + 1 < layout->branches->len)
      release_textures (mark, result);
  }
  group->drawing.coverage = glfx_picture_multiply (group->drawing.coverage, result.coverage);
  group->drawing.erases = result.erases;
  return result.picture;
}
