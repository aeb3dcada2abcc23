/* Stage light and shadow. */
#include "suite.h"

enum {
  WIDTH = 160,
  HEIGHT = 120
};

/* Leaves only the silhouette in the shadow buffer, black on white and straight behind the subject.
 */
#define BARE_SHADOW \
  "glfxtheatre view=shadow vignette=0 dim=0 shadow-x=0 shadow-y=0 shadow-colour=0xff000000"

static gfloat
red_at (const Picture *picture, gint x, gint y)
{
  return picture_at (picture, x, y)[0][0];
}

/* A photograph, cut to a disc with a soft rim. */
static Picture *
cutout (void)
{
  Picture *picture = scene_photo (WIDTH, HEIGHT);

  FOR_EACH_PIXEL (picture, x, y) {
    Pixel *pixel = picture_at (picture, x, y);

    (*pixel)[ALPHA] = (42 - hypot (x - 90, y - 60)) / 4;
    *pixel = pixel_round (*pixel);
  }
  return picture;
}

static Pixel
alpha_as_grey (Pixel pixel)
{
  return (Pixel){ pixel[ALPHA], pixel[ALPHA], pixel[ALPHA], 1 };
}

static Picture *
render_view (Rig *rig, const gchar *view, const Picture *input, const gchar *fields)
{
  rig_set (rig, "view=%s", view);
  return rig_render_as (rig, input, fields);
}

static void
assert_composite (Rig *rig, const Picture *input, const gchar *fields, const Picture *subject,
    const Picture *background, gboolean adds)
{
  rig_set (rig, "light-blend=%s", adds ? "add" : "multiply");

  g_autoptr (Picture) light = render_view (rig, "light", input, fields);
  g_autoptr (Picture) shadow = render_view (rig, "shadow", input, fields);
  g_autoptr (Picture) actual = render_view (rig, "composite", input, fields);
  g_autoptr (Picture) expected = picture_new (WIDTH, HEIGHT);

  for (gint i = 0; i < WIDTH * HEIGHT; i++) {
    const Pixel front = pixel_weight (subject->pixels[i]);

    fail_unless (light->pixels[i][ALPHA] == 1 && shadow->pixels[i][ALPHA] == 1);
    const Pixel scene = front + background->pixels[i] * shadow->pixels[i] * (1 - front[ALPHA]);
    const Pixel gain = 4 * light->pixels[i];

    expected->pixels[i] =
        pixel_round (adds ? scene + light->pixels[i] : scene * (1 + gain) / (1 + gain * scene));
  }
  fail_unless (red_at (light, WIDTH / 2, HEIGHT / 2) > 0.2 && red_at (light, 0, 0) < 0.01);
  fail_unless (red_at (shadow, 0, 0) < 0.6 && red_at (shadow, 25, HEIGHT / 2) > 0.8);
  assert_within (actual, expected, 2, "the composite");
}

GST_START_TEST (alpha_stands_before_a_colour_or_a_picture)
{
  g_autoptr (Rig) rig = rig_new ("glfxtheatre");
  g_autoptr (Picture) subject = cutout ();
  g_autoptr (Picture) grey = scene_flat (WIDTH, HEIGHT, 0xffc8c8c8);
  g_autoptr (Picture) ramps = scene_ramps (WIDTH, HEIGHT);

  assert_composite (rig, subject, "format=RGBA", subject, grey, __i__);
  g_object_set (rig->subject, "background", temp_png ("ramps.png", ramps), NULL);
  assert_composite (rig, subject, "format=RGBA", subject, ramps, __i__);
}
GST_END_TEST

GST_START_TEST (a_mask_picks_the_subject_out_of_the_input)
{
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) subject = cutout ();
  g_autoptr (Picture) mask = picture_apply (cutout (), alpha_as_grey);
  g_autoptr (Rig) rig = rig_new ("glfxtheatre subject=\"%s\"", temp_png ("mask.png", mask));

  assert_composite (rig, input, "format=RGBA", subject, input, __i__);
}
GST_END_TEST

