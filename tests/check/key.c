/* glfxkey. Its curve is a matter of look, so these test what any chroma key must do. */
#include "suite.h"

static Pixel
keyed (Rig *rig, guint32 colour)
{
  g_autoptr (Picture) input = scene_flat (4, 4, colour);
  g_autoptr (Picture) output = rig_render (rig, input);

  return output->pixels[5];
}

static void
check_gone (Rig *rig, guint32 colour)
{
  gfloat alpha = keyed (rig, colour)[ALPHA];

  fail_unless (alpha == 0, "%08x keeps an alpha of %g", colour, alpha);
}

static void
check_kept (Rig *rig, guint32 colour)
{
  g_autoptr (Picture) input = scene_flat (4, 4, colour);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, input, 1, "%08x", colour);
}

GST_START_TEST (removes_green_and_keeps_the_subject)
{
  static const guint32 subject[] = { 0xff000000, 0xff808080, 0xffffffff, 0xffff0000, 0xff0000ff,
    0xffe0ac90, 0xffffff00, 0xffe0d060, 0xff00ffff, 0xff60d0e0, 0xff603820, 0x80c04080 };
  g_autoptr (Rig) rig = rig_new ("glfxkey");

  check_gone (rig, 0xff00ff00);
  for (const guint32 *screen =
           (const guint32[]){ 0xff10e818, 0xff00b140, 0xff6ebe82, 0xff8cd296, 0xff14461e, 0 };
       *screen; screen++)
    check_gone (rig, *screen);
  for (gsize i = 0; i < G_N_ELEMENTS (subject); i++)
    check_kept (rig, subject[i]);
}
GST_END_TEST

GST_START_TEST (takes_another_colour)
{
  g_autoptr (Rig) rig = rig_new ("glfxkey key-colour=0xff1040d0");

  check_gone (rig, 0xff1040d0);
  check_kept (rig, 0xff00ff00);
  check_kept (rig, 0xffe0ac90);
}
GST_END_TEST

/* How many steps of a ramp from green to grey are wholly clear, and how many partly. */
typedef struct {
  gint clear, partial;
} Matte;

static Matte
matte_of_ramp (const gchar *settings)
{
  g_autoptr (Rig) rig = rig_new ("glfxkey %s", settings);
  g_autoptr (Picture) ramp = picture_new (128, 1);
  Matte matte = { 0 };

  FOR_EACH_PIXEL (ramp, x, y)
    ramp->pixels[x] = (Pixel){ x, 255 - x, x, 255 } / 255;

  g_autoptr (Picture) output = rig_render (rig, ramp);
  FOR_EACH_PIXEL (output, x, y) {
    gfloat alpha = output->pixels[x][ALPHA];

    fail_if (x > 0 && alpha < output->pixels[x - 1][ALPHA], "alpha falls at step %d", x);
    matte.clear += alpha == 0;
    matte.partial += alpha > 0 && alpha < 1;
  }
  return matte;
}

GST_START_TEST (tolerance_widens_the_key_and_softness_its_edge)
{
  Matte narrow = matte_of_ramp ("tolerance=0.1 softness=0");
  Matte wide = matte_of_ramp ("tolerance=0.3 softness=0");
  Matte soft = matte_of_ramp ("tolerance=0.1 softness=0.2");

  fail_unless (narrow.clear > 0 && wide.clear > narrow.clear + 8, "%d steps, then %d", narrow.clear,
      wide.clear);
  fail_unless (narrow.partial <= 1 && soft.partial > 8, "%d partial steps, then %d", narrow.partial,
      soft.partial);
}
GST_END_TEST

GST_START_TEST (spill_removes_the_cast)
{
  const guint32 tinged = 0xff90a890;
  g_autoptr (Rig) rig = rig_new ("glfxkey spill=0");

  check_kept (rig, tinged);
  rig_set (rig, "spill=1");

  Pixel cleaned = keyed (rig, tinged) * 255;
  gfloat cast = cleaned[1] - (cleaned[0] + cleaned[2]) / 2;

  fail_unless (fabsf (cast) < 12, "a cast of 24 codes became %g", cast);
  fail_unless (cleaned[ALPHA] == 255 && cleaned[1] > 0x88);
}
GST_END_TEST

