/* glfxfit: its pictures, its negotiation, and what follows the new frame. */
#include "effects.h"
#include "suite.h"

#define TALL "fit width=48 height=96"

static Picture *
render (const gchar *effects, const Picture *input, const gchar *fields)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", effects);

  return rig_render_as (rig, input, fields);
}

static void
assert_size (const Picture *picture, gint width, gint height)
{
  fail_unless (picture->width == width && picture->height == height, "%dx%d, not %dx%d",
      picture->width, picture->height, width, height);
}

/* Its rings reach the finest that pixels can hold at the edge. */
static Picture *
zone_plate (gint side)
{
  Picture *plate = picture_new (side, side);

  FOR_EACH_PIXEL (plate, x, y)
    *picture_at (plate, x, y) =
        pixel_round (pixel_grey (0.5 + 0.45 * cos (G_PI * (x * x + y * y) / (2. * side))));
  return plate;
}

static const gint sides[] = { 64, 6, 100, 250, 400 };

GST_START_TEST (scaling_is_lanczos)
{
  g_autoptr (Rig) rig = rig_new ("glfxfit width=%d", sides[__i__]);
  g_autoptr (Picture) plate = zone_plate (256);
  g_autoptr (Picture) actual = rig_render (rig, plate);
  g_autoptr (Picture) expected = reference_scale (plate, sides[__i__], sides[__i__]);

  assert_within (actual, picture_apply (expected, pixel_round), 1, "to %d", sides[__i__]);
}
GST_END_TEST

GST_START_TEST (bars_show_a_colour_or_a_dim_blurred_copy)
{
  g_autoptr (Picture) input = scene_photo (192, 128);
  g_autoptr (Picture) plain =
      render (TALL " fill=colour fill-colour=#204080", input, "format=RGBA");
  g_autoptr (Picture) blurred = render (TALL, input, "format=RGBA");
  g_autoptr (Picture) small = picture_apply (reference_scale (input, 48, 32), pixel_round);
  g_autoptr (Picture) soft = reference_gaussian (input, 0.03 * 128, 0.03 * 128);
  g_autoptr (Picture) expected = scene_flat (48, 96, 0xff204080);

  picture_paste (expected, small, 0, 32);
  assert_within (plain, expected, 1, "plain bars");
  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) = picture_sample (soft, (x + 48.5) * 4 / 3, (y + 0.5) * 4 / 3) *
        (Pixel){ 0.8F, 0.8F, 0.8F, 1 };
  picture_paste (expected, small, 0, 32);
  assert_within (blurred, expected, 3, "blurred bars");
}
GST_END_TEST

static const struct {
  gdouble centre;
  gint cut;
} crops[] = { { 0.5, 48 }, { 0.25, 12 }, { 0, 0 }, { 0.95, 96 } };

GST_START_TEST (a_crop_keeps_its_centre_as_far_as_it_can)
{
  g_autoptr (Rig) rig = rig_new_bin (TALL " fill=crop centre-x=%g", crops[__i__].centre);
  g_autoptr (Picture) input = scene_photo (192, 128);
  g_autoptr (Picture) actual = rig_render (rig, input), expected = picture_new (48, 96);
  g_autoptr (Picture) scaled = picture_apply (reference_scale (input, 144, 96), pixel_round);

  picture_paste (expected, scaled, -crops[__i__].cut, 0);
  assert_within (actual, expected, 1, "about %g", crops[__i__].centre);
}
GST_END_TEST

static const struct {
  const gchar *settings;
  Box picture;
} zooms[] = {
  { "zoom=2", { -96, -64, 384, 256 } },
  { "zoom=1.5 centre-x=0 centre-y=0.6", { 0, -51, 288, 192 } },
  { "width=48 height=96 fill=crop zoom=1.5", { -84, -24, 216, 144 } },
  { "width=48 height=96 fill=colour zoom=1.5 centre-x=1", { -24, 24, 72, 48 } },
};

