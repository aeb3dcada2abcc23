/* glfxredact: each box is hidden at a strength that follows its own size. */
#include "suite.h"

enum {
  WIDTH = 160,
  HEIGHT = 128
};

#define REDACT "glfxredact roi=face detect=false roi-margin=0 roi-hold=0"

/* Shows the frame's blocks of the size `cell` inside a box. */
static void
paint_mosaic (Picture *picture, const Picture *input, Box box, gint cell)
{
  g_autofree gchar *effect = g_strdup_printf ("glfxpixelate size=%d", cell);
  g_autoptr (Picture) blocks = reference_of (effect, input);

  FOR_EACH_PIXEL (picture, x, y)
    if (box_holds (box, x, y))
      *picture_at (picture, x, y) = *picture_at (blocks, x, y);
}

/* The finest box of each row comes first. */
static const struct {
  const gchar *name, *settings;
  Box faces[2];
  gint cells[2];
} mosaics[] = {
  { "near and far", "cells=4", { { 8, 4, 16, 24 }, { 64, 48, 80, 64 } }, { 4, 16 } },
  { "no power of two", "cells=4", { { 6, 6, 24, 48 }, { 60, 48, 48, 48 } }, { 6, 12 } },
  { "overlapping", "cells=4", { { 56, 40, 16, 16 }, { 64, 48, 64, 64 } }, { 4, 16 } },
  { "one inside another", "cells=4", { { 80, 64, 8, 8 }, { 64, 48, 64, 64 } }, { 2, 16 } },
  { "off the edge", "cells=4", { { 0, 120, 32, 32 }, { 128, 0, 128, 128 } }, { 8, 32 } },
  { "two cells", "cells=2", { { 8, 8, 16, 24 }, { 64, 32, 64, 64 } }, { 8, 32 } },
  { "three to eight by default", "", { { 0, 6, 120, 18 }, { 60, 30, 80, 80 } }, { 6, 10 } },
  { "neighbours of about one size", "", { { 0, 0, 70, 60 }, { 70, 40, 80, 80 } }, { 10, 10 } },
};

GST_START_TEST (cells_follow_the_size_of_each_box)
{
  const Box *faces = mosaics[__i__].faces;
  g_autoptr (Rig) rig = rig_new (REDACT " style=mosaic %s", mosaics[__i__].settings);
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) expected = picture_copy (input);
  g_autoptr (Picture) in_order = rig_render_faces (rig, input, faces, 2);
  g_autoptr (Picture) reversed = rig_render_faces (rig, input, (Box[]){ faces[1], faces[0] }, 2);

  for (gint i = 0; i < 2; i++)
    paint_mosaic (expected, input, faces[i], mosaics[__i__].cells[i]);
  assert_within (in_order, expected, 3, "%s", mosaics[__i__].name);
  assert_within (reversed, in_order, 0, "%s, in the other order", mosaics[__i__].name);
}
GST_END_TEST

/* Blocks that moved with the box would show the face anew in every frame. */
GST_START_TEST (the_grid_is_anchored_to_the_frame)
{
  const Box face = { 21, 11, 45, 50 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=mosaic cells=2.8");
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &face, 1);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_PIXEL (expected, x, y)
    if (box_holds (face, x, y))
      *picture_at (expected, x, y) = *picture_at (actual, MAX (x & ~15, 21), MAX (y & ~15, 11));
  assert_within (actual, expected, 0, "blocks of 16");
}
GST_END_TEST

