/* glfxbin with a sequence of effects: its description and its children. */
#include "suite.h"

static void
check_sequence (Rig *rig, const gchar *first, const gchar *second)
{
  g_autoptr (Picture) input = scene_noise (53, 37, 1);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) between = reference_of (first, input);
  g_autoptr (Picture) expected = reference_of (second, between);

  assert_within (actual, expected, 3, "%s ! %s", first, second);
}

static const gchar *const spellings[] = {
  "pixelate size=6 sample=point ! motionblur length=8.5 quality=2",
  "glfxpixelate size=6 sample=point!glfxmotionblur length=8.5 quality=2",
  " \tpixelate  size='6' sample=\"point\"\r\n! motionblur name='a ! b' length=8.5 quality=2\n",
  "pixelate size=6 sample=point ! blur enabled=false ! motionblur length=8.5 quality=2",
  "[pixelate size=6 sample=point]![[motionblur length=8.5 quality=2]![]]",
};

GST_START_TEST (runs_effects_in_order)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", spellings[__i__]);

  check_sequence (rig, "glfxpixelate size=6 sample=point", "glfxmotionblur length=8.5 quality=2");
}
GST_END_TEST

GST_START_TEST (each_effect_has_its_own_values)
{
  g_autoptr (Rig) rig =
      rig_new_bin ("pixelate size=3 tint=0xffff8040 ! pixelate size=8 mix=0.5 tint=0xff80ffff");

  check_sequence (
      rig, "glfxpixelate size=3 tint=0xffff8040", "glfxpixelate size=8 mix=0.5 tint=0xff80ffff");
}
GST_END_TEST

GST_START_TEST (a_small_blur_follows_a_large_one)
{
  g_autoptr (Rig) rig = rig_new_bin ("blur radius=30 ! blur radius=4");
  g_autoptr (Picture) input = scene_edge (97, 16, 48, 0xff000000, 0xffffffff);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) between = reference_gaussian (input, 15, 15);
  g_autoptr (Picture) expected = reference_gaussian (between, 2, 2);

  assert_within (actual, expected, 2, "two Gaussians");
}
GST_END_TEST

GST_START_TEST (no_effects_change_nothing)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", "");
  g_autoptr (Picture) input = scene_translucent_noise (53, 37, 2);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, input, 0, "an empty description");
}
GST_END_TEST

GST_START_TEST (children_are_reached_by_name)
{
  g_autoptr (Rig) rig =
      rig_new_bin ("pixelate name=p size=4 ! [ [ motionblur name=m quality=2 ] ]");
  GstChildProxy *proxy = GST_CHILD_PROXY (rig->subject);
  gdouble size = 0;

  gst_child_proxy_get (proxy, "p::size", &size, NULL);
  fail_unless_equals_float (size, 4);
  check_sequence (rig, "glfxpixelate size=4", "glfxmotionblur quality=2");

  gst_child_proxy_set (proxy, "p::size", 7.0, "m::angle", 90.0, NULL);
  check_sequence (rig, "glfxpixelate size=7", "glfxmotionblur quality=2 angle=90");
}
GST_END_TEST

GST_START_TEST (children_follow_control_bindings)
{
  g_autoptr (Rig) rig = rig_new_bin ("pixelate name=p size=0 ! blur radius=0");
  g_autoptr (GObject) child =
      gst_child_proxy_get_child_by_name (GST_CHILD_PROXY (rig->subject), "p");

  bind_keys (GST_ELEMENT (child), "size", (gdouble[]){ 0, 9 }, 2, RIG_FRAME_DURATION);
  check_sequence (rig, "glfxpixelate size=0", "glfxblur radius=0");
  check_sequence (rig, "glfxpixelate size=9", "glfxblur radius=0");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, runs_effects_in_order, spellings);
  tcase_add_test (tests, each_effect_has_its_own_values);
  tcase_add_test (tests, a_small_blur_follows_a_large_one);
  tcase_add_test (tests, no_effects_change_nothing);
  tcase_add_test (tests, children_are_reached_by_name);
  tcase_add_test (tests, children_follow_control_bindings);
}