GST_START_TEST (a_zoom_enlarges_about_the_centre)
{
  const Box box = zooms[__i__].picture;
  g_autoptr (Rig) rig = rig_new_bin ("fit %s", zooms[__i__].settings);
  g_autoptr (Picture) input = scene_photo (192, 128);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) expected = scene_flat (actual->width, actual->height, 0xff000000);
  g_autoptr (Picture) scaled =
      picture_apply (reference_scale (input, box.width, box.height), pixel_round);

  picture_paste (expected, scaled, box.x, box.y);
  assert_within (actual, expected, 1, "%s", zooms[__i__].settings);
}
GST_END_TEST

/* The crop is 40 of 250 columns, unscaled, and each column's red is its number. */
static gint
find_crop (Rig *rig, const Box *faces, gsize n_faces)
{
  g_autoptr (Picture) columns = picture_new (250, 40);

  FOR_EACH_PIXEL (columns, x, y)
    *picture_at (columns, x, y) = (Pixel){ x / 255.F, 0, 0, 1 };

  g_autoptr (Picture) crop = rig_render_faces (rig, columns, faces, n_faces);
  return roundf (255 * (*picture_at (crop, 0, 0))[0]);
}

static gint
find_crop_after (Rig *rig, const Box *faces, gsize n_faces, gint n_frames)
{
  gint left = find_crop (rig, faces, n_faces);

  while (n_frames-- > 0) {
    const gint next = find_crop (rig, faces, n_faces);

    fail_unless (ABS (next - left) <= 10, "it jumps from %d to %d", left, next);
    left = next;
  }
  return left;
}

#define FOLLOWING "fit width=40 height=40 centre-on=face detect=false"

GST_START_TEST (the_crop_holds_those_who_fit_and_else_stays_with_one)
{
  g_autoptr (Rig) rig = rig_new_bin (FOLLOWING);
  const Box near[] = { { 30, 10, 10, 12 }, { 52, 10, 10, 12 } },
            far[] = { near[0], { 200, 10, 14, 16 } };

  assert_equals_int (find_crop_after (rig, near, 2, 10), 26);
  fail_unless (ABS (find_crop_after (rig, far, 2, 100) - 15) <= 2, "not with the first");
  fail_unless (ABS (find_crop_after (rig, far + 1, 1, 100) - 187) <= 2, "not with the other");
  assert_equals_int (find_crop_after (rig, NULL, 0, 25), find_crop (rig, NULL, 0));
  assert_equals_int (find_crop_after (rig, NULL, 0, 100), 105);
  rig_seek (rig, 0);
  assert_equals_int (find_crop (rig, near, 1), 15);
}
GST_END_TEST

/* Without look-ahead, as on a camera. */
GST_START_TEST (a_head_stays_in_the_crop_however_it_moves)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  g_autoptr (Rig) rig = rig_new_bin (FOLLOWING);
  Box head = { 100, 10, 14, 16 };

  for (gint frame = 0, speed = 0; frame < 150; frame++) {
    speed = frame % 15 ? speed : g_rand_int_range (random, -9, 10);
    head.x = CLAMP (head.x + speed, 0, 236);

    const gint left = find_crop (rig, &head, 1);
    fail_unless (left <= head.x && head.x + head.width <= left + 40, "frame %d", frame);
  }
}
GST_END_TEST

static const gchar *const formats[] = { "I420", "NV12", "YUY2", "Y444", "A420", "BGRx", "RGB",
  "P010_10LE", "I422_10LE", "Y41B" };

