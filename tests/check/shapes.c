/* box, polygon, the edges of masks and reference-size. */

#include "effects.h"
#include "suite.h"

enum {
  WIDTH = 64,
  HEIGHT = 48,
  MAX_POINTS = 1024
};

typedef struct {
  gdouble x[MAX_POINTS], y[MAX_POINTS];
  gint count;
} Polygon;

static gdouble
distance_to_outline (const Polygon *polygon, gdouble x, gdouble y, gdouble aspect)
{
  gdouble least = INFINITY;

  for (gint i = 0, j = polygon->count - 1; i < polygon->count; j = i++) {
    const gdouble ex = (polygon->x[j] - polygon->x[i]) * aspect, ey = polygon->y[j] - polygon->y[i];
    const gdouble px = (x - polygon->x[i]) * aspect, py = y - polygon->y[i];
    const gdouble t = CLAMP ((px * ex + py * ey) / MAX (ex * ex + ey * ey, 1e-12), 0, 1);

    least = MIN (least, hypot (px - t * ex, py - t * ey));
  }
  return least;
}

/* By the angle that the outline turns through. */
static gboolean
polygon_holds (const Polygon *polygon, gdouble x, gdouble y)
{
  gdouble turn = 0;

  for (gint i = 0, j = polygon->count - 1; i < polygon->count; j = i++) {
    const gdouble ax = polygon->x[j] - x, ay = polygon->y[j] - y, bx = polygon->x[i] - x,
                  by = polygon->y[i] - y;

    turn += atan2 (ax * by - ay * bx, ax * bx + ay * by);
  }
  return fabs (turn) > G_PI || distance_to_outline (polygon, x, y, 1) < 1e-7;
}

/* Appends a random whole number of pixels or per cent, and returns the pixels. */
static gdouble
draw_length (GRand *rand, GString *text, gint side, gint least)
{
  const gboolean is_percentage = g_rand_int_range (rand, 0, 3) == 0;
  const gint number = g_rand_int_range (rand, least, is_percentage ? 110 : side + 8);

  g_string_append_printf (text, "%d%s,", number, is_percentage ? "%" : "");
  return is_percentage ? number * side / 100. : number;
}

static void
end_shape (GString *text)
{
  text->str[text->len - 1] = ';';
}

/* Luma has a sample for each pixel in any format. */
static void
assert_blackens (
    Rig *rig, const gchar *fields, const Picture *expected, gdouble codes, const gchar *what)
{
  g_autoptr (Picture) white = scene_flat (expected->width, expected->height, 0xffffffff);
  g_autoptr (Picture) wanted = picture_apply (picture_copy (expected), pixel_invert);
  g_autoptr (Picture) actual = rig_render_as (rig, white, fields);

  assert_within (actual, wanted, codes, "%.200s in %s", what, fields);
}

static const gchar *const layouts[] = { "format=RGBA", "format=I420",
  "format=RGBA,pixel-aspect-ratio=4/3", "format=I420,pixel-aspect-ratio=1/2" };

