/* Vignette, grading and bloom, against their formulas. */
#include "suite.h"

static gfloat
luma (Pixel pixel)
{
  return 0.2126F * pixel[0] + 0.7152F * pixel[1] + 0.0722F * pixel[2];
}

static const struct {
  gdouble amount, x, y, softness;
  gint aspect;
} vignettes[] = {
  { 0.5, 0.5, 0.5, 0.5, 1 },
  { 1, 0.2, 0.7, 1, 1 },
  { 0.8, 1.2, 0, 0.1, 1 },
  { 0.7, 0.4, 0.5, 0.5, 2 },
};

GST_START_TEST (vignette_matches_its_formula)
{
  const gdouble softness = vignettes[__i__].softness, aspect = vignettes[__i__].aspect;
  const gdouble inner = 0.7 * (1 - softness), outer = 0.7 + 0.6 * softness;
  g_autoptr (Rig) rig = rig_new ("glfxvignette amount=%g centre-x=%g centre-y=%g softness=%g",
      vignettes[__i__].amount, vignettes[__i__].x, vignettes[__i__].y, softness);
  g_autofree gchar *fields = g_strdup_printf ("pixel-aspect-ratio=%g/1", aspect);
  g_autoptr (Picture) expected = scene_translucent_noise (65, 41, 1);
  g_autoptr (Picture) actual = rig_render_as (rig, expected, fields);

  FOR_EACH_PIXEL (expected, x, y) {
    gdouble away =
        hypot ((x + 0.5 - vignettes[__i__].x * 65) * aspect, y + 0.5 - vignettes[__i__].y * 41) /
        (hypot (65 * aspect, 41) / 2);
    gdouble t = CLAMP ((away - inner) / (outer - inner), 0, 1);
    gfloat gain = 1 - vignettes[__i__].amount * t * t * (3 - 2 * t);

    *picture_at (expected, x, y) *= (Pixel){ gain, gain, gain, 1 };
  }
  assert_within (actual, expected, 1, "vignette %d", __i__);
}
GST_END_TEST

static const struct {
  gfloat exposure, contrast, saturation, temperature;
} grades[] = {
  { 1, 1, 1, 0 },
  { -2.5F, 1, 1, 0 },
  { 0, 1.6F, 1, 0 },
  { 0, 1, 0, 0 },
  { 0, 1, 1, -1 },
  { 0.4F, 0.7F, 1.5F, 0.6F },
};

GST_START_TEST (grade_matches_its_formula)
{
  const gfloat warmth = grades[__i__].temperature;
  const Pixel gains = { 1 + 0.2F * warmth, 1, 1 - 0.25F * warmth };
  g_autoptr (Rig) rig = rig_new ("glfxgrade exposure=%g contrast=%g saturation=%g temperature=%g",
      grades[__i__].exposure, grades[__i__].contrast, grades[__i__].saturation, warmth);
  g_autoptr (Picture) expected = scene_translucent_noise (33, 31, 2);
  g_autoptr (Picture) actual = rig_render (rig, expected);

  FOR_EACH_PIXEL (expected, x, y) {
    const Pixel input = *picture_at (expected, x, y);
    Pixel pixel = pixel_from_linear (pixel_to_linear (input) * exp2f (grades[__i__].exposure));

    pixel = (pixel - 0.5F) * grades[__i__].contrast + 0.5F;
    pixel = (pixel - luma (pixel)) * grades[__i__].saturation + luma (pixel);
    pixel *= gains / luma (gains);
    pixel[ALPHA] = input[ALPHA];
    *picture_at (expected, x, y) = pixel_round (pixel);
  }
  assert_within (actual, expected, 1, "grade %d", __i__);
}
GST_END_TEST

static const gchar *const overshooting[] = {
  "glfxgrade exposure=3",
  "glfxgrade contrast=3 saturation=2",
  "glfxsharpen amount=4",
  "glfxtheatre intensity=2 spot-radius=4",
};

GST_START_TEST (yuv_burns_out_as_rgb_does)
{
  g_autoptr (Rig) rig = rig_new ("%s", overshooting[__i__]);
  g_autoptr (Picture) input = scene_noise (16, 16, 4);
  g_autoptr (GstSample) frame = frame_encode (input, "format=Y444,colorimetry=bt709");
  g_autoptr (GstSample) yuv = rig_process (rig, frame);
  g_autoptr (Picture) actual = picture_apply (frame_decode (yuv), pixel_round);

  g_autoptr (Rig) to_rgb = rig_new ("%s", overshooting[__i__]);
  rig_demand (to_rgb, "format=RGBx");
  g_autoptr (GstSample) rgb = rig_process (to_rgb, frame);
  g_autoptr (Picture) expected = frame_decode (rgb);

  fail_unless (picture_difference (input, expected).worst > 100);
  assert_within (actual, expected, 3, "%s", overshooting[__i__]);
}
GST_END_TEST