GST_START_TEST (blocks_keep_their_size_while_a_box_wavers)
{
  const Box middle = { 48, 32, 56, 56 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=mosaic");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);

  for (gint i = 0; i < 6; i++) {
    const Box face = { 40, 24, 71 + i % 2 * 4, 71 + i % 2 * 4 };
    g_autoptr (Picture) actual = rig_render_faces (rig, input, &face, 1);
    g_autoptr (Picture) expected = picture_copy (actual);

    paint_mosaic (expected, input, middle, 8);
    assert_within (actual, expected, 3, "frame %d", i);
  }
}
GST_END_TEST

static Picture *
blur_whole (const Picture *input, gdouble radius)
{
  g_autofree gchar *effect = g_strdup_printf ("glfxblur radius=%.0f", radius);

  return reference_of (effect, input);
}

/* The sides lie on, just under and between the powers of two at which the blurs change over. */
static const gdouble oval_sides[] = { 16, 24, 31, 32, 33, 46, 63, 64 };

GST_START_TEST (an_oval_follows_its_formula)
{
  const gdouble side = oval_sides[__i__], radius = side / 2, fine = exp2 (floor (log2 (radius)));
  const Box face = { 48, 30, side, side };
  g_autoptr (Rig) rig = rig_new (REDACT " style=oval");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &face, 1);
  g_autoptr (Picture) expected = blur_whole (input, fine), coarse = blur_whole (input, 2 * fine);

  FOR_EACH_PIXEL (expected, x, y) {
    const gdouble gap = hypot (x + 0.5 - face.x - radius, y + 0.5 - face.y - radius) - radius;
    const gfloat t = CLAMP (gap / (0.16 * side), 0, 1);
    Pixel *pixel = picture_at (expected, x, y);

    *pixel += (*picture_at (coarse, x, y) - *pixel) * (gfloat) log2 (radius / fine);
    *pixel += (*picture_at (input, x, y) - *pixel) * t * t * (3 - 2 * t);
  }
  assert_within (actual, expected, 3, "a side of %g", side);
}
GST_END_TEST

GST_START_TEST (an_oval_does_not_jump_as_its_box_grows)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact style=oval box=0,0,8,8 name=r");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT), last = NULL;

  for (gint hundredths = 6300; hundredths <= 6500; hundredths += 10) {
    rig_set (rig, "r::box=48,30,%d.%02d,80", hundredths / 100, hundredths % 100);

    Picture *actual = rig_render (rig, input);
    fail_if (rig->passed_through);
    if (last)
      assert_within (actual, last, 3, "a width of %d hundredths", hundredths);
    g_clear_pointer (&last, picture_free);
    last = actual;
  }
}
GST_END_TEST

/* A detector's box ends at the frame's edge, though the head goes on beyond it. */
GST_START_TEST (an_oval_holds_a_head_that_is_half_off_the_frame)
{
  const Box half = { WIDTH - 32, 32, 32, 64 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=oval");
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 4);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &half, 1);
  g_autoptr (Picture) blurred = blur_whole (input, 16), expected = picture_copy (actual);

  FOR_EACH_PIXEL (expected, x, y) {
    if (hypot (x + 0.5 - WIDTH, y + 0.5 - 64) < 30)
      *picture_at (expected, x, y) = *picture_at (blurred, x, y);
  }
  assert_within (actual, expected, 3, "the visible half");
}
GST_END_TEST

static const gchar *const page_formats[] = { "format=RGBA", "format=I420" };

/* Strokes stand on all sides of the boxes too, and must not grey them. */
GST_START_TEST (erase_leaves_the_paper)
{
  const Box boxes[] = { { 21, 26, 70, 14 }, { 80, 72, 80, 38 } };
  g_autoptr (Rig) rig = rig_new_bin ("redact style=erase roi=face detect=false roi-margin=0");
  g_autoptr (Picture) page = scene_flat (WIDTH, HEIGHT, 0xffd8d8d8), expected = picture_copy (page);

  FOR_EACH_PIXEL (page, x, y) {
    if (y % 16 < 9 && x % 40 < 32 && (x + y / 3) % 4 == 0)
      *picture_at (page, x, y) = pixel_grey (0);
    if (!box_holds (boxes[0], x, y) && !box_holds (boxes[1], x, y))
      *picture_at (expected, x, y) = *picture_at (page, x, y);
  }

  g_autoptr (GstSample) input = frame_encode (page, page_formats[__i__]);
  frame_add_boxes (input, "face", boxes, 2);

  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_decode (output);
  assert_within (actual, expected, 3, "%s", page_formats[__i__]);
}
GST_END_TEST

GST_START_TEST (erase_goes_on_with_a_gradient_and_with_transparency)
{
  const Box box = { 50, 50, 60, 16 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=erase");
  g_autoptr (Picture) expected = scene_ramps (WIDTH, HEIGHT);

  FOR_EACH_PIXEL (expected, x, y)
    (*picture_at (expected, x, y))[ALPHA] = 0.8F;

  g_autoptr (Picture) noise = scene_noise (WIDTH, HEIGHT, 5);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &box, 1);
  g_autoptr (Picture) input = coverage_mix (expected, noise, coverage);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &box, 1);
  assert_within (actual, expected, 16, "ramps");
}
GST_END_TEST