GST_START_TEST (seeded_shapes_cover_the_pixels_whose_centres_they_hold)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (Rig) rig = rig_new_bin ("pixelate name=p size=0 tint=#000000");

  for (gint round = 0; round < 12; round++) {
    g_autoptr (GString) box_text = g_string_new (NULL), polygon_text = g_string_new (NULL);
    g_autofree Polygon *polygons = g_new0 (Polygon, 2);
    Box boxes[2];

    for (gint i = 0; i < round % 3; i++, end_shape (box_text)) {
      boxes[i].x = draw_length (rand, box_text, WIDTH, -8);
      boxes[i].y = draw_length (rand, box_text, HEIGHT, -8);
      boxes[i].width = draw_length (rand, box_text, WIDTH, 1);
      boxes[i].height = draw_length (rand, box_text, HEIGHT, 1);
    }
    for (gint i = 0; i < (round + 1) % 3; i++, end_shape (polygon_text)) {
      polygons[i].count = round == 9 ? MAX_POINTS : g_rand_int_range (rand, 3, 9);
      for (gint p = 0; p < polygons[i].count; p++) {
        polygons[i].x[p] = draw_length (rand, polygon_text, WIDTH, -8);
        polygons[i].y[p] = draw_length (rand, polygon_text, HEIGHT, -8);
      }
    }

    g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, boxes, round % 3);
    FOR_EACH_PIXEL (expected, x, y) {
      if (polygon_holds (&polygons[0], x + 0.5, y + 0.5) ||
          polygon_holds (&polygons[1], x + 0.5, y + 0.5))
        *picture_at (expected, x, y) = pixel_grey (1);
    }
    gst_child_proxy_set (GST_CHILD_PROXY (rig->subject), "p::box", box_text->str, "p::polygon",
        polygon_text->str, NULL);
    assert_blackens (rig, layouts[__i__], expected, 1, polygon_text->str);
  }
}
GST_END_TEST

GST_START_TEST (a_polygon_is_feathered_outside_and_inverts)
{
  static const Polygon arrow = { { 10, 50, 30, 44 }, { 10, 14, 24, 38 }, 4 };
  const gdouble aspect = __i__ ? 2 : 1;
  g_autoptr (Rig) rig = rig_new (
      BLACKOUT " polygon=10,10,50,14,30,24,44,38 region-feather=6 region-invert=%d", __i__);
  g_autoptr (Picture) expected = picture_new (WIDTH, HEIGHT);

  FOR_EACH_PIXEL (expected, x, y) {
    const gdouble t = polygon_holds (&arrow, x + 0.5, y + 0.5)
        ? 0
        : MIN (distance_to_outline (&arrow, x + 0.5, y + 0.5, aspect) / 6, 1);
    const gdouble outside = t * t * (3 - 2 * t);

    *picture_at (expected, x, y) = pixel_grey (__i__ ? outside : 1 - outside);
  }
  assert_blackens (
      rig, __i__ ? "format=RGBA,pixel-aspect-ratio=2/1" : "format=RGBA", expected, 1.5, "an arrow");
}
GST_END_TEST

GST_START_TEST (shapes_join_the_region_and_detections)
{
  static const Box boxes[] = { { 2, 2, 6, 6 }, { 48, 0, 16, 48 }, { 20, 4, 8, 8 },
    { 20, 30, 10, 10 } };
  g_autoptr (Rig) rig = rig_new (BLACKOUT " roi=face detect=false roi-margin=0 region-x=0.75 "
                                          "box=20,4,8,8 polygon=20,30,30,30,30,40,20,40");
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, boxes, 1);
  g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, boxes, 4);

  assert_within (actual, expected, 0, "four kinds");
}
GST_END_TEST

static const struct {
  const gchar *effects, *cause;
} refused[] = {
  { "redact box=1,1,4,4;4000,0,10,10", "Box 2 of glfxredact would hide nothing" },
  { "[ box=-20,0,20,10 redact ]", "off the frame" },
  { "redact polygon=-40,-40,30,-40,-40,30", "Polygon 1" },
  { "redact polygon=1,1,9,1,5,1", "no area" },
  { "blur box=1,2,3", "X,Y,WIDTH,HEIGHT" },
  { "blur box=1,2,-3,4", "above 0" },
  { "blur box=1,2,3,4px", "4px" },
  { "blur box=nan,2,3,4", "nan" },
  { "blur box=;", "X,Y" },
  { "blur box=1,2,3,4 box=5,6,7,8", "separated by ;" },
  { "blur polygon=1,2,3,4", "3 to 1024" },
  { "blur polygon=1,2,3,4,5,6,7", "3 to 1024" },
  { "blur start=0:75", "M:SS" },
  { "blur start=-1", "M:SS" },
  { "blur start=0:00:01:12", "M:SS" },
  { "blur end=0:02 start=0:04", "later than start" },
  { "blur raduis=3", "did you mean \"radius\"" },
  { "blur Box_File=3", "did you mean \"box-file\"" },
  { "pixellate", "did you mean \"pixelate\"" },
  { "blru", "did you mean \"blur\"" },
  { "crop", "\"crop\"; see" },
  { "blur text=a", "\"text\"; it has" },
  { "redact fill-color=#ff0000 fill-colour=#ff0000", "twice" },
};