/* Also across the height at which caps imply another colorimetry. */
GST_START_TEST (a_flat_picture_has_no_edge_in_any_format)
{
  static const gint sizes[][4] = { { 64, 36, 27, 49 }, { 37, 63, 64, 36 }, { 16, 24, 8, 600 } };
  g_autofree gchar *fields = g_strconcat ("format=", formats[__i__], NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input = scene_flat (sizes[i][0], sizes[i][1], 0xffc06040);
    g_autoptr (Picture) expected = scene_flat (sizes[i][2], sizes[i][3], 0xffc06040);

    for (gint crops_it = FALSE; crops_it <= TRUE; crops_it++) {
      g_autoptr (Rig) rig = rig_new_bin ("fit width=%d height=%d fill=%s fill-colour=#c06040",
          sizes[i][2], sizes[i][3], crops_it ? "crop" : "colour");
      g_autoptr (Picture) actual = rig_render_as (rig, input, fields);

      assert_within (actual, expected, 2, "%s, %dx%d", fields, sizes[i][2], sizes[i][3]);
    }
  }
}
GST_END_TEST

static const struct {
  const gchar *effects, *input, *downstream;
  gint width, height;
} negotiations[] = {
  { "fit width=30", "format=I420", NULL, 30, 20 },
  { "fit height=25", "format=I420", NULL, 38, 25 },
  { "fit", "pixel-aspect-ratio=4/3", NULL, 80, 40 },
  { "fit", "format=I420", "width=20,height=50", 20, 50 },
  { "fit", "format=I420", "width=30", 30, 20 },
  { "fit", "format=I420", "format=BGRx,height=[2,20]", 30, 20 },
  { "[ fit width=20 height=20 ] ! blur ! fit width=10", "format=RGBA", NULL, 10, 10 },
  { "fit width=20 enabled=false", "format=RGBA", NULL, 60, 40 },
  { "[ enabled=false fit width=20 ] ! blur", "format=RGBA", NULL, 60, 40 },
};

GST_START_TEST (the_size_is_negotiated)
{
  g_autoptr (Picture) input = scene_photo (60, 40);

  for (gint in_bin = FALSE; in_bin <= TRUE; in_bin++) {
    g_autoptr (Rig) rig = in_bin
        ? rig_new_bin ("%s", negotiations[__i__].effects)
        : rig_new ("glfxgroup effects=\"%s\"", negotiations[__i__].effects);

    if (negotiations[__i__].downstream)
      rig_demand (rig, negotiations[__i__].downstream);

    g_autoptr (Picture) actual = rig_render_as (rig, input, negotiations[__i__].input);
    assert_size (actual, negotiations[__i__].width, negotiations[__i__].height);
  }
}
GST_END_TEST

GST_START_TEST (the_size_may_change_while_playing)
{
  g_autoptr (Rig) rig = __i__ ? rig_new_bin ("vignette amount=0") : rig_new ("glfxgroup");
  g_autoptr (Picture) input = scene_photo (60, 40);

  for (const gint *width = (const gint[]){ 60, 30, 90, 60, 30, 0 }; *width; width++) {
    if (*width == 90)
      rig_set (rig, "f::width=90");
    else
      g_object_set (rig->subject, "effects", *width == 30 ? "fit name=f width=30" : "", NULL);

    g_autoptr (Picture) actual = rig_render (rig, input);
    g_autoptr (Picture) expected =
        picture_apply (reference_scale (input, *width, *width * 2 / 3), pixel_round);
    assert_within (actual, expected, 1, "%d wide", *width);
  }
}
GST_END_TEST

GST_START_TEST (a_size_that_downstream_refuses_keeps_the_old_effects)
{
  g_autoptr (Rig) rig = rig_new_bin ("fit width=30");
  g_autoptr (Picture) input = scene_photo (60, 40);

  rig_demand (rig, "width=30,height=20");

  g_autoptr (Picture) before = rig_render (rig, input);
  g_object_set (rig->subject, "effects", "fit width=90", NULL);

  g_autoptr (Picture) after = rig_render (rig, input);
  g_autofree gchar *warning = rig_warning (rig);
  assert_within (after, before, 0, "the old size");
  assert_mentions (warning, "90x60");
}
GST_END_TEST