GST_START_TEST (layers_give_the_subject_and_the_background)
{
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) blue = scene_flat (WIDTH, HEIGHT, 0xff0000ff);
  g_autoptr (Rig) rig = rig_new_launch (
      "videotestsrc num-buffers=1 pattern=blue ! video/x-raw,format=RGBx ! subject.sink_set "
      "videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xff404040 ! "
      "video/x-raw,format=RGBx ! subject.sink_actor "
      "glfxbin name=subject effects=\"theatre subject=@actor background=@set intensity=0 "
      "vignette=0 dim=0 shadow-strength=0\"");
  g_autoptr (Picture) actual = rig_render (rig, input);

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    input->pixels[i] = blue->pixels[i] + (input->pixels[i] - blue->pixels[i]) * (0x40 / 255.0F);
  assert_within (actual, input, 2, "a quarter of the input, before blue");
}
GST_END_TEST

static const gchar *const opaque_formats[] = { "format=RGBx", "format=RGBA" };

GST_START_TEST (ordinary_video_takes_the_vignette_and_both_lights)
{
  g_autoptr (Rig) rig = rig_new ("glfxtheatre intensity=0.5 light-colour=0xffffffff");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) nothing = picture_new (WIDTH, HEIGHT);
  g_autoptr (Picture) light = render_view (rig, "light", input, opaque_formats[__i__]);

  fail_unless (fabs (red_at (light, WIDTH / 2, HEIGHT / 2) - 0.5 * 1.3) < 0.01);
  fail_unless (red_at (light, WIDTH / 2 + 60, HEIGHT / 2) > 0.03);
  assert_composite (rig, input, opaque_formats[__i__], nothing, input, FALSE);
  assert_composite (rig, input, opaque_formats[__i__], nothing, input, TRUE);
}
GST_END_TEST

GST_START_TEST (the_subject_gets_more_light_than_the_background)
{
  g_autoptr (Rig) rig = rig_new ("glfxtheatre view=light intensity=1 light-colour=0xffff8000");
  g_autoptr (Picture) input = scene_edge (WIDTH, HEIGHT, WIDTH / 2, 0xff000000, 0);
  g_autoptr (Picture) light = rig_render (rig, input);
  g_autoptr (Picture) wide = rig_render_as (rig, input, "pixel-aspect-ratio=2/1");

  fail_unless (red_at (light, 79, 60) == 1);
  fail_unless (fabs (red_at (light, 80, 60) - 0.3) < 0.01);
  fail_unless (fabs (picture_at (light, 79, 60)[0][1] - 0.5) < 0.01);

  /* The spot ends 0.45 x 120 rows away, which is 27 wide pixels, and the ambient light at 108. */
  fail_unless (red_at (light, 80 - 50, 60) > 0 && red_at (light, 80 - 55, 60) == 0);
  fail_unless (red_at (wide, 80 - 25, 60) > 0 && red_at (wide, 80 - 28, 60) == 0);
  fail_unless (red_at (wide, 80 + 48, 60) > 0 && red_at (wide, 80 + 55, 60) == 0);
}
GST_END_TEST

/* Where a row goes from shadow to light, by the area under it. */
static gdouble
find_edge (const Picture *shadow, gint y)
{
  gdouble dark = 0;

  for (gint x = 0; x < shadow->width; x++)
    dark += 1 - red_at (shadow, x, y);
  return dark;
}

static gint
count_penumbra (const Picture *shadow, gint y)
{
  gint count = 0;

  for (gint x = 0; x < shadow->width; x++)
    count += fabs (red_at (shadow, x, y) - 0.5) < 0.45;
  return count;
}

/* The larger has its shadow drawn at half size. */
static const gint sides[] = { 120, 501 };

GST_START_TEST (the_shadow_falls_away_from_the_light)
{
  const gint side = sides[__i__], edge = side / 2;
  g_autoptr (Rig) rig = rig_new (BARE_SHADOW " radius=6 dither=false");
  g_autoptr (Picture) input = scene_edge (side, side, edge, 0xff808080, 0);

  for (gint tenths = 1; tenths < 10; tenths += 4) {
    const gdouble light = tenths / 10.0 * side;

    rig_set (rig, "centre-x=0.%d", tenths);
    g_autoptr (Picture) shadow = rig_render (rig, input);
    fail_unless (fabs (find_edge (shadow, edge) - (light + (edge - light) * 1.15)) < 0.5,
        "the light at %g casts the edge at %g", light, find_edge (shadow, edge));
  }
}
GST_END_TEST

