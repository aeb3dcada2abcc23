/* Groups: their branches, blends and properties, and replacing `effects` while playing. */
#include "suite.h"

enum {
  WIDTH = 48,
  HEIGHT = 32
};

/* Effects whose results differ from the input and from each other. */
#define A "glfxpixelate size=4 tint=0xffc0a080"
#define B "glfxmotionblur length=6 quality=1 centred=false angle=90 tint=0xff80a0ff"
#define SHIFT "glfxmotionblur length=8 quality=2 centred=false"
#define LEFT " region-width=0.375"
#define RIGHT " region-x=0.625"

static const Box left = { 0, 0, 18, HEIGHT }, right = { 30, 0, 18, HEIGHT };

static Picture *
make_input (void)
{
  return scene_noise (WIDTH, HEIGHT, 1);
}

static void
check_rig (Rig *rig, const Picture *expected, const gchar *name)
{
  g_autoptr (Picture) input = make_input ();
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) rounded = picture_apply (picture_copy (expected), pixel_round);

  assert_within (actual, rounded, 2, "%s", name);
}

static void
check_effects (const gchar *effects, const Picture *expected)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", effects);

  check_rig (rig, expected, effects);
}

static Picture *
result_of (const gchar *effect)
{
  g_autoptr (Picture) input = make_input ();

  return reference_of (effect, input);
}

/* Lays a branch on a picture, inside a box or else everywhere. */
static void
lay (Picture *base, const gchar *effect, Blend blend, const Box *box)
{
  g_autoptr (Picture) branch = result_of (effect);

  FOR_EACH_PIXEL (base, x, y)
    if (!box || box_holds (*box, x, y))
      *picture_at (base, x, y) =
          pixel_blend (*picture_at (base, x, y), *picture_at (branch, x, y), blend);
}

GST_START_TEST (two_branches_match_the_formula)
{
  g_autofree gchar *effects = g_strdup_printf ("[ blend=%s " A " | " B " ]", blend_names[__i__]);
  g_autoptr (Picture) expected = result_of (A);

  lay (expected, B, __i__, NULL);
  check_effects (effects, expected);
}
GST_END_TEST

#define FAINT SHIFT " tint=0x60ffffff"

GST_START_TEST (later_branches_count_by_alpha_and_coverage)
{
  g_autofree gchar *effects =
      g_strdup_printf ("[ blend=%s " A " | " B RIGHT " | " FAINT " ]", blend_names[__i__]);
  g_autoptr (Picture) expected = result_of (A);

  lay (expected, B, __i__, &right);
  lay (expected, FAINT, __i__, NULL);
  check_effects (effects, expected);
}
GST_END_TEST

GST_START_TEST (translucent_branches_add_up_their_alpha)
{
  g_autoptr (Picture) expected = result_of ("glfxpixelate size=4 tint=0x80ffffff");

  lay (expected, FAINT, BLEND_OVER, NULL);
  check_effects ("[ pixelate size=4 tint=0x80ffffff | " FAINT " ]", expected);
}
GST_END_TEST

GST_START_TEST (branches_with_separate_regions_all_show)
{
  g_autoptr (Picture) expected = make_input ();

  lay (expected, A, BLEND_OVER, &left);
  lay (expected, B, BLEND_OVER, &right);
  check_effects ("[ " A LEFT " | " B RIGHT " ]", expected);
  check_effects ("[ [" LEFT " " A " ] | [" RIGHT " " B " ] ]", expected);
  check_effects ("[ " A LEFT " | [ " B RIGHT " ] ]", expected);
}
GST_END_TEST

GST_START_TEST (a_branch_covers_what_any_of_its_effects_does)
{
  g_autoptr (Picture) expected = result_of (SHIFT);

  lay (expected, A, BLEND_OVER, &left);
  lay (expected, B, BLEND_OVER, &right);
  check_effects ("[ " SHIFT " | " B RIGHT " ! " A LEFT " ]", expected);
}
GST_END_TEST

GST_START_TEST (an_empty_branch_is_the_input)
{
  g_autoptr (Picture) expected = make_input ();

  check_effects ("[ " A " | ]", expected);
  lay (expected, A, BLEND_MULTIPLY, NULL);
  check_effects ("[blend=multiply|" A "]", expected);
  check_effects ("[ blend=multiply " A " | ]", expected);
}
GST_END_TEST

GST_START_TEST (groups_nest_and_chain)
{
  g_autoptr (Picture) blended = result_of (A);

  lay (blended, B, BLEND_MULTIPLY, NULL);
  lay (blended, FAINT, BLEND_SCREEN, NULL);

  g_autoptr (Picture) expected = reference_of (SHIFT, blended);
  check_effects (
      "[ blend=screen [ blend=multiply " A " | " B " ] | " FAINT " ] ! " SHIFT, expected);
}
GST_END_TEST

#define COMMON "mix=0.6 tint=0xffff80c0" RIGHT

GST_START_TEST (a_group_has_the_common_properties)
{
  g_autoptr (Picture) input = make_input ();
  g_autoptr (Picture) first = result_of (A);
  g_autoptr (Picture) tinted = reference_of (SHIFT " tint=0xffff80c0", first);
  g_autoptr (Picture) coverage = coverage_of_boxes (WIDTH, HEIGHT, &right, 1);

  FOR_EACH_PIXEL (coverage, x, y)
    *picture_at (coverage, x, y) *= 0.6f;

  g_autoptr (Picture) expected = coverage_mix (input, tinted, coverage);
  g_autoptr (Rig) element = rig_new ("glfxgroup " COMMON " effects=\"" A " ! " SHIFT "\"");
  g_autoptr (Rig) bin = rig_new_bin ("[ name=g " COMMON " " A " ! " SHIFT " ]");

  check_rig (element, expected, "glfxgroup");
  check_rig (bin, expected, "in brackets");
  rig_set (bin, "g::enabled=false");
  check_rig (bin, input, "switched off");
}
GST_END_TEST