static const struct {
  const gchar *effects, *message;
} faults[] = {
  { "[ blur | fit ]", "branch" },
  { "[ [ fit width=8 ] | ]", "branch" },
  { "fit width=8 mix=0.5", "cannot have" },
  { "[ start=1 fit width=8 ]", "cannot have" },
  { "[ region-width=0.5 fit width=8 height=50 ! fit ]", "cannot have" },
  { TALL " ! redact polygon=0,40,9,40,9,50", "would leak" },
  { TALL " ! fit width=200 height=20 ! redact box=90,5,9,9", "would leak" },
};

GST_START_TEST (what_cannot_work_is_refused)
{
  g_autofree gchar *error = effects_error ("%s", faults[__i__].effects);

  assert_mentions (error, faults[__i__].message);
}
GST_END_TEST

GST_START_TEST (later_effects_have_the_new_frame)
{
  static const gchar later[] = "[ reference-size=24 vignette ! blur radius=2 box=50%,10,20,60 ! "
                               "shader modifier='gl_FragColor.b = height / 255.0;' ]";
  g_autofree gchar *both = g_strconcat (TALL " ! ", later, NULL);
  g_autoptr (Picture) input = scene_ramps (192, 128);
  g_autoptr (Picture) fitted = render (TALL, input, "format=RGBA");
  g_autoptr (Picture) expected = render (later, fitted, "format=RGBA"),
                      actual = render (both, input, "format=RGBA");

  assert_within (actual, expected, 1, "one bin and two");
}
GST_END_TEST

static const gchar *const hidings[] = {
  "glfxbin effects=\"" TALL " ! redact roi=face detect=false roi-margin=0\"",
  "glfxbin effects=\"" TALL " fill=crop centre-x=0.3 ! redact roi=face detect=false roi-margin=0\"",
  "glfxbin effects=\"fit width=400 height=300 fill=colour ! redact roi=face detect=false "
  "roi-margin=0\"",
  "glfxbin effects=\"" TALL
  "\" ! queue ! glfxbin effects=\"redact roi=face detect=false roi-margin=0\"",
  "glfxbin effects=\"redact roi=face detect=false roi-margin=0 ! " TALL "\"",
};

/* The faces differ at every pixel, but near the rim not in their mean, which a blur carries out. */
GST_START_TEST (a_face_is_hidden_wherever_it_shows)
{
  const Box face = { 76, 8, 32, 32 };
  g_autoptr (Rig) rig = rig_new_launch ("%s", hidings[__i__]);
  g_autoptr (Picture) room = scene_ramps (192, 128);
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);

  for (gint flipped = FALSE; flipped <= TRUE; flipped++) {
    FOR_EACH_PIXEL (room, x, y) {
      if (box_holds (face, x, y))
        *picture_at (room, x, y) =
            pixel_grey (((hypot (x - 91.5, y - 23.5) < 6 ? 0 : x + y) + flipped) % 2);
    }
    g_ptr_array_add (results, rig_render_faces (rig, room, &face, 1));
  }
  assert_within (results->pdata[0], results->pdata[1], 2, "%s", hidings[__i__]);

  const Picture *result = results->pdata[0];
  fail_unless (picture_at (result, result->width / 2, result->height * 3 / 5)[0][1] > 0.3);
}
GST_END_TEST

