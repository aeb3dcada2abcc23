/* What every effect has: its defaults, `enabled`, `mix`, `tint`, passthrough and controllers. */
#include "suite.h"

static const struct {
  const gchar *name, *defaults, *active, *neutral;
} effects[] = {
  { "glfxblur", "radius=16,quality=0,directions=0,dither=false,linear-light=false", "radius=3",
      "radius=0" },
  { "glfxmotionblur", "length=32,angle=0,centred=true,quality=0,dither=false,linear-light=false",
      "length=9 quality=3", "length=0" },
  { "glfxradialblur",
      "centre-x=0.5,centre-y=0.5,strength=0.1,quality=0,dither=false,linear-light=false",
      "strength=0.3 quality=3", "strength=0" },
  { "glfxpixelate", "size=16,sample=average", "size=4", "size=1" },
};

static const gchar common_defaults[] =
    "enabled=true,mix=1,tint=0xffffffff,region-x=0,region-y=0,region-width=1,region-height=1,"
    "roi-margin=0.1,roi-hold=0.2,region-shape=rectangle,region-feather=0,region-invert=false,"
    "mask-channel=auto,mask-wave=0,mask-wave-scale=1,mask-wave-speed=0.2,";

GST_START_TEST (has_controllable_properties_with_their_defaults)
{
  g_autoptr (GstElement) effect =
      gst_object_ref_sink (gst_element_factory_make (effects[__i__].name, NULL));
  g_autofree gchar *defaults = g_strconcat (common_defaults, effects[__i__].defaults, NULL);
  g_auto (GStrv) settings = g_strsplit (defaults, ",", -1);

  for (gchar **setting = settings; *setting; setting++) {
    g_auto (GStrv) pair = g_strsplit (*setting, "=", 2);
    GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (effect), pair[0]);
    g_auto (GValue) actual = G_VALUE_INIT;
    g_auto (GValue) expected = G_VALUE_INIT;

    fail_unless (spec, "no property %s", pair[0]);
    fail_unless (gst_value_deserialize (g_value_init (&expected, spec->value_type), pair[1]));
    g_object_get_property (G_OBJECT (effect), pair[0], &actual);
    fail_unless (g_param_values_cmp (spec, &actual, &expected) == 0, "not %s", *setting);
    fail_unless (g_param_value_defaults (spec, &expected), "%s is not declared", *setting);
    fail_unless (G_IS_PARAM_SPEC_ENUM (spec) || spec->flags & GST_PARAM_CONTROLLABLE,
        "%s is not controllable", pair[0]);
  }
}
GST_END_TEST

static void
check_renders (Rig *rig, const Picture *input, const gchar *settings)
{
  rig_set (rig, "%s", settings);

  g_auto (Outcome) outcome = outcome_of (rig, input, 1);
  fail_if (rig->passed_through, "passed through after \"%s\"", settings);
  assert_within (outcome.actual, outcome.expected, 3, "after \"%s\"", settings);
}

static void
check_passes_through (Rig *rig, const Picture *input, const gchar *settings)
{
  rig_set (rig, "%s", settings);

  g_autoptr (Picture) actual = rig_render (rig, input);
  fail_unless (rig->passed_through, "rendered after \"%s\"", settings);
  assert_within (actual, input, 0, "after \"%s\"", settings);
}

GST_START_TEST (mix_and_tint_follow_the_formula)
{
  g_autoptr (Rig) rig = rig_new ("%s", effects[__i__].name);
  g_autoptr (Picture) opaque = scene_noise (47, 31, 1);
  g_autoptr (Picture) translucent = scene_translucent_noise (47, 31, 2);

  rig_set (rig, "%s", effects[__i__].active);
  check_renders (rig, opaque, "mix=0.3");
  check_renders (rig, opaque, "mix=1 tint=0xffff8020");
  check_renders (rig, translucent, "mix=0.6 tint=0xa04080ff");
  /* A tint keeps neutral settings from being neutral. */
  check_renders (rig, opaque, effects[__i__].neutral);
}
GST_END_TEST

GST_START_TEST (leaves_and_enters_passthrough_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("%s", effects[__i__].name);
  g_autoptr (Picture) input = scene_noise (47, 31, 3);

  check_passes_through (rig, input, effects[__i__].neutral);
  check_renders (rig, input, effects[__i__].active);
  check_passes_through (rig, input, "enabled=false");
  check_renders (rig, input, "enabled=true");
  check_passes_through (rig, input, "mix=0");
  check_renders (rig, input, "mix=1");
  check_passes_through (rig, input, effects[__i__].neutral);
}
GST_END_TEST

GST_START_TEST (runs_again_after_a_stop)
{
  g_autoptr (Rig) rig = rig_new ("%s", effects[__i__].name);
  g_autoptr (Picture) input = scene_noise (47, 31, 6);

  check_renders (rig, input, effects[__i__].active);
  rig_restart (rig);
  check_renders (rig, input, effects[__i__].active);
}
GST_END_TEST

/* The binding starts at a neutral value, so it must be read in passthrough too. */
GST_START_TEST (follows_a_control_binding)
{
  static const gdouble sizes[] = { 0, 4, 8, 4, 0, 0 };
  g_autoptr (Rig) rig = rig_new ("glfxpixelate");
  g_autoptr (Picture) input = scene_noise (47, 31, 4);

  bind_keys (rig->subject, "size", (gdouble[]){ 0, 8, 0 }, 3, 2 * RIG_FRAME_DURATION);
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) actual = rig_render (rig, input);
    g_autoptr (GstElement) model = gst_object_ref_sink (
        gst_element_factory_make_full ("glfxpixelate", "size", sizes[i], NULL));
    g_autoptr (Picture) expected = reference_render (model, input, 1);

    assert_within (actual, expected, 3, "size %g", sizes[i]);
    fail_unless_equals_int (rig->passed_through, sizes[i] == 0);
  }
}
GST_END_TEST

GST_START_TEST (settles_to_drawing_alone)
{
  g_autoptr (Rig) rig = rig_new ("%s", effects[__i__].name);
  g_autoptr (Picture) input = scene_noise (96, 64, 5);

  for (gint frame = 0; frame < 10; frame++) {
    /* A value that is being animated is no reason to compile either. */
    g_object_set (rig->subject, "mix", 0.5 + 0.01 * frame, NULL);
    picture_free (rig_render_as (rig, input, "format=I420"));
    if (frame >= 3) {
      fail_unless_equals_int (rig->calls.programs, 0);
      fail_unless_equals_int (rig->calls.textures, 0);
      fail_if (rig->passed_through);
    }
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, has_controllable_properties_with_their_defaults, effects);
  add_table_test (tests, mix_and_tint_follow_the_formula, effects);
  add_table_test (tests, leaves_and_enters_passthrough_while_playing, effects);
  add_table_test (tests, runs_again_after_a_stop, effects);
  tcase_add_test (tests, follows_a_control_binding);
  add_table_test (tests, settles_to_drawing_alone, effects);
}
