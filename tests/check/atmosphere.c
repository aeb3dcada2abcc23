/* Water, fog and fireflies. */
#include "suite.h"

enum {
  WIDTH = 128,
  HEIGHT = 100
};

#define TEN_HOURS (36000 * GST_SECOND)

static Picture *
render_at (Rig *rig, const Picture *input, GstClockTime time)
{
  rig->time = time;
  return rig_render (rig, input);
}

static gdouble
mean_of_rows (const Picture *picture, gint first, gint end, gint channel)
{
  gdouble sum = 0;

  for (gint i = first * picture->width; i < end * picture->width; i++)
    sum += picture->pixels[i][channel];
  return sum / ((end - first) * picture->width);
}

GST_START_TEST (still_water_is_a_darkening_mirror)
{
  const Pixel tint = { 0.88F, 0.9F, 0.96F, 1 }, deep = { 0.02F, 0.06F, 0.12F, 1 };
  g_autoptr (Rig) rig = rig_new ("glfxwater ripple=0 level=0.6");
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_PIXEL (expected, x, y) {
    const gfloat murk = 0.12F + 0.38F * (y + 0.5F - 60) / 40;

    const Pixel above = *picture_at (input, x, CLAMP (119 - y, 0, HEIGHT - 1));
    const gfloat t =
        CLAMP ((0.2126F * above[0] + 0.7152F * above[1] + 0.0722F * above[2] - 0.6F) / 0.4F, 0, 1);
    const Pixel dull = above * tint * (1 - murk) + deep * murk;

    if (y >= 60)
      *picture_at (expected, x, y) = dull + (above - dull) * (t * t * (3 - 2 * t));
  }
  assert_within (actual, expected, 2, "still water");
}
GST_END_TEST

GST_START_TEST (ripples_bend_the_reflection_and_leave_the_land)
{
  g_autoptr (Rig) rig = rig_new ("glfxwater");
  g_autoptr (Picture) input = scene_edge (WIDTH, HEIGHT, 64, 0xffff0000, 0xff000000);
  g_autoptr (Picture) actual = rig_render (rig, input);
  gint strays = 0;

  FOR_EACH_PIXEL (actual, x, y) {
    const gfloat red = picture_at (actual, x, y)[0][0];

    fail_unless (y >= 70 || red == (x < 64));
    if ((red > 0.15) != (x < 64)) {
      fail_unless (fabs (x - 63.5) < 15);
      strays++;
    }
  }
  fail_unless (strays > 30, "%d pixels crossed the edge", strays);
}
GST_END_TEST

GST_START_TEST (fog_thickens_below_its_level_and_with_its_density)
{
  g_autoptr (Rig) rig = rig_new ("glfxfog backdrop=false fog-colour=0xff00ff00");
  g_autoptr (Picture) input = scene_flat (WIDTH, HEIGHT, 0xffff0000);
  g_autoptr (Picture) thin = render_at (rig, input, 0);

  rig_set (rig, "density=2");
  g_autoptr (Picture) thick = render_at (rig, input, 0);

  fail_unless (mean_of_rows (thick, 0, 25, ALPHA) == 0);
  fail_unless (mean_of_rows (thin, 60, 70, ALPHA) > 0.1);
  fail_unless (mean_of_rows (thin, 90, 100, ALPHA) > mean_of_rows (thin, 60, 70, ALPHA) + 0.2);
  fail_unless (mean_of_rows (thick, 60, 70, ALPHA) > mean_of_rows (thin, 60, 70, ALPHA) + 0.2);
  fail_unless (mean_of_rows (thin, 90, 100, 1) > 0.8 && mean_of_rows (thin, 90, 100, 0) == 0);
}
GST_END_TEST

static gint
count_peaks (const Picture *picture)
{
  gint peaks = 0;

  FOR_EACH_PIXEL (picture, x, y) {
    const Pixel *here = picture_at (picture, x, y);
    gboolean peak = (*here)[ALPHA] > 0.1;

    for (gint i = 0; i < 9 && peak; i++) {
      const Pixel *other = picture_at (picture, CLAMP (x + i % 3 - 1, 0, picture->width - 1),
          CLAMP (y + i / 3 - 1, 0, picture->height - 1));

      peak =
          (*other)[ALPHA] < (*here)[ALPHA] || ((*other)[ALPHA] == (*here)[ALPHA] && other >= here);
    }
    peaks += peak;
  }
  return peaks;
}

static const gint counts[] = { 5, 24, 70 };

GST_START_TEST (there_are_as_many_fireflies_as_asked_for)
{
  g_autoptr (Rig) rig = rig_new ("glfxfireflies backdrop=false size=2 count=%d", counts[__i__]);
  g_autoptr (Picture) input = scene_flat (320, 240, 0xff000000);
  g_autoptr (Picture) actual = rig_render (rig, input);
  const gint peaks = count_peaks (actual);

  /* A few have strayed over the edge. */
  fail_unless (
      peaks <= counts[__i__] && peaks >= 0.8 * counts[__i__], "%d of %d", peaks, counts[__i__]);
}
GST_END_TEST

static const gchar *const moving[] = { "glfxwater", "glfxfog", "glfxfireflies" };

GST_START_TEST (motion_depends_on_time_and_speed_alone)
{
  g_autoptr (Rig) rig = rig_new ("%s", moving[__i__]);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) start = render_at (rig, input, 0);
  g_autoptr (Picture) later = render_at (rig, input, 4 * GST_SECOND);

  rig_set (rig, "speed=2");
  rig_seek (rig, 2 * GST_SECOND);
  g_autoptr (Picture) faster = rig_render (rig, input);
  rig_set (rig, "speed=0");
  rig_seek (rig, 9 * GST_SECOND);
  g_autoptr (Picture) still = rig_render (rig, input);

  fail_unless (picture_difference (later, start).worst > 20);
  assert_within (faster, later, 0, "%s twice as fast", moving[__i__]);
  assert_within (still, start, 0, "%s stopped", moving[__i__]);
}
GST_END_TEST