GST_START_TEST (a_chain_of_looks_is_one_draw)
{
  g_autoptr (Rig) rig = rig_new ("glfxgroup effects=\"grade exposure=0.2 ! vignette ! grade "
                                 "saturation=0.5 ! vignette amount=0.2\"");
  g_autoptr (Rig) apart =
      rig_new_launch ("glupload ! glfxgrade exposure=0.2 ! glfxvignette ! glfxgrade saturation=0.5 "
                      "! glfxvignette amount=0.2 ! gldownload");
  g_autoptr (Picture) input = scene_flat (32, 24, 0xffc08040);
  g_autoptr (Picture) expected = rig_render (apart, input);

  /* On a GPU, each new program is tried first. */
  picture_free (rig_render (rig, input));

  g_autoptr (Picture) actual = rig_render (rig, input);
  fail_unless_equals_int (rig->calls.draws, 1);
  fail_unless (picture_difference (actual, input).worst > 50);
  assert_within (actual, expected, 2, "against four roundings");
}
GST_END_TEST

static const struct {
  gfloat threshold, radius, intensity;
} blooms[] = { { 0.25F, 32, 4 }, { 0.7F, 48, 3 }, { 0.5F, 20, 1 }, { 0.3F, 12, 2 },
  { 0, 3, 0.5F } };

static gfloat
excess_over (gfloat threshold, gfloat peak)
{
  if (peak >= 1.5F * threshold)
    return peak - threshold;
  return powf (MAX (peak - threshold / 2, 0), 2) / (2 * threshold);
}

GST_START_TEST (bloom_matches_its_formula)
{
  const gdouble sigma = blooms[__i__].radius / 2;
  g_autoptr (Rig) rig = rig_new ("glfxbloom threshold=%g radius=%g intensity=%g",
      blooms[__i__].threshold, blooms[__i__].radius, blooms[__i__].intensity);
  g_autoptr (Picture) input = scene_photo (161, 97);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) bright = picture_apply (picture_copy (input), pixel_to_linear);

  FOR_EACH_PIXEL (bright, x, y) {
    Pixel *light = picture_at (bright, x, y);
    gfloat peak = fmaxf (fmaxf ((*light)[0], (*light)[1]), fmaxf ((*light)[2], 1e-9F));

    (*light)[ALPHA] = peak;
    *light *= excess_over (blooms[__i__].threshold, peak) / peak;
  }

  g_autoptr (Picture) expected = reference_gaussian (bright, sigma, sigma);
  FOR_EACH_PIXEL (expected, x, y) {
    Pixel *glow = picture_at (expected, x, y);
    const Pixel colour = *picture_at (input, x, y), strong = *glow * blooms[__i__].intensity;

    *glow =
        pixel_round (colour + strong / (1 + strong[ALPHA]) * (1 - colour) * (0.4F + 0.6F * colour));
  }
  fail_unless (picture_difference (input, expected).worst > 10);
  assert_within (actual, expected, 2, "bloom %d", __i__);
}
GST_END_TEST

GST_START_TEST (only_what_is_visible_glows_and_it_shows_over_transparency)
{
  g_autoptr (Rig) rig = rig_new ("glfxbloom radius=8");
  g_autoptr (Picture) input = scene_edge (64, 8, 32, 0xff00ff00, 0x00ff0000);
  g_autoptr (Picture) actual = rig_render (rig, input);
  const Pixel beside = *picture_at (actual, 33, 4);

  fail_unless (beside[ALPHA] > 0.05 && beside[1] > 0.95 && beside[0] < 0.01);
  fail_unless (picture_at (actual, 60, 4)[0][ALPHA] == 0);
}
GST_END_TEST

static const gchar *const neutral[] = { "glfxgrade", "glfxvignette amount=0",
  "glfxbloom intensity=0", "glfxwater level=1", "glfxfog density=0", "glfxfireflies count=0",
  "glfxfit", "glfxfit width=8", "glfxsharpen amount=0", "glfxgrain amount=0",
  "glfxlensblur radius=0", "glfxspinblur angle=0", "glfxframeblend duration=0" };

GST_START_TEST (neutral_settings_pass_through)
{
  g_autoptr (Rig) rig = rig_new ("%s", neutral[__i__]);
  g_autoptr (Picture) input = scene_noise (8, 8, 3);
  g_autoptr (Picture) actual = rig_render (rig, input);

  fail_unless (rig->passed_through, "%s", neutral[__i__]);
  assert_within (actual, input, 0, "%s", neutral[__i__]);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, vignette_matches_its_formula, vignettes);
  add_table_test (tests, grade_matches_its_formula, grades);
  add_table_test (tests, yuv_burns_out_as_rgb_does, overshooting);
  tcase_add_test (tests, a_chain_of_looks_is_one_draw);
  add_table_test (tests, bloom_matches_its_formula, blooms);
  tcase_add_test (tests, only_what_is_visible_glows_and_it_shows_over_transparency);
  add_table_test (tests, neutral_settings_pass_through, neutral);
}
