/* The `region-` box: its place, shape, soft edge and inverse, and what lies outside it. */
#include "suite.h"

enum {
  WIDTH = 80,
  HEIGHT = 64
};

#define REGION "region-x=0.25 region-y=0.125 region-width=0.5 region-height=0.5"
static const Box region = { 20, 8, 40, 32 };

static void
check_box (Rig *rig, Box box, const gchar *name)
{
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, NULL, 0);
  g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, &box, 1);
  gboolean inverted;

  g_object_get (rig->subject, "region-invert", &inverted, NULL);
  assert_within (
      actual, inverted ? picture_apply (expected, pixel_invert) : expected, 0, "%s", name);
}

static const struct {
  const gchar *settings;
  Box box;
} placings[] = {
  { "", { 0, 0, WIDTH, HEIGHT } },
  { REGION, { 20, 8, 40, 32 } },
  { "region-y=0.75", { 0, 48, WIDTH, HEIGHT } },
  { "region-x=-0.25 region-y=-0.5 region-width=0.5", { 0, 0, 20, 32 } },
  { "region-x=0.9875 region-height=0.015625", { 79, 0, 1, 1 } },
  { "region-x=1", { 0 } },
  { "region-width=0", { 0 } },
};

GST_START_TEST (covers_the_box_or_its_inverse)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT " %s", placings[__i__].settings);

  check_box (rig, placings[__i__].box, placings[__i__].settings);
  rig_set (rig, "region-invert=true");
  check_box (rig, placings[__i__].box, "inverted");
}
GST_END_TEST

GST_START_TEST (the_box_follows_a_control_binding)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT);

  bind_keys (rig->subject, "region-x", (gdouble[]){ 0, 1 }, 2, 4 * RIG_FRAME_DURATION);
  for (gint frame = 0; frame <= 4; frame++)
    check_box (rig, (Box){ frame * 20, 0, WIDTH, HEIGHT }, "a moving box");
}
GST_END_TEST

/* How far a pixel's centre lies outside a shape, on screen and in rows; negative inside. */
static gdouble
beyond_rectangle (gint x, gint y, gdouble aspect)
{
  gdouble across = (fabs (x + 0.5 - 40) - 20) * aspect, down = fabs (y + 0.5 - 24) - 16;

  return across > 0 && down > 0 ? hypot (across, down) : MAX (across, down);
}

static gdouble
beyond_ellipse (gint x, gint y, gdouble aspect)
{
  gdouble across = x + 0.5 - 40, down = y + 0.5 - 24, nearest = G_MAXDOUBLE;

  for (gint i = 0; i < 256; i++) {
    gdouble angle = i * G_PI / 128;

    nearest = fmin (nearest, hypot ((across - 20 * cos (angle)) * aspect, down - 16 * sin (angle)));
  }
  return hypot (across / 20, down / 16) < 1 ? -nearest : nearest;
}

static const struct {
  const gchar *shape;
  gdouble (*beyond) (gint x, gint y, gdouble aspect);
  gint feather, aspect;
} outlines[] = {
  { "rectangle", beyond_rectangle, 8, 1 },
  { "rectangle", beyond_rectangle, 12, 2 },
  { "ellipse", beyond_ellipse, 0, 1 },
  { "ellipse", beyond_ellipse, 8, 1 },
  { "ellipse", beyond_ellipse, 12, 2 },
};

/* The curve of the soft edge is not specified: only where it starts and ends, to a pixel. */
GST_START_TEST (the_soft_edge_lies_outside_the_shape)
{
  gint feather = outlines[__i__].feather, aspect = outlines[__i__].aspect;
  g_autoptr (Rig) rig = rig_new (
      BLACKOUT " " REGION " region-shape=%s region-feather=%d", outlines[__i__].shape, feather);
  g_autoptr (Picture) white = scene_flat (WIDTH, HEIGHT, 0xffffffff);
  g_autofree gchar *fields = g_strdup_printf ("pixel-aspect-ratio=%d/1", aspect);
  g_autoptr (Picture) actual = picture_apply (rig_render_as (rig, white, fields), pixel_invert);

  FOR_EACH_PIXEL (actual, x, y) {
    gdouble beyond = outlines[__i__].beyond (x, y, aspect), level = (*picture_at (actual, x, y))[0];
    gboolean is_midway = fabs (beyond - feather / 2.0) < feather / 8.0;

    if ((beyond < 0 && level != 1) || (beyond > feather + aspect && level != 0) ||
        (is_midway && fabs (level - 0.5) > 0.35))
      ck_abort_msg ("coverage is %g at (%d, %d), %g pixels outside", level, x, y, beyond);
  }
}
GST_END_TEST

static const gchar *const confined[] = {
  "glfxpixelate size=6",
  "glfxpixelate size=6 sample=point mix=0.7 tint=0xc0ff8040",
  "glfxmotionblur length=15 angle=20 quality=3",
  "glfxradialblur strength=0.4 quality=3",
  "glfxblur radius=9 quality=1 directions=3",
};