GST_START_TEST (the_shadow_is_sharp_at_the_centre_and_soft_at_the_edge)
{
  const gint side = sides[__i__];
  g_autoptr (Rig) rig = rig_new (BARE_SHADOW);
  g_autoptr (Picture) input = scene_edge (side, side, side / 2, 0xff808080, 0);
  g_autoptr (Picture) shadow = rig_render (rig, input);

  fail_unless (count_penumbra (shadow, side / 2) <= 3);
  fail_unless (count_penumbra (shadow, 0) >= 36 && count_penumbra (shadow, 0) <= 48);
}
GST_END_TEST

GST_START_TEST (the_shadow_falls_aside_within_a_pool_of_light)
{
  g_autoptr (Rig) rig = rig_new (BARE_SHADOW " radius=0 shadow-spread=0");
  g_autoptr (Picture) input = scene_edge (WIDTH, HEIGHT, 60, 0xff808080, 0);
  g_autoptr (Picture) nothing = picture_new (WIDTH, HEIGHT);
  g_autoptr (Picture) expected = picture_new (WIDTH, HEIGHT);

  rig_set (rig, "shadow-x=0.25");
  g_autoptr (Picture) moved = rig_render (rig, input);
  fail_unless (fabs (find_edge (moved, HEIGHT / 2) - (60 + 0.25 * HEIGHT)) < 0.5);

  rig_set (rig, "dim=0.8");
  g_autoptr (Picture) pool = rig_render (rig, nothing);
  FOR_EACH_PIXEL (expected, x, y) {
    const gdouble radii = hypot (x + 0.5 - WIDTH / 2., y + 0.5 - HEIGHT / 2.) / (0.45 * HEIGHT);
    const gfloat t = CLAMP ((radii - 0.95) / 0.35, 0, 1), lit = 1 - 0.8F * t * t * (3 - 2 * t);

    *picture_at (expected, x, y) = (Pixel){ lit, lit, lit, 1 };
  }
  assert_within (pool, expected, 1, "the pool");
}
GST_END_TEST

static Picture *
low_pass_shadow (Rig *rig, const gchar *settings)
{
  g_autoptr (Picture) input = cutout ();

  rig_set (rig, "%s", settings);
  g_autoptr (Picture) shadow = rig_render (rig, input);
  return reference_gaussian (shadow, 1.5, 1.5);
}

GST_START_TEST (dither_removes_the_steps)
{
  g_autoptr (Rig) rig = rig_new (BARE_SHADOW " centre-x=0.1 shadow-spread=0 radius=32");
  g_autoptr (Picture) dithered = low_pass_shadow (rig, "quality=5 dither=true");
  g_autoptr (Picture) stepped = low_pass_shadow (rig, "quality=5 dither=false");
  g_autoptr (Picture) smooth = low_pass_shadow (rig, "quality=64 dither=false");

  assert_psnr (dithered, smooth, picture_difference (stepped, smooth).psnr + 6, "with dither");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, alpha_stands_before_a_colour_or_a_picture, FALSE, TRUE + 1);
  tcase_add_loop_test (tests, a_mask_picks_the_subject_out_of_the_input, FALSE, TRUE + 1);
  tcase_add_test (tests, layers_give_the_subject_and_the_background);
  add_table_test (tests, ordinary_video_takes_the_vignette_and_both_lights, opaque_formats);
  tcase_add_test (tests, the_subject_gets_more_light_than_the_background);
  add_table_test (tests, the_shadow_falls_away_from_the_light, sides);
  add_table_test (tests, the_shadow_is_sharp_at_the_centre_and_soft_at_the_edge, sides);
  tcase_add_test (tests, the_shadow_falls_aside_within_a_pool_of_light);
  tcase_add_test (tests, dither_removes_the_steps);
}
