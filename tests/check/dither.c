/* Dithered sampled blurs. The noise itself is not specified, so these test what it must achieve. */
#include "suite.h"

enum {
  WIDTH = 128,
  HEIGHT = 512,
  EDGE = 60
};

/* On a picture of vertical lines, each of these samples along x at most `spacing` pixels apart. */
static const struct {
  const gchar *effect;
  gdouble spacing;
} blurs[] = {
  { "glfxblur radius=24 quality=2 directions=2", 12 },
  { "glfxmotionblur length=48 quality=4", 12 },
  { "glfxradialblur centre-x=0 strength=0.5 quality=4", WIDTH / 8.0 },
};

static gdouble
column_mean (const Picture *picture, gint x)
{
  gdouble sum = 0;

  for (gint y = 0; y < picture->height; y++)
    sum += (*picture_at (picture, x, y))[0];
  return sum / picture->height;
}

/* A ghost of the edge is a step between two columns. The edge itself is not a ghost. */
static gdouble
strongest_ghost (const Picture *picture)
{
  gdouble strongest = 0;

  for (gint x = 1; x < picture->width; x++)
    if (x != EDGE)
      strongest = fmax (strongest, fabs (column_mean (picture, x) - column_mean (picture, x - 1)));
  return strongest;
}

static Outcome
dithered_and_plain (gint row, const Picture *input)
{
  g_autoptr (Rig) rig = rig_new ("%s", blurs[row].effect);

  rig_set (rig, "dither=true");
  return outcome_of (rig, input, 1);
}

GST_START_TEST (dissolves_ghosts)
{
  g_autoptr (Picture) edge = scene_edge (WIDTH, HEIGHT, EDGE, 0xff000000, 0xffffffff);
  g_auto (Outcome) outcome = dithered_and_plain (__i__, edge);
  gdouble dithered = strongest_ghost (outcome.actual), plain = strongest_ghost (outcome.expected);

  fail_unless (dithered < plain / 2, "ghosts of %g, against %g without dither", dithered, plain);
  fail_unless (column_mean (outcome.actual, WIDTH - 1) - column_mean (outcome.actual, 0) > 0.9);
}
GST_END_TEST

/* On a ramp of one code a pixel, a difference in codes is a distance. */
GST_START_TEST (moves_samples_within_one_spacing)
{
  g_autoptr (Picture) ramp = picture_new (WIDTH, 16);

  FOR_EACH_PIXEL (ramp, x, y)
    *picture_at (ramp, x, y) = (Pixel){ x, 128, 255 - x, 255 } / 255;

  g_auto (Outcome) outcome = dithered_and_plain (__i__, ramp);
  assert_within (
      outcome.actual, outcome.expected, blurs[__i__].spacing + 1, "%s", blurs[__i__].effect);
}
GST_END_TEST

GST_START_TEST (repeats_after_a_seek)
{
  g_autoptr (Rig) rig = rig_new ("%s", blurs[__i__].effect);
  g_autoptr (Picture) input = scene_noise (64, 48, 1);

  rig_set (rig, "dither=true");

  g_auto (Outcome) first = outcome_of (rig, input, 1);
  fail_unless (picture_difference (first.actual, first.expected).worst > 10, "no dither");
  picture_free (rig_render (rig, input));
  rig_seek (rig, 0);

  g_autoptr (Picture) again = rig_render (rig, input);
  assert_within (again, first.actual, 0, "%s", blurs[__i__].effect);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, dissolves_ghosts, blurs);
  add_table_test (tests, moves_samples_within_one_spacing, blurs);
  add_table_test (tests, repeats_after_a_seek, blurs);
}
