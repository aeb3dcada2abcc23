/* The smooth motion and radial blurs against their integrals, and what all smooth blurs keep. */
#include "suite.h"

#define DECIBELS 42

/* Each row's settings add to those before it. */
static const struct {
  const gchar *effect;
  const gchar *settings[12];
} blurs[] = {
  { "glfxmotionblur",
      { "length=32", "length=1.5 angle=45", "length=5 angle=90", "length=16 angle=200",
          "length=64 angle=-30", "length=150 angle=10", "centred=false length=9 angle=135",
          "length=64 angle=0", "length=40 angle=290", "length=24 linear-light=true" } },
  { "glfxradialblur",
      { "strength=0.1", "strength=0.01", "strength=0.5", "strength=0.25 centre-x=0.3 centre-y=0.8",
          "strength=0.1 centre-x=0 centre-y=0", "strength=0.2 centre-x=-0.4 centre-y=0.5",
          "strength=0.05 centre-x=2 centre-y=-1",
          "strength=0.1 centre-x=0.5 centre-y=0.5 linear-light=true" } },
};

GST_START_TEST (is_close_to_the_integral)
{
  g_autoptr (Rig) rig = rig_new ("%s", blurs[__i__].effect);
  g_autoptr (Picture) photo = scene_photo (321, 183);

  for (const gchar *const *settings = blurs[__i__].settings; *settings; settings++) {
    rig_set (rig, "%s", *settings);

    g_auto (Outcome) outcome = outcome_of (rig, photo, 1);
    assert_psnr (outcome.actual, outcome.expected, DECIBELS, "%s", *settings);
  }
}
GST_END_TEST

static const struct {
  gdouble angle, x, y;
  gint aspect;
} spins[] = { { 8, 0.5, 0.5, 1 }, { 0.5, 0.5, 0.5, 1 }, { 40, 0.2, 0.7, 1 }, { 360, 0.5, 0.5, 1 },
  { 5, -1, 2, 1 }, { 20, 0.4, 0.5, 2 } };

GST_START_TEST (spin_is_close_to_its_integral)
{
  const gdouble angle = spins[__i__].angle, aspect = spins[__i__].aspect;
  const gdouble hub_x = spins[__i__].x * 161, hub_y = spins[__i__].y * 97;
  const gint count = 64 + 6 * angle;
  g_autoptr (Rig) rig = rig_new (
      "glfxspinblur angle=%g centre-x=%g centre-y=%g", angle, spins[__i__].x, spins[__i__].y);
  g_autofree gchar *fields = g_strdup_printf ("pixel-aspect-ratio=%g/1", aspect);
  g_autoptr (Picture) photo = scene_photo (161, 97);
  g_autoptr (Picture) actual = rig_render_as (rig, photo, fields);
  g_autoptr (Picture) expected = picture_new (161, 97);

  for (gint k = 0; k < count; k++) {
    const gdouble turn = angle * G_PI / 180 * ((k + 0.5) / count - 0.5), c = cos (turn),
                  s = sin (turn);

    FOR_EACH_PIXEL (expected, x, y) {
      const gdouble across = (x + 0.5 - hub_x) * aspect, down = y + 0.5 - hub_y;

      *picture_at (expected, x, y) +=
          picture_sample (
              photo, hub_x + (across * c - down * s) / aspect, hub_y + across * s + down * c) /
          (gfloat) count;
    }
  }
  assert_psnr (actual, expected, DECIBELS, "%g degrees", angle);
}
GST_END_TEST

GST_START_TEST (motion_keeps_its_angle_on_screen)
{
  g_autoptr (Rig) rig = rig_new ("glfxmotionblur length=24 angle=35");
  g_autoptr (Picture) photo = scene_photo (160, 121);
  g_auto (Outcome) outcome = outcome_of (rig, photo, 2);

  assert_psnr (outcome.actual, outcome.expected, DECIBELS, "wide pixels");
}
GST_END_TEST

static const struct {
  const gchar *effect, *property;
  gdouble sizes[3];
} smooth[] = {
  { "glfxblur", "radius", { 3, 20, 1024 } },
  { "glfxmotionblur angle=20", "length", { 3, 40, 4096 } },
  { "glfxradialblur centre-x=0.1", "strength", { 0.1, 0.5, 1 } },
  { "glfxspinblur centre-x=0.1", "angle", { 8, 40, 360 } },
  { "glfxlensblur", "radius", { 3, 20, 1024 } },
};

GST_START_TEST (flat_colour_stays_itself)
{
  static const guint32 colours[] = { 0xffffffff, 0xff01fe7f, 0xffc9643b, 0x80c9643b };
  g_autoptr (Rig) rig = rig_new ("%s", smooth[__i__].effect);

  for (gsize s = 0; s < G_N_ELEMENTS (smooth[__i__].sizes); s++) {
    g_object_set (rig->subject, smooth[__i__].property, smooth[__i__].sizes[s], NULL);
    for (gsize c = 0; c < G_N_ELEMENTS (colours); c++) {
      g_autoptr (Picture) flat = scene_flat (61, 35, colours[c]);
      g_autoptr (Picture) actual = rig_render (rig, flat);

      assert_within (actual, flat, 0, "%s=%g", smooth[__i__].property, smooth[__i__].sizes[s]);
    }
  }
}
GST_END_TEST

GST_START_TEST (white_beside_transparency_stays_white)
{
  g_autoptr (Rig) rig = rig_new ("%s", smooth[__i__].effect);
  g_autoptr (Picture) input = scene_edge (96, 40, 48, 0xffffffff, 0x00000000);

  for (gsize s = 0; s < 2; s++) {
    g_object_set (rig->subject, smooth[__i__].property, smooth[__i__].sizes[s], NULL);

    g_autoptr (Picture) actual = rig_render (rig, input);
    g_autoptr (Picture) expected = picture_copy (actual);
    gint translucent = 0;

    FOR_EACH_PIXEL (expected, x, y) {
      Pixel *pixel = picture_at (expected, x, y);
      gfloat alpha = (*pixel)[ALPHA];

      translucent += alpha > 0 && alpha < 1;
      if (alpha > 0)
        *pixel = (Pixel){ 1, 1, 1, alpha };
    }
    fail_unless (translucent >= input->height, "the edge was not blurred");
    assert_within (actual, expected, 0, "%s=%g", smooth[__i__].property, smooth[__i__].sizes[s]);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, is_close_to_the_integral, blurs);
  add_table_test (tests, spin_is_close_to_its_integral, spins);
  tcase_add_test (tests, motion_keeps_its_angle_on_screen);
  add_table_test (tests, flat_colour_stays_itself, smooth);
  add_table_test (tests, white_beside_transparency_stays_white, smooth);
}
