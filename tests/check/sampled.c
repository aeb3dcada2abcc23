/* The sampled blurs and both pixelations, against their formulas. */
#include "suite.h"

/* The software renderer interpolates in 8 bits. */
#define CODES 3

static const struct {
  const gchar *effect;
  const gchar *settings[10];
} effects[] = {
  { "glfxblur",
      { "radius=5.5 quality=3 directions=5", "radius=100", "radius=0.75",
          "radius=7 quality=2 directions=0", "radius=9 quality=0 directions=1" } },
  { "glfxmotionblur",
      { "length=12.5 angle=0 quality=5", "angle=90", "angle=-147", "centred=false",
          "length=300 angle=20", "length=7 quality=1", "length=30 quality=37 centred=true" } },
  { "glfxradialblur",
      { "strength=0.3 quality=6", "centre-x=0.2 centre-y=0.9", "strength=1",
          "centre-x=-1 centre-y=2 strength=0.15", "centre-x=0.6 centre-y=0.3 quality=1",
          "strength=0.5 quality=37" } },
  { "glfxpixelate sample=average",
      { "size=16", "size=2", "size=3", "size=2.5", "size=1.25", "size=7.3125", "size=33",
          "size=1024" } },
  { "glfxpixelate sample=point",
      { "size=16", "size=2", "size=3", "size=2.5", "size=1.25", "size=7.3125", "size=1024" } },
};

/* Each row's settings add to those before it. */
static void
check_settings (gint row, const Picture *input, gdouble aspect)
{
  g_autoptr (Rig) rig = rig_new ("%s", effects[row].effect);

  for (const gchar *const *settings = effects[row].settings; *settings; settings++) {
    rig_set (rig, "%s", *settings);

    g_auto (Outcome) outcome = outcome_of (rig, input, aspect);
    assert_within (
        outcome.actual, outcome.expected, CODES, "%s, %s", effects[row].effect, *settings);
  }
}

GST_START_TEST (matches_the_formula)
{
  g_autoptr (Picture) input = scene_noise (67, 45, 1);

  check_settings (__i__, input, 1);
}
GST_END_TEST

static void
check_one_frame (Rig *rig, const Picture *input, gdouble aspect)
{
  g_auto (Outcome) outcome = outcome_of (rig, input, aspect);

  assert_within (outcome.actual, outcome.expected, CODES, "%s with pixels %g wide",
      G_OBJECT_TYPE_NAME (rig->subject), aspect);
}

static Rig *
rig_for_row (gint row)
{
  Rig *rig = rig_new ("%s", effects[row].effect);

  rig_set (rig, "%s", effects[row].settings[0]);
  return rig;
}

GST_START_TEST (any_frame_size_works)
{
  static const gint sizes[][2] = { { 1, 1 }, { 1, 19 }, { 21, 1 }, { 2, 3 }, { 64, 48 } };
  g_autoptr (Rig) rig = rig_for_row (__i__);

  /* At 1x1 every formula gives the input back: the tint shows that a frame was rendered. */
  rig_set (rig, "tint=0xffc0e080");
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input = scene_noise (sizes[i][0], sizes[i][1], 2);

    check_one_frame (rig, input, 1);
  }
}
GST_END_TEST

GST_START_TEST (lengths_are_in_rows)
{
  g_autoptr (Rig) rig = rig_for_row (__i__);
  g_autoptr (Picture) input = scene_noise (75, 41, 3);

  check_one_frame (rig, input, 2);
  check_one_frame (rig, input, 0.8);
}
GST_END_TEST

GST_START_TEST (colour_is_weighted_by_alpha)
{
  g_autoptr (Rig) rig = rig_for_row (__i__);
  g_autoptr (Picture) input = scene_translucent_noise (45, 37, 4);

  check_one_frame (rig, input, 1);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, matches_the_formula, effects);
  add_table_test (tests, any_frame_size_works, effects);
  add_table_test (tests, lengths_are_in_rows, effects);
  add_table_test (tests, colour_is_weighted_by_alpha, effects);
}