GST_START_TEST (mistakes_are_named)
{
  g_autofree gchar *error = effects_error ("%s", refused[__i__].effects);

  assert_mentions (error, refused[__i__].cause);
}
GST_END_TEST

GST_START_TEST (american_spellings_work)
{
  g_autoptr (Rig) american = rig_new_bin (
      "redact box=0,0,9,9 fill-color=#ff0000 ! vignette center-x=0.1 animate=center-y:0=0.9");
  g_autoptr (Rig) british =
      rig_new_bin ("redact box=0,0,9,9 fill-colour=#ff0000 ! vignette centre-x=0.1 centre-y=0.9");
  g_autoptr (Picture) input = scene_flat (WIDTH, HEIGHT, 0xffffffff);
  g_autoptr (Picture) actual = rig_render (american, input), expected = rig_render (british, input);

  fail_unless ((*picture_at (actual, 4, 4))[0] > 0.4 && (*picture_at (actual, 4, 4))[1] == 0);
  assert_within (actual, expected, 0, "color and center");
}
GST_END_TEST

/* Frames last 40 ms. */
static const struct {
  const gchar *times;
  gint first, last;
} spans[] = {
  { "start=0.08 end=0.16", 2, 3 },
  { "start=0:00.079 end=0:00:00.161", 1, 4 },
  { "start=0.09 end=0.1", 2, 2 },
  { "start=0.2", 5, 7 },
  { "end=0.04", 0, 0 },
};

GST_START_TEST (a_frame_is_treated_if_any_of_it_lies_in_the_span)
{
  g_autoptr (Rig) rig = rig_new_bin ("[ %s redact ]", spans[__i__].times);

  for (gint frame = 0; frame < 8; frame++) {
    g_autoptr (Picture) expected = coverage_of_boxes (
        8, 8, &(Box){ 0, 0, 8, 8 }, frame >= spans[__i__].first && frame <= spans[__i__].last);

    assert_blackens (rig, "format=RGBA", expected, 0, spans[__i__].times);
  }
}
GST_END_TEST

enum {
  SIDE = 200,
  DISC = 50
};

static const gchar *
write_disc (gint shrink)
{
  g_autoptr (Picture) disc = picture_new (SIDE / shrink, SIDE / shrink);

  FOR_EACH_PIXEL (disc, x, y)
    *picture_at (disc, x, y) = pixel_grey (CLAMP (0.5 +
            (DISC - hypot ((x + 0.5) * shrink - SIDE / 2., (y + 0.5) * shrink - SIDE / 2.)) /
                shrink,
        0, 1));
  return temp_png ("disc.png", disc);
}

/* Where the coverage falls to @level, going out from the middle. */
static gdouble
find_contour (const Picture *coverage, gdouble angle, gdouble level)
{
  gdouble radius = 0;

  while (radius < SIDE / 2. &&
      picture_sample (
          coverage, SIDE / 2. + radius * cos (angle), SIDE / 2. + radius * sin (angle))[0] > level)
    radius += 0.05;
  return radius;
}