GST_START_TEST (a_new_speed_goes_on_from_where_the_motion_is)
{
  g_autoptr (Rig) rig = rig_new ("%s", moving[__i__]);
  g_autoptr (Rig) steady = rig_new ("%s", moving[__i__]);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) before = render_at (rig, input, 4 * GST_SECOND);

  rig_set (rig, "speed=0");
  g_autoptr (Picture) paused = render_at (rig, input, 9 * GST_SECOND);
  rig_set (rig, "speed=3");
  g_autoptr (Picture) resumed = render_at (rig, input, 10 * GST_SECOND);
  g_autoptr (Picture) expected = render_at (steady, input, 7 * GST_SECOND);

  fail_unless (picture_difference (resumed, before).worst > 20);
  assert_within (paused, before, 0, "%s paused", moving[__i__]);
  assert_within (resumed, expected, 0, "%s resumed", moving[__i__]);
}
GST_END_TEST

/* Each has carried the motion as far as a speed of 1 does in @seconds. */
static const struct {
  const gchar *track;
  gdouble at, seconds;
} integrals[] = {
  { "0=0,2=4", 1, 1 },
  { "1=1,3=3,4=0", 9, 6.5 },
  { "step(0=2,1=0,3=1)", 5, 4 },
  { "smooth(0=0,4=4)", 2, 1.5 },
  { "sine(0,2,4)", 6, 6 + 4 / G_PI },
};

GST_START_TEST (an_animated_speed_is_integrated_wherever_playing_starts)
{
  g_autoptr (Rig) rig = rig_new ("glfxfireflies animate=\"speed:%s\"", integrals[__i__].track);
  g_autoptr (Rig) steady = rig_new ("glfxfireflies");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) actual = render_at (rig, input, integrals[__i__].at * GST_SECOND);
  g_autoptr (Picture) expected = render_at (steady, input, integrals[__i__].seconds * GST_SECOND);

  fail_unless (picture_difference (actual, input).worst > 20);
  assert_within (actual, expected, 1, "%s", integrals[__i__].track);
}
GST_END_TEST

/* The mean squared difference between frames that are @interval apart, at a few moments. */
static gdouble
measure_change (Rig *rig, const Picture *input, GstClockTime time, GstClockTime interval)
{
  gdouble sum = 0;

  for (gint i = 0; i < 3; i++) {
    g_autoptr (Picture) before = render_at (rig, input, time + i * 7 * GST_SECOND);
    g_autoptr (Picture) after = render_at (rig, input, time + i * 7 * GST_SECOND + interval);

    sum += pow (10, -picture_difference (after, before).psnr / 10);
  }
  return sum;
}

GST_START_TEST (motion_is_as_smooth_after_ten_hours_and_after_a_year)
{
  static const GstClockTime times[] = { TEN_HOURS, 876 * TEN_HOURS };
  g_autoptr (Rig) rig = rig_new ("%s", moving[__i__]);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  const gdouble at_first = measure_change (rig, input, 0, RIG_FRAME_DURATION);

  fail_unless (at_first < measure_change (rig, input, 0, GST_SECOND) / 10);
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++) {
    const gdouble ratio = measure_change (rig, input, times[i], RIG_FRAME_DURATION) / at_first;

    fail_unless (ratio > 0.5 && ratio < 2, "%s changes %g times as much", moving[__i__], ratio);
  }
}
GST_END_TEST

/* The seconds at which the noise's drift wraps round. */
static const gdouble wraps[] = { 753 / 0.4, 753 / 0.05 };

GST_START_TEST (noise_has_no_jump_where_it_repeats)
{
  const GstClockTime wrap = llround (wraps[__i__] * GST_SECOND);
  g_autoptr (Rig) rig = rig_new ("%s", moving[__i__]);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) before = render_at (rig, input, wrap - GST_MSECOND);
  g_autoptr (Picture) after = render_at (rig, input, wrap + GST_MSECOND);

  assert_psnr (after, before, 50, "%s", moving[__i__]);
}
GST_END_TEST

GST_START_TEST (fog_on_its_own_branch_is_fog_on_top)
{
  g_autoptr (Rig) group = rig_new_bin ("[ fireflies ! water | fog backdrop=false ]");
  g_autoptr (Rig) chain = rig_new_bin ("fireflies ! water ! fog");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) actual = rig_render (group, input);
  g_autoptr (Picture) expected = rig_render (chain, input);

  fail_unless (picture_difference (actual, input).psnr < 20);
  fail_unless (mean_of_rows (actual, 0, HEIGHT, ALPHA) == 1);
  assert_within (actual, expected, 1, "the group");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, still_water_is_a_darkening_mirror);
  tcase_add_test (tests, ripples_bend_the_reflection_and_leave_the_land);
  tcase_add_test (tests, fog_thickens_below_its_level_and_with_its_density);
  add_table_test (tests, there_are_as_many_fireflies_as_asked_for, counts);
  add_table_test (tests, motion_depends_on_time_and_speed_alone, moving);
  add_table_test (tests, a_new_speed_goes_on_from_where_the_motion_is, moving);
  add_table_test (tests, an_animated_speed_is_integrated_wherever_playing_starts, integrals);
  add_table_test (tests, motion_is_as_smooth_after_ten_hours_and_after_a_year, moving);
  add_table_test (tests, noise_has_no_jump_where_it_repeats, wraps);
  tcase_add_test (tests, fog_on_its_own_branch_is_fog_on_top);
}