/* Through every hue from green to blue, in steps of two codes. */
GST_START_TEST (the_result_follows_the_key_smoothly)
{
  g_autoptr (Rig) rig = rig_new ("glfxkey");
  g_autoptr (Picture) input = scene_edge (4, 4, 2, 0xff3250c8, 0xff96b496);
  g_autoptr (Picture) last = NULL;

  for (gint step = 0; step <= 2 * 0x90; step += 2) {
    rig_set (
        rig, "key-colour=0xff20%02x%02x", 0xb0 - MAX (step - 0x90, 0), 0x20 + MIN (step, 0x90));
    rig_set (rig, "tolerance=0 softness=0.001");

    Picture *next = rig_render (rig, input);
    if (last && next->pixels[0][ALPHA] == 1 && last->pixels[0][ALPHA] == 1)
      assert_within (next, last, 8, "step %d", step);
    g_clear_pointer (&last, picture_free);
    last = next;
  }
  for (gint blue = 0x68; blue <= 0x6a; blue += 2) {
    g_autoptr (Rig) usual = rig_new ("glfxkey key-colour=0xff20b0%02x", blue);
    const Pixel spill = keyed (usual, 0xff96b496) * 255;

    check_kept (usual, 0xff3250c8);
    fail_unless (spill[ALPHA] == 255 && fabsf (spill[1] - spill[0]) < 2);
  }
}
GST_END_TEST

static const struct {
  const gchar *settings;
  guint32 colour;
  gint codes;
} discs[] = {
  { "", 0xffffffff, 20 },
  { "", 0xffe0ac8c, 20 },
  { "", 0xffc81e1e, 20 },
  { "", 0xff1e1ec8, 20 },
  { "key-colour=0xff00b140", 0xffffffff, 20 },
  { "key-colour=0xff00b140", 0xffe0ac8c, 20 },
  { "key-colour=0xff00b140", 0xffc81e1e, 20 },
  { "key-colour=0xff00b140", 0xff1e1ec8, 20 },
};

GST_START_TEST (a_soft_edge_leaves_no_rim)
{
  g_autoptr (Picture) own = scene_flat (64, 64, discs[__i__].colour);
  g_autoptr (Picture) input = scene_flat (64, 64, 0xff00b140);
  g_autoptr (Rig) rig = rig_new_bin (
      "[ maskmix second='%s' | key %s ]", temp_png ("own.png", own), discs[__i__].settings);

  FOR_EACH_PIXEL (input, x, y) {
    Pixel *pixel = picture_at (input, x, y);
    const gfloat covered = CLAMP ((26 - hypot (x - 31.3, y - 31.8)) / 4, 0, 1);

    *pixel += (own->pixels[0] - *pixel) * covered;
  }

  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, own, discs[__i__].codes, "%08x", discs[__i__].colour);
}
GST_END_TEST

/* Brown is what red and green mix to, but here it is the subject's own, right up to a hard edge. */
GST_START_TEST (a_hard_edge_keeps_its_colour)
{
  g_autoptr (Picture) input = scene_edge (32, 16, 13, 0xff785a2c, 0xff00b140);
  g_autoptr (Picture) expected = scene_edge (32, 16, 13, 0xff785a2c, 0);
  g_autoptr (Rig) rig = rig_new ("glfxkey");
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, expected, 1, "brown beside green");
}
GST_END_TEST

/* The alpha lives only inside the group: the video has none. */
GST_START_TEST (replaces_a_green_screen)
{
  g_autoptr (Picture) input = scene_edge (32, 16, 12, 0xffe0ac90, 0xff00ff00);
  g_autoptr (Picture) beach = scene_flat (32, 16, 0xff3080e0);
  g_autoptr (Picture) replaced = scene_edge (32, 16, 12, 0xffe0ac90, 0xff3080e0);
  g_autoptr (Picture) over_black = scene_edge (32, 16, 12, 0xffe0ac90, 0xff000000);
  g_autoptr (Rig) rig =
      rig_new_bin ("[ maskmix second='%s' | key ]", temp_png ("beach.png", beach));
  g_autoptr (Picture) actual = rig_render_as (rig, input, "format=I420");

  assert_within (actual, replaced, 3, "over a picture");
  g_object_set (rig->subject, "effects", "key", NULL);

  g_autoptr (Picture) alone = rig_render_as (rig, input, "format=I420");
  assert_within (alone, over_black, 3, "over nothing");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, removes_green_and_keeps_the_subject);
  tcase_add_test (tests, takes_another_colour);
  tcase_add_test (tests, tolerance_widens_the_key_and_softness_its_edge);
  tcase_add_test (tests, spill_removes_the_cast);
  tcase_add_test (tests, the_result_follows_the_key_smoothly);
  add_table_test (tests, a_soft_edge_leaves_no_rim, discs);
  tcase_add_test (tests, a_hard_edge_keeps_its_colour);
  tcase_add_test (tests, replaces_a_green_screen);
}