/* These read the whole picture, also what is outside the box. */
GST_START_TEST (shows_the_effect_inside_the_box)
{
  g_autoptr (Rig) rig = rig_new ("%s " REGION, confined[__i__]);
  g_autoptr (Picture) input = scene_translucent_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &region, 1);
  g_autoptr (Picture) result = reference_of (confined[__i__], input);
  g_autoptr (Picture) expected = coverage_mix (input, result, coverage);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, expected, 3, "%s", confined[__i__]);
}
GST_END_TEST

/* Skipping work outside the box must not starve the passes that read from there. */
GST_START_TEST (smooth_streaks_reach_into_the_box)
{
  const gchar *effect = __i__ ? "glfxmotionblur length=40 angle=30" : "glfxradialblur strength=0.4";
  g_autoptr (Rig) rig = rig_new ("%s", effect);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) other = scene_noise (WIDTH, HEIGHT, 2);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &(Box){ 60, 40, 20, 16 }, 1);
  g_autoptr (Picture) whole = rig_render (rig, input);
  g_autoptr (Picture) expected = coverage_mix (input, whole, coverage);

  picture_free (rig_render (rig, other));
  rig_set (rig, "region-x=0.75 region-y=0.625 region-height=0.25");

  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, expected, 2, "%s", effect);
}
GST_END_TEST

GST_START_TEST (only_covered_pixels_feed_the_gaussian)
{
  static const gint radii[] = { 3, 12, 60 };
  g_autoptr (Rig) rig = rig_new ("glfxblur " REGION " region-invert=%d", __i__);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &region, 1);

  if (__i__)
    picture_apply (coverage, pixel_invert);
  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++) {
    rig_set (rig, "radius=%d", radii[i]);

    g_autoptr (Picture) actual = rig_render (rig, input);
    g_autoptr (Picture) expected = reference_covered_gaussian (input, radii[i] / 2.0, coverage);
    assert_psnr (actual, expected, 48, "radius %d", radii[i]);
  }
}
GST_END_TEST

/* It has odd edges, which cut through chroma samples. */
#define ODD_REGION "region-x=0.2625 region-y=0.140625 region-width=0.5 region-height=0.5"
static const Box odd_region = { 21, 9, 40, 32 };

static const struct {
  const gchar *effect, *fields;
} untouched[] = {
  { "glfxblur radius=12 " ODD_REGION, "format=RGBA" },
  { "glfxblur radius=12 " ODD_REGION, "format=I420,colorimetry=bt709" },
  { "glfxblur radius=12 linear-light=true " ODD_REGION, "format=I420,colorimetry=bt601" },
  { "glfxpixelate " ODD_REGION, "format=NV12,colorimetry=(string)1:4:0:0" },
  { "glfxmotionblur tint=0x80ff0000 " ODD_REGION, "format=A420,colorimetry=bt709" },
  { "glfxgroup effects=\"[ blend=add | ]\" " ODD_REGION, "format=I420,colorimetry=bt709" },
  { "glfxgroup effects=\"blur ! pixelate\" " ODD_REGION, "format=RGBA" },
  { "glfxgroup effects=\"blur " ODD_REGION " ! pixelate " ODD_REGION "\"",
      "format=I420,colorimetry=bt709" },
};

/* The frame holds every code: values beyond white, and colours hidden under alpha 0. */
GST_START_TEST (uncovered_pixels_keep_their_codes)
{
  g_autoptr (Rig) rig = rig_new ("%s", untouched[__i__].effect);
  g_autoptr (Picture) noise = scene_noise (WIDTH, HEIGHT, 3);

  FOR_EACH_PIXEL (noise, x, y)
    (*picture_at (noise, x, y))[ALPHA] = (y * WIDTH + x) % 256 / 255.0f;

  g_autoptr (GstSample) input = frame_from_codes (noise, untouched[__i__].fields);
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_codes (output);
  g_autoptr (Picture) expected = frame_codes (input);
  GstVideoInfo info = frame_info (input);

  fail_unless (picture_difference (actual, expected).worst > 50, "the box was not treated");
  FOR_EACH_PIXEL (expected, x, y) {
    for (gint c = 0; c < N_CHANNELS; c++) {
      gint shared = info.finfo->w_sub[c];

      if (box_holds (box_grow (odd_region, shared, shared), x, y))
        (*picture_at (expected, x, y))[c] = (*picture_at (actual, x, y))[c];
    }
  }
  assert_within (actual, expected, 0, "%s, %s", untouched[__i__].effect, untouched[__i__].fields);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, covers_the_box_or_its_inverse, placings);
  tcase_add_test (tests, the_box_follows_a_control_binding);
  add_table_test (tests, the_soft_edge_lies_outside_the_shape, outlines);
  add_table_test (tests, shows_the_effect_inside_the_box, confined);
  tcase_add_loop_test (tests, smooth_streaks_reach_into_the_box, 0, 2);
  tcase_add_loop_test (tests, only_covered_pixels_feed_the_gaussian, 0, 2);
  add_table_test (tests, uncovered_pixels_keep_their_codes, untouched);
}