GST_START_TEST (a_sliver_joins_the_block_beside_it)
{
  const Box face = { 30, 13, 53, 54 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=mosaic cells=3.3");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &face, 1);
  g_autoptr (Picture) blocks = reference_of ("glfxpixelate size=16", input);

  FOR_EACH_PIXEL (input, x, y)
    if (box_holds (face, x, y))
      *picture_at (input, x, y) = *picture_at (blocks, CLAMP (x, 32, 79), CLAMP (y, 16, 63));
  assert_within (actual, input, 1, "three blocks by three");
}
GST_END_TEST

GST_START_TEST (the_region_and_the_whole_frame_are_boxes_too)
{
  g_autoptr (Rig) rig = rig_new ("glfxredact style=mosaic cells=4");
  g_autoptr (Picture) input = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) expected = reference_of ("glfxpixelate size=32", input);
  g_autoptr (Picture) whole = rig_render (rig, input);

  assert_within (whole, expected, 3, "the whole frame");
  rig_set (rig, "region-y=0.75 region-height=0.25");

  g_autoptr (Picture) strip = rig_render (rig, input);
  g_autoptr (Picture) partial = picture_copy (input);

  paint_mosaic (partial, input, (Box){ 0, 96, WIDTH, 32 }, 8);
  assert_within (strip, partial, 3, "a strip");
}
GST_END_TEST

/* The same face at two distances: chequers of sixteen squares a side. */
GST_START_TEST (a_blur_hides_near_and_far_alike)
{
  const Box faces[] = { { 8, 8, 32, 32 }, { 56, 16, 96, 96 } };
  g_autoptr (Rig) rig = rig_new (REDACT " style=blur");
  g_autoptr (Picture) input = scene_flat (WIDTH, HEIGHT, 0xff808080);
  g_autoptr (Picture) grey = picture_copy (input);

  FOR_EACH_PIXEL (input, x, y) {
    for (const Box *face = faces; face < faces + 2; face++) {
      gint square = face->width / 16, column = x - face->x, row = y - face->y;

      if (box_holds (*face, x, y))
        *picture_at (input, x, y) = pixel_grey ((column / square + row / square) % 2);
    }
  }

  g_autoptr (Picture) actual = rig_render_faces (rig, input, faces, 2);
  assert_within (actual, grey, 16, "chequers");
}
GST_END_TEST

GST_START_TEST (a_blur_keeps_the_broad_colours_and_the_surroundings)
{
  const Box face = { 48, 32, 64, 64 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=blur");
  g_autoptr (Picture) input = scene_ramps (WIDTH, HEIGHT);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &face, 1);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &face, 1);
  g_autoptr (Picture) outside =
      coverage_mix (input, actual, picture_apply (coverage, pixel_invert));

  fail_if (rig->passed_through);
  assert_within (actual, input, 20, "inside");
  assert_within (outside, input, 0, "outside");
}
GST_END_TEST

GST_START_TEST (fill_paints_its_colour)
{
  const Box face = { 21, 11, 45, 50 };
  g_autoptr (Rig) rig = rig_new (REDACT " style=fill fill-colour=0xff2060c0");
  g_autoptr (Picture) input = scene_translucent_noise (WIDTH, HEIGHT, 2);
  g_autoptr (Picture) colour = scene_flat (WIDTH, HEIGHT, 0xff2060c0);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &face, 1);
  g_autoptr (Picture) expected = coverage_mix (input, colour, coverage);
  g_autoptr (Picture) actual = rig_render_faces (rig, input, &face, 1);

  assert_within (actual, expected, 0, "a blue box");
}
GST_END_TEST

static const struct {
  const gchar *effects, *fields;
} fills[] = {
  { REDACT " style=fill region-feather=6", "format=I420" },
  { REDACT " style=fill fill-colour=0x80ff0000", "format=RGBA" },
  { REDACT " style=fill ! blur radius=20", "format=I420" },
  { REDACT " style=erase region-feather=6", "format=I420" },
  { REDACT " style=erase", "format=RGBA" },
  { REDACT " style=erase ! blur radius=20", "format=I420" },
};

