/* The example of an effect in another plugin, examples/sway. */

#include "suite.h"

static Picture *
swayed (const Picture *input, gdouble distance, gdouble phase)
{
  g_autoptr (Picture) rows = picture_copy (input);
  Picture *columns = picture_copy (input);

  FOR_EACH_PIXEL (rows, x, y) {
    const gdouble shift = distance * sin (2 * G_PI * ((y + 0.5) / 64 + phase));

    *picture_at (rows, x, y) = picture_sample (input, x + 0.5 + shift, y + 0.5);
  }
  FOR_EACH_PIXEL (columns, x, y) {
    const gdouble shift = distance * sin (2 * G_PI * ((x + 0.5) / 64 + phase));

    *picture_at (columns, x, y) = picture_sample (rows, x + 0.5, y + 0.5 + shift);
  }
  return columns;
}

GST_START_TEST (it_runs_alone_and_follows_the_time)
{
  g_autoptr (Rig) rig = rig_new ("glfxsway distance=4");
  g_autoptr (Picture) input = scene_photo (96, 61);

  for (guint tenths = 0; tenths < 20; tenths += 7) {
    rig->time = tenths * GST_SECOND / 10;

    g_autoptr (Picture) actual = rig_render (rig, input);
    g_autoptr (Picture) expected = swayed (input, 4, tenths * 0.05);
    assert_within (actual, expected, 2, "at %u tenths of a second", tenths);
  }
}
GST_END_TEST

GST_START_TEST (it_runs_in_a_group_with_a_region)
{
  g_autoptr (Rig) rig = rig_new_bin ("[ region-x=0.25 region-width=0.5 sway speed=1 ]");
  g_autoptr (Picture) input = scene_photo (96, 61);
  g_autoptr (Picture) expected = swayed (input, 6, 0.3);

  FOR_EACH_PIXEL (expected, x, y) {
    if (x < 24 || x >= 72)
      *picture_at (expected, x, y) = *picture_at (input, x, y);
  }
  rig->time = 3 * GST_SECOND / 10;

  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, expected, 2, "the middle half");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, it_runs_alone_and_follows_the_time);
  tcase_add_test (tests, it_runs_in_a_group_with_a_region);
}
