/* Boxes that come with the frame as regions of interest. */
#include "suite.h"

enum {
  WIDTH = 128,
  HEIGHT = 96,
  MOST_BOXES = 4096
};

#define FACES " roi=face detect=false roi-margin=0"

static const Box face = { 20, 10, 40, 30 }, plate = { 70, 60, 30, 10 };
static const Box everything = { 0, 0, WIDTH, HEIGHT };

static void
assert_covers (const Picture *actual, const Box *boxes, gsize n_boxes, const gchar *name)
{
  g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, boxes, n_boxes);

  assert_within (actual, expected, 0, "%s", name);
}

/* Pushes a frame with one face or none, and expects one box or none. */
static void
check_frame (Rig *rig, const Box *attached, const Box *covered, const gchar *name)
{
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, attached, attached != NULL);

  assert_covers (actual, covered, covered != NULL, name);
}

/* Some lie partly or wholly off screen. They shrink as they multiply, to leave gaps. */
static Box *
scatter_boxes (gsize count)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (count);
  Box *boxes = g_new (Box, count);
  gint largest = count > 100 ? 3 : 16;

  for (gsize i = 0; i < count; i++) {
    boxes[i].x = g_rand_int_range (rand, 0, count > 1 ? WIDTH + 16 : WIDTH);
    boxes[i].y = g_rand_int_range (rand, 0, count > 1 ? HEIGHT + 16 : HEIGHT);
    boxes[i].width = g_rand_int_range (rand, 1, largest);
    boxes[i].height = g_rand_int_range (rand, 1, largest);
  }
  return boxes;
}

GST_START_TEST (every_box_is_covered)
{
  static const gsize counts[] = { 0, 1, 2, 9, 100, MOST_BOXES, 0, 1 };
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES " roi-hold=0");

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++) {
    g_autofree Box *boxes = scatter_boxes (counts[i]);
    g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, boxes, counts[i]);
    g_autofree gchar *name = g_strdup_printf ("%" G_GSIZE_FORMAT " boxes", counts[i]);

    assert_covers (actual, boxes, counts[i], name);
  }
}
GST_END_TEST

GST_START_TEST (too_many_boxes_cover_everything)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES " region-invert=%d", __i__);
  g_autofree Box *boxes = scatter_boxes (5000);
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, boxes, 5000);

  assert_covers (actual, &everything, 1, "5,000 boxes");
  check_frame (rig, NULL, &everything, "while they are held");
}
GST_END_TEST

GST_START_TEST (no_box_inverted_is_everything)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES " region-invert=true");

  check_frame (rig, NULL, &everything, "no face");
}
GST_END_TEST

static const struct {
  const gchar *roi;
  gboolean face, plate;
} selections[] = {
  { "face", TRUE, FALSE },
  { "plate", FALSE, TRUE },
  { "face,plate", TRUE, TRUE },
  { "dog, plate", FALSE, TRUE },
  { "*", TRUE, TRUE },
  { "fac,plates", FALSE, FALSE },
};

GST_START_TEST (types_pick_the_boxes)
{
  g_autoptr (Rig) rig =
      rig_new (BLACKOUT " detect=false roi-margin=0 roi=\"%s\"", selections[__i__].roi);
  g_autoptr (Picture) white = scene_flat (WIDTH, HEIGHT, 0xffffffff);
  g_autoptr (GstSample) input = frame_encode (white, "format=RGBA");
  const Box none = { 0 };
  const Box picked[] = { selections[__i__].face ? face : none,
    selections[__i__].plate ? plate : none };

  frame_add_boxes (input, "face", &face, 1);
  frame_add_boxes (input, "plate", &plate, 1);

  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = picture_apply (frame_decode (output), pixel_invert);
  assert_covers (actual, picked, 2, selections[__i__].roi);
}
GST_END_TEST

GST_START_TEST (the_margin_grows_every_side)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT " roi=face detect=false roi-hold=0");
  Box usual = box_grow (face, 4, 3), wide = box_grow (face, 40, 30);

  check_frame (rig, &face, &usual, "the default margin");
  rig_set (rig, "roi-margin=1");
  check_frame (rig, &face, &wide, "a margin past the frame's edge");
}
GST_END_TEST

GST_START_TEST (the_region_joins_in_once_set)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES);
  const Box both[] = { face, { 96, 0, WIDTH, HEIGHT } };

  check_frame (rig, &face, &face, "before");
  rig_set (rig, "region-x=0.75");

  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, &face, 1);
  assert_covers (actual, both, 2, "after");
  rig_set (rig, "region-x=0");
  check_frame (rig, &face, &face, "back at its default");
}
GST_END_TEST

