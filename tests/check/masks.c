/* Masks from files, their wave, and glfxmaskmix. */
#include "suite.h"

enum {
  WIDTH = 96,
  HEIGHT = 64
};

static Pixel
red_as_grey (Pixel pixel)
{
  return pixel_grey (pixel[0]);
}

static Pixel
green_as_grey (Pixel pixel)
{
  return pixel_grey (pixel[1]);
}

static Pixel
red_as_alpha (Pixel pixel)
{
  return (Pixel){ 0.2, 0.4, 0, pixel[0] };
}

static Picture *
grey_noise (gint width, gint height, guint32 seed)
{
  return picture_apply (scene_noise (width, height, seed), red_as_grey);
}

static Rig *
rig_with_mask (const Picture *mask, const gchar *settings)
{
  return rig_new (BLACKOUT " mask=\"%s\" %s", temp_png ("my café mask.PNG", mask), settings);
}

static Picture *
measure (Rig *rig)
{
  return coverage_measure (rig, WIDTH, HEIGHT, NULL, 0);
}

static void
check_coverage (Rig *rig, const Picture *expected, gdouble codes, const gchar *name)
{
  g_autoptr (Picture) actual = measure (rig);

  assert_within (actual, expected, codes, "%s", name);
}

GST_START_TEST (an_opaque_file_is_read_by_luma)
{
  g_autoptr (Picture) mask = grey_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) white = scene_flat (WIDTH, HEIGHT, 0xffffffff);
  g_autoptr (Rig) rig = rig_with_mask (mask, "");

  check_coverage (rig, mask, 1, "auto");
  rig_set (rig, "mask-channel=alpha");
  check_coverage (rig, white, 0, "alpha");
}
GST_END_TEST

GST_START_TEST (a_translucent_file_is_read_by_alpha)
{
  g_autoptr (Picture) levels = grey_noise (WIDTH, HEIGHT, 2);
  g_autoptr (Picture) mask = picture_apply (picture_copy (levels), red_as_alpha);
  g_autoptr (Rig) rig = rig_with_mask (mask, "");

  check_coverage (rig, levels, 1, "auto");
}
GST_END_TEST

GST_START_TEST (one_clear_pixel_decides_the_channel)
{
  g_autoptr (Picture) mask = grey_noise (WIDTH, HEIGHT, 3);
  g_autoptr (Picture) alpha = scene_flat (WIDTH, HEIGHT, 0xffffffff);

  *picture_at (mask, WIDTH - 1, HEIGHT - 1) = (Pixel){ 0 };

  g_autoptr (Rig) rig = rig_with_mask (mask, "");

  *picture_at (mask, WIDTH - 1, HEIGHT - 1) = pixel_grey (0);
  *picture_at (alpha, WIDTH - 1, HEIGHT - 1) = pixel_grey (0);
  check_coverage (rig, alpha, 0, "auto");
  rig_set (rig, "mask-channel=luma");
  check_coverage (rig, mask, 1, "luma");
}
GST_END_TEST

/* A black and white mask must not turn into "everywhere" for a flaw in its corner. */
GST_START_TEST (a_stray_translucent_pixel_does_not)
{
  g_autoptr (Picture) mask = grey_noise (WIDTH, HEIGHT, 3);

  *picture_at (mask, 0, 0) = (Pixel){ 0, 0, 0, 0.4 };

  g_autoptr (Rig) rig = rig_with_mask (mask, "");

  *picture_at (mask, 0, 0) = pixel_grey (0);
  check_coverage (rig, mask, 1, "auto");
}
GST_END_TEST

GST_START_TEST (a_large_picture_does_not_alias)
{
  g_autoptr (Picture) lines = picture_new (WIDTH * 12 + 5, HEIGHT * 12);
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) grey = scene_flat (WIDTH, HEIGHT, 0xff808080);

  FOR_EACH_PIXEL (lines, x, y)
    *picture_at (lines, x, y) = pixel_grey ((x + y) % 2);

  g_autoptr (Rig) rig = rig_new ("glfxmaskmix second=\"%s\"", temp_png ("lines.png", lines));
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, grey, 3, "chequers of one pixel");
}
GST_END_TEST

/* The part `shown` of a picture, at the size of the frame. */
static Picture *
stretch (const Picture *picture, Box shown)
{
  Picture *stretched = picture_new (WIDTH, HEIGHT);

  FOR_EACH_PIXEL (stretched, x, y)
    *picture_at (stretched, x, y) = picture_sample (picture,
        shown.x + (x + 0.5) * shown.width / WIDTH, shown.y + (y + 0.5) * shown.height / HEIGHT);
  return stretched;
}

