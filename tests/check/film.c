/* Sharpening, grain, the lens blur and frame blending, against their formulas. */
#include "suite.h"

static gfloat
luma (Pixel pixel)
{
  return 0.2126F * pixel[0] + 0.7152F * pixel[1] + 0.0722F * pixel[2];
}

static Pixel
brighten (Pixel pixel, gfloat by)
{
  return pixel_round (pixel + (Pixel){ by, by, by, 0 });
}

static const struct {
  gfloat amount, radius, threshold;
} sharpenings[] = { { 1, 3, 0.005F }, { 3, 1, 0 }, { 0.5F, 20, 0.05F }, { 2, 7, 0.01F } };

GST_START_TEST (sharpen_matches_its_formula)
{
  const gfloat sigma = sharpenings[__i__].radius / 2, threshold = sharpenings[__i__].threshold;
  g_autoptr (Rig) rig = rig_new ("glfxsharpen amount=%g radius=%g threshold=%g",
      sharpenings[__i__].amount, 2 * sigma, threshold);
  g_autoptr (Picture) input = scene_photo (161, 97);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) expected = reference_gaussian (input, sigma, sigma);

  FOR_EACH_PIXEL (expected, x, y) {
    const Pixel pixel = *picture_at (input, x, y);
    const gfloat detail = luma (pixel - *picture_at (expected, x, y));

    *picture_at (expected, x, y) = brighten (
        pixel, sharpenings[__i__].amount * copysignf (MAX (fabsf (detail) - threshold, 0), detail));
  }
  fail_unless (picture_difference (input, expected).psnr < 39);
  assert_psnr (actual, expected, 42, "radius %g", 2 * sigma);
}
GST_END_TEST

static gint
shuffle (gint n)
{
  n %= 251;
  return (n * n * n + 97) % 251;
}

static gdouble
lattice_noise (gint x, gint y, guint32 seed)
{
  const gint hash = shuffle (shuffle (shuffle (x + (seed >> 24)) + y + (seed >> 16 & 255)) + x +
      x / 251 + y / 251 * 16 + (seed >> 8 & 255));

  return sqrt (12) * ((hash + 0.5) / 251 - 0.5);
}

GST_START_TEST (grain_matches_its_formula)
{
  const gint size = 1 + __i__;
  const guint32 seed = 2000 * 2654435769U;
  g_autoptr (Rig) rig = rig_new ("glfxgrain amount=0.1 size=%d", size);
  g_autoptr (Picture) expected = scene_ramps (300, 40);

  rig->time = 2 * GST_SECOND;

  g_autoptr (Picture) actual = rig_render (rig, expected);
  FOR_EACH_PIXEL (expected, x, y) {
    const gdouble u = (gdouble) (x % size) / size, v = (gdouble) (y % size) / size,
                  tone = luma (*picture_at (expected, x, y));
    gdouble noise = 0;

    for (gint corner = 0; corner < 4; corner++)
      noise += (corner % 2 ? u : 1 - u) * (corner / 2 ? v : 1 - v) *
          lattice_noise (x / size + corner % 2, y / size + corner / 2, seed);
    *picture_at (expected, x, y) = brighten (*picture_at (expected, x, y),
        0.1 * 4 * tone * (1 - tone) * noise / hypot (u, 1 - u) / hypot (v, 1 - v));
  }
  assert_within (actual, expected, 1, "size %d", size);
}
GST_END_TEST

/* Of the differences from mid grey, with @b moved left by @shift. */
static gdouble
covariance (const Picture *a, const Picture *b, gint shift)
{
  gdouble sum = 0;

  FOR_EACH_PIXEL (a, x, y)
    sum += (picture_at (a, x, y)[0][1] - 128 / 255.) *
        (picture_at (b, (x + shift) % b->width, y)[0][1] - 128 / 255.);
  return sum / (a->width * a->height);
}

GST_START_TEST (grain_is_new_in_each_frame_and_the_same_after_a_seek)
{
  g_autoptr (Rig) rig = rig_new ("glfxgrain size=1");
  g_autoptr (Picture) grey = scene_flat (502, 120, 0xff808080);
  g_autoptr (Picture) first = rig_render (rig, grey), second = rig_render (rig, grey);
  const gdouble variance = 0.04 * 0.04;

  fail_unless (fabs (covariance (first, first, 0) / variance - 1) < 0.05);
  fail_unless (fabs (covariance (first, second, 0) / variance) < 0.03);
  fail_unless (fabs (covariance (first, first, 1) / variance) < 0.03);
  fail_unless (fabs (covariance (first, first, 251) / variance) < 0.1);
  rig_seek (rig, RIG_FRAME_DURATION);

  g_autoptr (Picture) again = rig_render (rig, grey);
  assert_within (again, second, 0, "after a seek");
}
GST_END_TEST