/* At half strength, a pixel that is treated twice shows. */
GST_START_TEST (overlapping_boxes_leave_no_seam)
{
  const Box faces[] = { face, { 40, 25, 50, 40 }, { 90, 25, 20, 40 } };
  g_autoptr (Rig) rig = rig_new ("glfxblur radius=10 mix=0.5" FACES);
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, faces, 3);
  g_autoptr (Picture) expected = reference_covered_gaussian (input, 5, coverage);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, faces, 3);

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) = (*picture_at (expected, x, y) + *picture_at (input, x, y)) / 2;
  assert_within (actual, expected, 3, "three boxes");
}
GST_END_TEST

GST_START_TEST (the_soft_edge_of_one_box_does_not_thin_another)
{
  const Box faces[] = { face, { 55, 20, 30, 30 } };
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES " region-feather=10");
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, faces, 2);
  g_autoptr (Picture) inside = coverage_of_boxes (WIDTH, HEIGHT, faces, 2);
  g_autoptr (Picture) expected = coverage_mix (actual, inside, inside);

  assert_within (actual, expected, 0, "inside two soft boxes");
}
GST_END_TEST

/* Each takes one colour away, so that white turns black only where all have acted. */
#define NO_RED "glfxpixelate size=0 tint=0xff00ffff" FACES
#define ONLY_RED "glfxpixelate size=0 tint=0xffff0000" FACES

GST_START_TEST (two_effects_in_a_row_see_the_boxes)
{
  g_autoptr (Rig) chain = rig_new_bin (NO_RED " ! " ONLY_RED);
  g_autoptr (Rig) bins = rig_new_launch (
      "glfxbin effects=\"" NO_RED "\" ! video/x-raw ! glfxbin effects=\"" ONLY_RED "\"");

  check_frame (chain, &face, &face, "in one bin");
  check_frame (bins, &face, &face, "in two bins");
}
GST_END_TEST

/* The glupload of 1.22 drops them, and an effect that finds no box hides nothing. */
GST_START_TEST (boxes_survive_the_stock_upload)
{
  g_autoptr (Rig) rig = rig_new_launch ("glupload ! " NO_RED " ! " ONLY_RED " ! gldownload");

  check_frame (rig, &face, &face, "two elements");
}
GST_END_TEST

GST_START_TEST (a_box_is_held_over_missed_frames)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES);

  check_frame (rig, NULL, NULL, "before any face");
  rig->time = GST_SECOND;
  check_frame (rig, &face, &face, "the first face");
  for (gint missed = 1; missed <= 5; missed++) {
    rig->time = GST_SECOND + missed * GST_SECOND / 30;
    check_frame (rig, NULL, &face, "a missed face");
  }
  rig->time = GST_SECOND + 8 * GST_SECOND / 30;
  check_frame (rig, NULL, NULL, "after the hold");
}
GST_END_TEST

GST_START_TEST (a_held_box_stays_beside_new_ones)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT FACES);

  check_frame (rig, &face, &face, "the first face");

  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, &plate, 1);
  assert_covers (actual, (Box[]){ face, plate }, 2, "the second face");
}
GST_END_TEST

GST_START_TEST (a_flush_clears_held_boxes)
{
  g_autoptr (Rig) rig =
      __i__ ? rig_new_bin ("[ " BLACKOUT FACES " roi-hold=5 ]") : rig_new (BLACKOUT FACES);

  check_frame (rig, &face, &face, "before");
  rig_seek (rig, RIG_FRAME_DURATION);
  check_frame (rig, NULL, NULL, "after a flush");
}
GST_END_TEST

GST_START_TEST (new_effects_inherit_held_boxes)
{
  g_autoptr (Rig) rig = rig_new_bin (BLACKOUT FACES);

  check_frame (rig, &face, &face, "before");
  g_object_set (rig->subject, "effects", "blur radius=0 ! redact style=fill" FACES, NULL);
  check_frame (rig, NULL, &face, "after replacing the effects");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, every_box_is_covered);
  tcase_add_loop_test (tests, too_many_boxes_cover_everything, 0, 2);
  tcase_add_test (tests, no_box_inverted_is_everything);
  add_table_test (tests, types_pick_the_boxes, selections);
  tcase_add_test (tests, the_margin_grows_every_side);
  tcase_add_test (tests, the_region_joins_in_once_set);
  tcase_add_test (tests, overlapping_boxes_leave_no_seam);
  tcase_add_test (tests, the_soft_edge_of_one_box_does_not_thin_another);
  tcase_add_test (tests, two_effects_in_a_row_see_the_boxes);
  tcase_add_test (tests, boxes_survive_the_stock_upload);
  tcase_add_test (tests, a_box_is_held_over_missed_frames);
  tcase_add_test (tests, a_held_box_stays_beside_new_ones);
  tcase_add_loop_test (tests, a_flush_clears_held_boxes, 0, 2);
  tcase_add_test (tests, new_effects_inherit_held_boxes);
}