GST_START_TEST (a_mask_stretches_to_the_frame_and_can_be_replaced)
{
  static const Box sizes[] = { { 0, 0, 7, 21 }, { 0, 0, 1, 1 }, { 0, 0, 33, 5 } };
  g_autoptr (Rig) rig = rig_new (BLACKOUT);
  g_autoptr (Picture) white = scene_flat (WIDTH, HEIGHT, 0xffffffff);

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) mask = grey_noise (sizes[i].width, sizes[i].height, i);
    g_autoptr (Picture) expected = stretch (mask, sizes[i]);
    g_autofree gchar *name = g_strdup_printf ("mask-%u.png", i);

    g_object_set (rig->subject, "mask", temp_png (name, mask), NULL);
    check_coverage (rig, expected, 3, name);
  }
  g_object_set (rig->subject, "mask", NULL, NULL);
  check_coverage (rig, white, 0, "no mask");
}
GST_END_TEST

GST_START_TEST (the_mask_multiplies_the_boxes_before_inverting)
{
  g_autoptr (Picture) mask = grey_noise (WIDTH, HEIGHT, 4);
  g_autoptr (Picture) box = coverage_of_boxes (WIDTH, HEIGHT, &(Box){ 24, 0, WIDTH, 32 }, 1);
  g_autoptr (Picture) expected = coverage_mix (box, mask, box);
  g_autoptr (Rig) rig = rig_with_mask (mask, "region-x=0.25 region-height=0.5");

  check_coverage (rig, expected, 1, "a mask in a box");
  rig_set (rig, "region-invert=true");
  check_coverage (rig, picture_apply (expected, pixel_invert), 1, "inverted");
}
GST_END_TEST

/* For each EXIF orientation, how the stored picture's axes run through the upright one. */
static const struct {
  gboolean transposed, from_right, from_bottom;
} orientations[] = { { 0, 0, 0 }, { 0, 1, 0 }, { 0, 1, 1 }, { 0, 0, 1 }, { 1, 0, 0 }, { 1, 1, 0 },
  { 1, 1, 1 }, { 1, 0, 1 } };

GST_START_TEST (a_jpeg_is_turned_upright)
{
  gboolean transposed = orientations[__i__].transposed;
  g_autoptr (Picture) upright = coverage_of_boxes (WIDTH, HEIGHT, &(Box){ 8, 16, 48, 8 }, 1);
  g_autoptr (Picture) stored = transposed ? picture_new (HEIGHT, WIDTH) : picture_copy (upright);

  FOR_EACH_PIXEL (upright, x, y) {
    gint across = orientations[__i__].from_right ? WIDTH - 1 - x : x;
    gint down = orientations[__i__].from_bottom ? HEIGHT - 1 - y : y;

    *picture_at (stored, transposed ? down : across, transposed ? across : down) =
        *picture_at (upright, x, y);
  }

  g_autoptr (Rig) rig = rig_new (BLACKOUT " mask=\"%s\"", temp_jpeg ("a.jpg", stored, __i__ + 1));
  check_coverage (rig, upright, 2, "a turned JPEG");
}
GST_END_TEST

static Picture *
disc (void)
{
  Picture *picture = picture_new (WIDTH, HEIGHT);

  FOR_EACH_PIXEL (picture, x, y)
    *picture_at (picture, x, y) = pixel_grey (hypot (x - 40, y - 30) < 18);
  return picture;
}

static const gchar *const background_blurs[] = {
  "blur radius=12 mask='%s' region-invert=true",
  "[ mask='%s' region-invert=true blur radius=12 ]",
  "[ mask='%s' region-invert=true [ blur radius=40 ! blur radius=3 ] ]",
};

GST_START_TEST (a_sharp_subject_leaves_no_halo)
{
  g_autoptr (Picture) subject = disc ();
  g_autoptr (Rig) rig = rig_new_bin (background_blurs[__i__], temp_png ("subject.png", subject));
  g_autoptr (Picture) rgb = rig_render (rig, subject);

  fail_if (rig->passed_through);
  assert_within (rgb, subject, 2, "RGBA");

  g_autoptr (Picture) yuv = rig_render_as (rig, subject, "format=I420");
  assert_within (yuv, subject, 2, "I420");
}
GST_END_TEST

GST_START_TEST (a_soft_mask_weights_the_gaussian)
{
  g_autoptr (Picture) hard = disc ();
  g_autoptr (Picture) mask = picture_apply (reference_gaussian (hard, 4, 4), pixel_round);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Rig) rig = rig_new_bin (background_blurs[__i__], temp_png ("soft.png", mask));
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) expected =
      reference_covered_gaussian (input, 6, picture_apply (mask, pixel_invert));

  assert_psnr (actual, expected, 48, "%s", background_blurs[__i__]);
}
GST_END_TEST

/* With a ramp for a mask, coverage tells where the mask was read. This is how far that moved, as a
 * fraction of the frame. */