GST_START_TEST (nothing_is_rounded_or_clipped_between_effects)
{
  g_autoptr (Picture) input = make_input ();
  g_autoptr (GString) effects = g_string_new ("pixelate size=0 tint=0xff101010");

  /* 16 / 255 x 32 x 127 / 255 is 1, by way of values far below and above the 8-bit range. */
  for (gint i = 0; i < 5; i++)
    g_string_append (effects, " ! [ blend=add | ]");
  g_string_append (effects, " ! pixelate size=0 tint=0xff7f7f7f");
  check_effects (effects->str, input);
}
GST_END_TEST

GST_START_TEST (a_group_of_neutral_effects_passes_through)
{
  g_autoptr (Rig) rig = rig_new ("glfxgroup effects=\"pixelate name=p size=0 ! [ blur mix=0 ]\"");
  g_autoptr (Picture) input = make_input ();
  g_autoptr (Picture) pixelated = result_of ("glfxpixelate size=4");

  check_rig (rig, input, "neutral");
  fail_unless (rig->passed_through);
  rig_set (rig, "p::size=4");
  check_rig (rig, pixelated, "no longer neutral");
}
GST_END_TEST

GST_START_TEST (new_effects_apply_from_the_next_frame)
{
  static const gchar *const effects[] = { A, B, "glfxblur radius=0" };
  g_autoptr (Rig) rig = __i__ ? rig_new_bin (SHIFT) : rig_new ("glfxgroup");

  for (gint swap = 0; swap < 12; swap++) {
    const gchar *effect = effects[swap % G_N_ELEMENTS (effects)];
    g_autoptr (Picture) expected = result_of (effect);

    g_object_set (rig->subject, "effects", effect, NULL);
    check_rig (rig, expected, effect);
  }
}
GST_END_TEST

GST_START_TEST (a_bad_replacement_warns_and_keeps_the_old_effects)
{
  g_autoptr (Rig) rig = rig_new_bin (A);
  g_autoptr (Picture) expected = result_of (A);

  check_rig (rig, expected, "before");
  g_object_set (rig->subject, "effects", "blur ! sparkle", NULL);
  check_rig (rig, expected, "after");

  g_autofree gchar *warning = rig_warning (rig);
  g_autofree gchar *effects = NULL;

  assert_mentions (warning, "sparkle");
  g_object_get (rig->subject, "effects", &effects, NULL);
  fail_unless_equals_string (effects, A);
}
GST_END_TEST

typedef struct {
  GstElement *bin;
  gint done;
} Swapper;

/* Either leaves black, but only if all its effects act on the same frame. */
static gpointer
swap_effects (gpointer data)
{
  static const gchar *const effects[] = {
    "pixelate size=0 tint=0xffff0000 ! pixelate size=4 tint=0xff00ffff",
    "[ blend=multiply pixelate size=0 tint=0xff00ff00 | pixelate size=0 tint=0xffff00ff ]",
  };
  Swapper *swapper = data;

  for (gint swap = 0; swap < 100; swap++) {
    g_object_set (swapper->bin, "effects", effects[swap % 2], NULL);
    g_usleep (2000);
  }
  g_atomic_int_set (&swapper->done, TRUE);
  return NULL;
}

GST_START_TEST (swapping_from_another_thread_loses_no_frame)
{
  static Swapper swapper;
  g_autoptr (Rig) rig = rig_new_bin (BLACKOUT);
  g_autoptr (Picture) picture = make_input ();
  g_autoptr (Picture) black = scene_flat (WIDTH, HEIGHT, 0xff000000);
  g_autoptr (GstSample) input = frame_encode (picture, "format=RGBA");

  swapper.bin = rig->subject;

  GThread *thread = g_thread_new ("swapper", swap_effects, &swapper);
  for (gint frame = 0; frame < 100 || !g_atomic_int_get (&swapper.done); frame++) {
    g_autoptr (GstSample) output = rig_process (rig, input);
    g_autoptr (Picture) actual = frame_decode (output);

    fail_unless_equals_uint64 (
        GST_BUFFER_PTS (gst_sample_get_buffer (output)), frame * RIG_FRAME_DURATION);
    assert_within (actual, black, 0, "frame %d", frame);
  }
  g_thread_join (thread);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, two_branches_match_the_formula, blend_names);
  add_table_test (tests, later_branches_count_by_alpha_and_coverage, blend_names);
  tcase_add_test (tests, translucent_branches_add_up_their_alpha);
  tcase_add_test (tests, branches_with_separate_regions_all_show);
  tcase_add_test (tests, a_branch_covers_what_any_of_its_effects_does);
  tcase_add_test (tests, an_empty_branch_is_the_input);
  tcase_add_test (tests, groups_nest_and_chain);
  tcase_add_test (tests, a_group_has_the_common_properties);
  tcase_add_test (tests, nothing_is_rounded_or_clipped_between_effects);
  tcase_add_test (tests, a_group_of_neutral_effects_passes_through);
  tcase_add_loop_test (tests, new_effects_apply_from_the_next_frame, 0, 2);
  tcase_add_test (tests, a_bad_replacement_warns_and_keeps_the_old_effects);
  tcase_add_test (tests, swapping_from_another_thread_loses_no_frame);
}