static gint
mirror (gint i, gint size)
{
  return i < 0 ? -1 - i : i < size ? i : 2 * size - 1 - i;
}

/* Each pixel counts by the share of it that lies in the disc. */
static Picture *
exact_disc (const Picture *input, gdouble radius)
{
  g_autoptr (Picture) light = picture_apply (picture_copy (input), pixel_to_linear);
  Picture *sum = picture_new (input->width, input->height);
  const gint reach = ceil (radius);

  for (gint down = -reach; down <= reach; down++) {
    for (gint across = -reach; across <= reach; across++) {
      gfloat share = 0;

      for (gint i = 0; i < 64; i++)
        share += hypot (across + (i % 8 - 3.5) / 8, down + ((i >> 3) - 3.5) / 8) <= radius;
      FOR_EACH_PIXEL (sum, x, y)
        *picture_at (sum, x, y) += share *
            *picture_at (light, mirror (x + across, sum->width), mirror (y + down, sum->height));
    }
  }
  FOR_EACH_PIXEL (sum, x, y)
    *picture_at (sum, x, y) =
        pixel_from_linear (*picture_at (sum, x, y) / (*picture_at (sum, x, y))[ALPHA]);
  return sum;
}

static const gdouble lenses[] = { 1, 2, 3.4, 3.5, 5, 8, 16, 40 };

GST_START_TEST (the_lens_blur_is_close_to_a_disc)
{
  g_autoptr (Rig) rig = rig_new ("glfxlensblur radius=%g", lenses[__i__]);
  g_autoptr (Picture) photo = scene_photo (121, 83);
  g_autoptr (Picture) lamps = scene_flat (121, 83, 0xff202020);

  FOR_EACH_PIXEL (lamps, x, y) {
    if (x % 37 < 4 && y % 29 < 4)
      *picture_at (lamps, x, y) = pixel_grey (1);
  }
  for (gint i = 0; i < 2; i++) {
    g_autoptr (Picture) actual = rig_render (rig, i ? lamps : photo);
    g_autoptr (Picture) expected = exact_disc (i ? lamps : photo, lenses[__i__]);

    assert_psnr (actual, expected, 35, "%s, radius %g", i ? "lamps" : "photo", lenses[__i__]);
  }
}
GST_END_TEST

static const gint rates[] = { 10, 25, 120 };

GST_START_TEST (frames_fade_by_the_clock)
{
  g_autoptr (Rig) rig = rig_new ("glfxframeblend duration=1");
  g_autoptr (Picture) before = scene_noise (16, 8, 1), after = scene_noise (16, 8, 2);

  picture_free (rig_render (rig, before));
  for (gint frame = 1; frame <= rates[__i__]; frame++) {
    rig->time = frame * GST_SECOND / rates[__i__];

    const gfloat left = pow (0.01, (gdouble) frame / rates[__i__]);
    g_autoptr (Picture) actual = rig_render (rig, after), expected = picture_copy (after);

    FOR_EACH_PIXEL (expected, x, y)
      *picture_at (expected, x, y) +=
          (*picture_at (before, x, y) - *picture_at (after, x, y)) * left;
    assert_within (actual, expected, 3, "frame %d of %d", frame, rates[__i__]);
  }
  rig_seek (rig, 0);

  g_autoptr (Picture) fresh = rig_render (rig, before);
  assert_within (fresh, before, 0, "after a seek");
}
GST_END_TEST

GST_START_TEST (a_still_picture_stays_itself)
{
  g_autoptr (Rig) rig = rig_new ("glfxframeblend duration=10");
  g_autoptr (Picture) noise = scene_translucent_noise (16, 8, 1);
  g_autoptr (GstSample) frame = frame_encode (noise, __i__ ? "format=I420" : "format=RGBA");
  g_autoptr (Picture) expected = frame_codes (frame);

  for (gint i = 0; i < 100; i++) {
    g_autoptr (GstSample) output = rig_process (rig, frame);
    g_autoptr (Picture) actual = frame_codes (output);

    fail_if (rig->passed_through);
    assert_within (actual, expected, 0, "frame %d", i);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, sharpen_matches_its_formula, sharpenings);
  tcase_add_loop_test (tests, grain_matches_its_formula, 0, 3);
  tcase_add_test (tests, grain_is_new_in_each_frame_and_the_same_after_a_seek);
  add_table_test (tests, the_lens_blur_is_close_to_a_disc, lenses);
  add_table_test (tests, frames_fade_by_the_clock, rates);
  tcase_add_loop_test (tests, a_still_picture_stays_itself, 0, 2);
}