static Picture *
displacement (Pixel (*axis) (Pixel), const gchar *settings, GstClockTime time)
{
  g_autoptr (Picture) ramp = picture_apply (scene_ramps (WIDTH, HEIGHT), axis);
  g_autoptr (Rig) rig = rig_with_mask (ramp, settings);

  rig->time = time;

  Picture *moved = measure (rig);
  FOR_EACH_PIXEL (moved, x, y)
    *picture_at (moved, x, y) -= *picture_at (ramp, x, y);
  return moved;
}

static gdouble
mean_product (const Picture *one, const Picture *other)
{
  gdouble sum = 0;

  FOR_EACH_PIXEL (one, x, y)
    sum += (*picture_at (one, x, y))[0] * (*picture_at (other, x, y))[0];
  return sum / (WIDTH * HEIGHT);
}

GST_START_TEST (the_wave_is_two_unrelated_fields_of_its_size)
{
  g_autoptr (Picture) across = displacement (red_as_grey, "mask-wave=0.1 mask-wave-scale=6", 0);
  g_autoptr (Picture) down = displacement (green_as_grey, "mask-wave=0.1 mask-wave-scale=6", 0);
  g_autoptr (Picture) still = picture_new (WIDTH, HEIGHT);
  gdouble rms_across = sqrt (mean_product (across, across)),
          rms_down = sqrt (mean_product (down, down));
  gdouble correlation = mean_product (across, down) / rms_across / rms_down;

  assert_within (across, still, 0.1 * 255 + 2, "across");
  assert_within (down, still, 0.1 * 255 + 2, "down");
  fail_unless (rms_across > 0.015 && rms_down > 0.015, "waves of %g and %g", rms_across, rms_down);
  fail_unless (fabs (correlation) < 0.35, "the fields correlate by %g", correlation);
}
GST_END_TEST

GST_START_TEST (the_wave_drifts_by_time_and_speed)
{
  g_autoptr (Picture) start = displacement (red_as_grey, "mask-wave=0.1", 0);
  g_autoptr (Picture) next = displacement (red_as_grey, "mask-wave=0.1", RIG_FRAME_DURATION);
  g_autoptr (Picture) later = displacement (red_as_grey, "mask-wave=0.1", 2 * GST_SECOND);
  g_autoptr (Picture) hurried =
      displacement (red_as_grey, "mask-wave=0.1 mask-wave-speed=0.4", GST_SECOND);
  g_autoptr (Picture) frozen =
      displacement (red_as_grey, "mask-wave=0.1 mask-wave-speed=0", 2 * GST_SECOND);

  fail_unless (picture_difference (later, start).worst > 8, "the wave stands still");
  assert_within (next, start, 4, "one frame on");
  assert_within (hurried, later, 1, "twice the speed for half the time");
  assert_within (frozen, start, 1, "no speed");
}
GST_END_TEST

GST_START_TEST (maskmix_shows_the_second_picture_through_the_mask)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 5);
  g_autoptr (Picture) second = scene_translucent_noise (WIDTH, HEIGHT, 6);
  g_autoptr (Picture) mask = grey_noise (WIDTH, HEIGHT, 7);
  g_autoptr (Rig) rig = rig_new ("glfxmaskmix second=\"%s\" mask=\"%s\"",
      temp_png ("second.png", second), temp_png ("mask.png", mask));
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) expected = coverage_mix (input, second, mask);

  assert_within (actual, expected, 2, "a soft mask");
}
GST_END_TEST

static const struct {
  gint width, height;
  const gchar *fields;
  Box shown;
} crops[] = {
  { 60, 16, "format=RGBA", { 18, 0, 24, 16 } },
  { 24, 40, "format=RGBA", { 0, 12, 24, 16 } },
  { 24, 40, "pixel-aspect-ratio=2/1", { 0, 16, 24, 8 } },
};

GST_START_TEST (a_picture_fills_the_frame_and_keeps_its_shape)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 8);
  g_autoptr (Picture) second = scene_noise (crops[__i__].width, crops[__i__].height, 9);
  g_autoptr (Rig) rig = rig_new ("glfxmaskmix second=\"%s\"", temp_png ("second.png", second));
  g_autoptr (Picture) actual = rig_render_as (rig, input, crops[__i__].fields);
  g_autoptr (Picture) expected = stretch (second, crops[__i__].shown);

  assert_within (actual, expected, 3, "%dx%d", second->width, second->height);
}
GST_END_TEST

GST_START_TEST (what_is_cropped_stays_out_of_a_later_effect)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 8);
  g_autoptr (Picture) second = scene_noise (crops[0].width, crops[0].height, 9);
  g_autoptr (Rig) rig = rig_new_bin (
      "maskmix second='%s' ! motionblur length=30 quality=4", temp_png ("second.png", second));
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) shown = stretch (second, crops[0].shown);
  g_autoptr (Picture) expected = reference_of ("glfxmotionblur length=30 quality=4", shown);

  assert_within (actual, expected, 3, "a wide picture, streaked");
}
GST_END_TEST