GST_START_TEST (a_mask_grows_by_pixels_in_every_direction)
{
  static const gdouble distances[] = { 5, -5, 1, 2.5, -12, 20, 40, -30 };
  const gchar *disc = write_disc (__i__ == 1 ? 4 : 1);
  g_autoptr (Rig) rig = rig_new ("%s mask=%s", __i__ == 2 ? "glfxredact" : BLACKOUT, disc);
  g_autoptr (Picture) plain = coverage_measure (rig, SIDE, SIDE, NULL, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (distances); i++) {
    g_object_set (rig->subject, "mask-grow", distances[i], NULL);

    g_autoptr (Picture) coverage = coverage_measure (rig, SIDE, SIDE, NULL, 0);
    /* A redaction's edge is a staircase, both before and after. */
    const gdouble allowed = (fabs (distances[i]) <= 5 ? 1 : 1.5) + (__i__ == 2) * 0.5;
    for (gint degrees = 0; degrees < 360; degrees += 7) {
      const gdouble angle = degrees * G_PI / 180;
      const gdouble moved = find_contour (coverage, angle, 0.5) - find_contour (plain, angle, 0.5);

      fail_unless (fabs (moved - distances[i]) <= allowed, "%g for %g at %d degrees", moved,
          distances[i], degrees);
    }
  }
}
GST_END_TEST

GST_START_TEST (a_feathered_mask_is_soft_but_a_redaction_keeps_its_inside)
{
  g_autoptr (Picture) half = scene_edge (WIDTH, HEIGHT, 32, 0xffffffff, 0xff000000);
  g_autoptr (Rig) rig = rig_new (
      "%s mask=%s mask-feather=8", __i__ ? "glfxredact" : BLACKOUT, temp_png ("half.png", half));
  g_autoptr (Picture) expected = reference_gaussian (half, 4, 4);

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) =
        pixel_grey (MIN ((*picture_at (expected, x, y))[0] * (1 + __i__), 1));
  assert_blackens (rig, "format=RGBA", expected, 3 + 3 * __i__, "a soft edge");
}
GST_END_TEST

static Picture *
shrink (const Picture *large, gint factor)
{
  Picture *small = picture_new (large->width / factor, large->height / factor);

  FOR_EACH_PIXEL (large, x, y)
    *picture_at (small, x / factor, y / factor) +=
        *picture_at (large, x, y) / (gfloat) (factor * factor);
  return small;
}

GST_START_TEST (one_setting_looks_the_same_at_any_size)
{
  const gint height = is_thorough () ? 720 : 180, width = height * 16 / 9;
  g_autoptr (Rig) rig = rig_new_bin ("[ reference-size=%d %s ]", height, effect_launch (__i__));
  g_autoptr (Picture) photo = scene_photo (width, height);
  g_autoptr (Picture) large = picture_new (3 * width, 3 * height);

  FOR_EACH_PIXEL (large, x, y)
    *picture_at (large, x, y) = pixel_round (picture_sample (photo, (x + 0.5) / 3, (y + 0.5) / 3));

  g_autoptr (Picture) small = shrink (large, 3);
  g_autoptr (Picture) expected = picture_apply (rig_render (rig, small), pixel_weight);

  rig_seek (rig, 0);

  g_autoptr (Picture) rendered = picture_apply (rig_render (rig, large), pixel_weight);
  g_autoptr (Picture) actual = shrink (rendered, 3);
  assert_psnr (actual, expected, 35, "%s", effect_launch (__i__));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, seeded_shapes_cover_the_pixels_whose_centres_they_hold, layouts);
  tcase_add_loop_test (tests, a_polygon_is_feathered_outside_and_inverts, 0, 2);
  tcase_add_test (tests, shapes_join_the_region_and_detections);
  add_table_test (tests, mistakes_are_named, refused);
  tcase_add_test (tests, american_spellings_work);
  add_table_test (tests, a_frame_is_treated_if_any_of_it_lies_in_the_span, spans);
  tcase_add_loop_test (tests, a_mask_grows_by_pixels_in_every_direction, 0, 3);
  tcase_add_loop_test (tests, a_feathered_mask_is_soft_but_a_redaction_keeps_its_inside, 0, 2);
  add_mixable_effects_test (tests, one_setting_looks_the_same_at_any_size);
}