GST_START_TEST (boxes_on_the_frame_follow)
{
  const Box faces[] = { { 40, 16, 32, 48 }, { 170, 0, 20, 20 } };
  g_autoptr (Rig) rig = rig_new_bin ("fit width=32 height=64 fill=crop centre-x=0.25");
  g_autoptr (Picture) photo = scene_photo (192, 128);
  g_autoptr (GstSample) input = frame_encode (photo, "format=I420");

  frame_add_boxes (input, "face", faces, 2);

  g_autoptr (GstSample) output = rig_process (rig, input);
  GstBuffer *buffer = gst_sample_get_buffer (output);
  const GstVideoRegionOfInterestMeta *roi = gst_buffer_get_video_region_of_interest_meta (buffer);
  fail_unless_equals_int (
      gst_buffer_get_n_meta (buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
  fail_unless (roi->x == 12 && roi->y == 8 && roi->w == 16 && roi->h == 24);
}
GST_END_TEST

GST_START_TEST (the_pointer_follows)
{
  g_autoptr (Rig) rig =
      rig_new_bin ("shader modifier='gl_FragColor.rg = pointer;' ! " TALL
                   " fill=colour ! shader modifier='gl_FragColor.b = pointer.y;'");
  g_autoptr (Picture) input = scene_flat (192, 128, 0xff000000);

  picture_free (rig_render (rig, input));
  gst_harness_push_upstream_event (rig->harness, gst_navigation_event_new_mouse_move (12, 56, 0));

  g_autoptr (Picture) actual = rig_render (rig, input);
  const Pixel middle = *picture_at (actual, 24, 48);
  fail_unless (fabs (middle[0] - 0.25) < 0.01 && fabs (middle[1] - 0.75) < 0.01 &&
      fabs (middle[2] - 56 / 96.) < 0.01);
}
GST_END_TEST

/* From and to any size, a flat picture stays flat and nothing is left of the frame before. */
GST_START_TEST (any_size_goes_to_any_other)
{
  static const gint lengths[] = { 1, 2, 3, 17, 64, 301, 2048 };
  g_autoptr (Rig) rig = rig_new_bin ("fit name=f");
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (gint round = 0; round < (is_thorough () ? 300 : 30); round++) {
    gint size[4];

    for (gint i = 0; i < 4; i++)
      size[i] =
          lengths[g_rand_int_range (random, 0, G_N_ELEMENTS (lengths) - (i % 2 == round % 2))];
    rig_set (rig, "f::width=%d f::height=%d f::fill=%d f::centre-y=%d", size[2], size[3], round % 3,
        round % 2);

    const gint grey = 100 + round % 100;
    g_autoptr (Picture) input = scene_flat (size[0], size[1], 0xff000000 + 0x010101 * grey);
    g_autoptr (Picture) actual = rig_render_as (rig, input, "format=RGBx");

    assert_size (actual, size[2], size[3]);
    FOR_EACH_PIXEL (actual, x, y) {
      const gdouble share = picture_at (actual, x, y)[0][0] * 255 / grey,
                    bar = round % 3 == 0 ? 0.8 : round % 3 - 1;

      fail_unless (fabs (share - 1) < 0.01 || fabs (share - bar) < 0.01, "%g, from %dx%d to %dx%d",
          share, size[0], size[1], size[2], size[3]);
    }
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, scaling_is_lanczos, sides);
  tcase_add_test (tests, bars_show_a_colour_or_a_dim_blurred_copy);
  add_table_test (tests, a_crop_keeps_its_centre_as_far_as_it_can, crops);
  add_table_test (tests, a_zoom_enlarges_about_the_centre, zooms);
  tcase_add_test (tests, the_crop_holds_those_who_fit_and_else_stays_with_one);
  tcase_add_loop_test (tests, a_head_stays_in_the_crop_however_it_moves, 0, 3);
  add_table_test (tests, a_flat_picture_has_no_edge_in_any_format, formats);
  add_table_test (tests, the_size_is_negotiated, negotiations);
  tcase_add_loop_test (tests, the_size_may_change_while_playing, 0, 2);
  tcase_add_test (tests, a_size_that_downstream_refuses_keeps_the_old_effects);
  add_table_test (tests, what_cannot_work_is_refused, faults);
  tcase_add_test (tests, later_effects_have_the_new_frame);
  add_table_test (tests, a_face_is_hidden_wherever_it_shows, hidings);
  tcase_add_test (tests, boxes_on_the_frame_follow);
  tcase_add_test (tests, the_pointer_follows);
  tcase_add_test (tests, any_size_goes_to_any_other);
}