GST_START_TEST (fill_does_not_depend_on_what_it_covers)
{
  const Box face = { 22, 12, 44, 50 };
  g_autoptr (Rig) rig = rig_new_bin ("%s", fills[__i__].effects);
  g_autoptr (Picture) room = scene_photo (WIDTH, HEIGHT);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &face, 1);
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);

  for (guint32 seed = 0; seed < 2; seed++) {
    g_autoptr (Picture) secret = scene_translucent_noise (WIDTH, HEIGHT, seed);
    g_autoptr (Picture) picture = coverage_mix (room, secret, coverage);
    g_autoptr (GstSample) input = frame_encode (picture, fills[__i__].fields);

    frame_add_boxes (input, "face", &face, 1);

    g_autoptr (GstSample) output = rig_process (rig, input);
    g_ptr_array_add (results, frame_codes (output));
  }
  assert_within (results->pdata[0], results->pdata[1], 0, "%s", fills[__i__].effects);
}
GST_END_TEST

static const gchar *const strong_styles[] = { "mosaic", "blur", "oval" };

/* In doubt the whole frame is covered, and that must still hide something. */
GST_START_TEST (too_many_boxes_hide_the_whole_frame)
{
  g_autoptr (Rig) rig = rig_new (REDACT " style=%s", strong_styles[__i__]);
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 3);
  g_autoptr (Picture) grey = scene_flat (WIDTH, HEIGHT, 0xff808080);
  g_autofree Box *faces = g_new (Box, 5000);

  for (gint i = 0; i < 5000; i++)
    faces[i] = (Box){ i % 50, i % 49, 4, 4 };

  g_autoptr (Picture) actual = rig_render_faces (rig, input, faces, 5000);
  assert_within (actual, grey, 24, "5,000 boxes");
}
GST_END_TEST

static const struct {
  const gchar *effects;
  gboolean leaks;
} placings[] = {
  { "[ redact | blur ]", TRUE },
  { "[ | redact ]", TRUE },
  { "[ blur | pixelate ! [ redact ] ]", TRUE },
  { "water ! redact", TRUE },
  { "radialblur ! key ! redact", TRUE },
  { "[ motionblur ] ! redact", TRUE },
  { "[ | motionblur ] ! [ redact ]", TRUE },
  { "redact ! radialblur", FALSE },
  { "redact ! [ pixelate | ]", FALSE },
  { "key ! [ redact ]", FALSE },
  { "redact roi=face detect=false ! redact roi=plate", FALSE },
};

GST_START_TEST (a_place_that_would_leak_is_refused)
{
  g_autofree gchar *error = effects_error ("%s", placings[__i__].effects);

  if (placings[__i__].leaks)
    assert_mentions (error, "redact");
  else
    fail_if (error, "%s: %s", placings[__i__].effects, error);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, cells_follow_the_size_of_each_box, mosaics);
  tcase_add_test (tests, the_grid_is_anchored_to_the_frame);
  tcase_add_test (tests, blocks_keep_their_size_while_a_box_wavers);
  add_table_test (tests, an_oval_follows_its_formula, oval_sides);
  tcase_add_test (tests, an_oval_does_not_jump_as_its_box_grows);
  tcase_add_test (tests, an_oval_holds_a_head_that_is_half_off_the_frame);
  add_table_test (tests, erase_leaves_the_paper, page_formats);
  tcase_add_test (tests, erase_goes_on_with_a_gradient_and_with_transparency);
  tcase_add_test (tests, a_sliver_joins_the_block_beside_it);
  tcase_add_test (tests, the_region_and_the_whole_frame_are_boxes_too);
  tcase_add_test (tests, a_blur_hides_near_and_far_alike);
  tcase_add_test (tests, a_blur_keeps_the_broad_colours_and_the_surroundings);
  tcase_add_test (tests, fill_paints_its_colour);
  add_table_test (tests, fill_does_not_depend_on_what_it_covers, fills);
  add_table_test (tests, too_many_boxes_hide_the_whole_frame, strong_styles);
  add_table_test (tests, a_place_that_would_leak_is_refused, placings);
}
