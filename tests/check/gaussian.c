/* The smooth form of glfxblur, against the exact Gaussian. */
#include "suite.h"

#define DECIBELS 48

static void
check_radius (Rig *rig, const gchar *scene, const Picture *input, gdouble radius, gdouble aspect)
{
  g_object_set (rig->subject, "radius", radius, NULL);

  g_auto (Outcome) outcome = outcome_of (rig, input, aspect);
  assert_psnr (outcome.actual, outcome.expected, DECIBELS, "%s, radius %g, pixels %g wide", scene,
      radius, aspect);
}

GST_START_TEST (is_close_to_exact)
{
  static const gdouble radii[] = { 1, 1.5, 2, 3, 4, 6, 8, 11, 16, 23, 32, 50, 64, 100, 128, 256 };
  g_autoptr (Rig) rig = rig_new ("glfxblur");
  g_autoptr (Picture) photo = scene_photo (321, 183);
  g_autoptr (Picture) noise = scene_noise (321, 183, 1);
  g_autoptr (Picture) rim = scene_rim (321, 183);

  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++) {
    check_radius (rig, "photo", photo, radii[i], 1);
    check_radius (rig, "noise", noise, radii[i], 1);
    check_radius (rig, "rim", rim, radii[i], 1);
  }
}
GST_END_TEST

GST_START_TEST (any_frame_size_works)
{
  static const gint sizes[][2] = { { 1, 1 }, { 1, 40 }, { 37, 1 }, { 5, 3 }, { 128, 64 } };
  g_autoptr (Rig) rig = rig_new ("glfxblur");

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) noise = scene_noise (sizes[i][0], sizes[i][1], 2);

    for (gint radius = 4; radius <= 1024; radius *= 4)
      check_radius (rig, "noise", noise, radius, 1);
  }
}
GST_END_TEST

GST_START_TEST (stays_round_on_screen)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur");
  g_autoptr (Picture) photo = scene_photo (160, 121);

  check_radius (rig, "photo", photo, 4, 2);
  check_radius (rig, "photo", photo, 30, 2);
  check_radius (rig, "photo", photo, 30, 0.75);
}
GST_END_TEST

/* Full contrast at a different scale in each channel, so that every radius has edges to move. */
static Picture *
chequers (gint width, gint height)
{
  Picture *picture = picture_new (width, height);

  FOR_EACH_PIXEL (picture, x, y)
    *picture_at (picture, x, y) =
        (Pixel){ (x / 3 + y / 3) % 2, (x / 13 + y / 13) % 2, (x / 45 + y / 45) % 2, 1 };
  return picture;
}

/* Wherever the blur changes its method, a small step in radius moves the output by more than it
 * moves the exact Gaussian. */
GST_START_TEST (grows_without_jumps)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur radius=0.25");
  g_autoptr (Picture) input = chequers (83, 59);
  g_auto (Outcome) last = outcome_of (rig, input, 1);

  /* Up to a radius of 300. */
  for (gint step = 1; step < 288; step++) {
    gdouble radius = 0.25 * pow (1.025, step);

    g_object_set (rig->subject, "radius", radius, NULL);

    Outcome next = outcome_of (rig, input, 1);
    g_autoptr (Picture) predicted = picture_copy (last.actual);

    FOR_EACH_PIXEL (predicted, x, y)
      *picture_at (predicted, x, y) +=
          *picture_at (next.expected, x, y) - *picture_at (last.expected, x, y);
    assert_within (next.actual, picture_apply (predicted, pixel_round), 2, "radius %g", radius);
    outcome_clear (&last);
    last = next;
  }
}
GST_END_TEST

GST_START_TEST (linear_light_is_close_to_exact)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur linear-light=true");
  g_autoptr (Picture) photo = scene_photo (160, 121);

  check_radius (rig, "photo", photo, 3, 1);
  check_radius (rig, "photo", photo, 24, 1);
}
GST_END_TEST

/* Black and white lines blend to half the light, which each transfer function encodes its way. */
GST_START_TEST (linear_light_follows_the_caps)
{
  static const struct {
    const gchar *fields;
    guint32 grey;
  } encodings[] = {
    { "format=RGBA", 0xffbcbcbc },
    { "format=I420,colorimetry=bt709", 0xffb4b4b4 },
    { "format=I420,colorimetry=bt2100-pq", 0xffececec },
    { "format=I420,colorimetry=bt2100-hlg", 0xffdedede },
  };
  g_autoptr (Rig) rig = rig_new ("glfxblur radius=200 linear-light=true");
  g_autoptr (Picture) lines = picture_new (64, 16);

  FOR_EACH_PIXEL (lines, x, y)
    *picture_at (lines, x, y) = pixel_from_argb (x % 2 ? 0xffffffff : 0xff000000);

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++) {
    g_autoptr (Picture) actual = rig_render_as (rig, lines, encodings[i].fields);
    g_autoptr (Picture) expected = scene_flat (64, 16, encodings[i].grey);

    assert_within (actual, expected, 1.5, "%s", encodings[i].fields);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, is_close_to_exact);
  tcase_add_test (tests, any_frame_size_works);
  tcase_add_test (tests, stays_round_on_screen);
  tcase_add_test (tests, grows_without_jumps);
  tcase_add_test (tests, linear_light_is_close_to_exact);
  tcase_add_test (tests, linear_light_follows_the_caps);
}