GST_START_TEST (colour_hidden_in_a_picture_does_not_bleed_out)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 10);
  g_autoptr (Picture) second = scene_edge (6, 4, 3, 0xff0000ff, 0x00ff0000);
  g_autoptr (Rig) rig = rig_new ("glfxmaskmix second=\"%s\"", temp_png ("second.png", second));
  g_autoptr (Picture) actual = picture_apply (rig_render (rig, input), pixel_weight);
  g_autoptr (Picture) expected =
      stretch (picture_apply (second, pixel_weight), (Box){ 0, 0, 6, 4 });

  assert_within (actual, expected, 3, "blue beside hidden red");
}
GST_END_TEST

/* As docs/pipelines.md tells other analysers to: the left half is the person. */
static Picture *
render_with_person (Rig *rig, const Picture *picture, gboolean has_mask)
{
  g_autoptr (GstSample) frame = frame_encode (picture, "format=RGBA");
  g_autofree guint8 *codes = g_malloc0 (picture->width);

  memset (codes, 0xff, picture->width / 2);

  g_autoptr (GBytes) bytes = g_bytes_new (codes, picture->width);
  if (has_mask)
    gst_structure_set (gst_custom_meta_get_structure (gst_buffer_add_custom_meta (
                           gst_sample_get_buffer (frame), "GlfxMaskMeta")),
        "name", G_TYPE_STRING, "person", "width", G_TYPE_INT, picture->width, "height", G_TYPE_INT,
        1, "codes", G_TYPE_BYTES, bytes, NULL);

  g_autoptr (GstSample) output = rig_process (rig, frame);
  return frame_decode (output);
}

GST_START_TEST (an_attached_person_leaves_no_halo_and_without_one_all_is_blurred)
{
  g_autoptr (Rig) rig = rig_new_bin (
      __i__ ? "blur radius=12 mask=@person region-invert=true" : "background radius=12");
  g_autoptr (Picture) input = scene_edge (64, 32, 32, 0xffff0000, 0xff0000ff);
  g_autoptr (Picture) blurred = reference_gaussian (input, 6, 6);

  for (gint frame = 0; frame < 3; frame++) {
    g_autoptr (Picture) actual = render_with_person (rig, input, frame != 1);

    assert_within (actual, frame == 1 ? blurred : input, 3, "frame %d", frame);
    fail_if (rig->passed_through);
  }
}
GST_END_TEST

GST_START_TEST (a_background_is_replaced_behind_the_person)
{
  g_autoptr (Picture) green = scene_flat (8, 8, 0xff00ff00),
                      input = scene_flat (64, 32, 0xffff0000);
  g_autoptr (Picture) expected = scene_edge (64, 32, 32, 0xffff0000, 0xff00ff00);
  g_autoptr (Rig) rig = rig_new_bin ("background image=%s", temp_png ("green.png", green));
  g_autoptr (Picture) actual = render_with_person (rig, input, TRUE);
  g_autofree gchar *error = effects_error ("background detect=false");

  assert_within (actual, expected, 0, "replaced");
  assert_mentions (error, "glfxperson");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, an_attached_person_leaves_no_halo_and_without_one_all_is_blurred, 0, 2);
  tcase_add_test (tests, a_background_is_replaced_behind_the_person);
  tcase_add_test (tests, an_opaque_file_is_read_by_luma);
  tcase_add_test (tests, a_translucent_file_is_read_by_alpha);
  tcase_add_test (tests, one_clear_pixel_decides_the_channel);
  tcase_add_test (tests, a_stray_translucent_pixel_does_not);
  tcase_add_test (tests, a_large_picture_does_not_alias);
  tcase_add_test (tests, a_mask_stretches_to_the_frame_and_can_be_replaced);
  tcase_add_test (tests, the_mask_multiplies_the_boxes_before_inverting);
  add_table_test (tests, a_jpeg_is_turned_upright, orientations);
  add_table_test (tests, a_sharp_subject_leaves_no_halo, background_blurs);
  tcase_add_loop_test (tests, a_soft_mask_weights_the_gaussian, 0, 2);
  tcase_add_test (tests, the_wave_is_two_unrelated_fields_of_its_size);
  tcase_add_test (tests, the_wave_drifts_by_time_and_speed);
  tcase_add_test (tests, maskmix_shows_the_second_picture_through_the_mask);
  add_table_test (tests, a_picture_fills_the_frame_and_keeps_its_shape, crops);
  tcase_add_test (tests, what_is_cropped_stays_out_of_a_later_effect);
  tcase_add_test (tests, colour_hidden_in_a_picture_does_not_bleed_out);
}
