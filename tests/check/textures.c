/* A group's texture memory does not grow with its length. */
#include "suite.h"

/* Each length has a frame size of its own, so that none finds textures left by another. */
static gint
textures_for_chain (const gchar *link, gint length)
{
  g_autoptr (GString) effects = g_string_new (link);

  for (gint i = 1; i < length; i++)
    g_string_append_printf (effects, " ! %s", link);

  g_autoptr (Rig) rig = rig_new ("glfxgroup effects=\"%s\"", effects->str);
  g_autoptr (Picture) input = scene_noise (64 + 16 * length, 48, 1);
  gint textures = 0;

  for (gint frame = 0; frame < 3; frame++) {
    picture_free (rig_render (rig, input));
    textures += rig->calls.textures;
  }
  fail_unless (rig->calls.draws >= length);
  fail_unless_equals_int (rig->calls.textures, 0);
  return textures;
}

static const gchar *const links[] = {
  "blur radius=12",
  "motionblur length=20 mix=0.5",
  "pixelate size=5 region-x=0.2 region-shape=ellipse",
  "[ blend=screen blur radius=3 | motionblur length=4 ]",
};

GST_START_TEST (a_longer_chain_takes_no_more_textures)
{
  gint few = textures_for_chain (links[__i__], 12), many = textures_for_chain (links[__i__], 36);

  fail_unless (many <= few, "%d textures for 12 of \"%s\", %d for 36", few, links[__i__], many);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_longer_chain_takes_no_more_textures, links);
}
