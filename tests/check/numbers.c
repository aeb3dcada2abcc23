/* NaN, infinity and the ends of the integers, wherever a number goes in. */
#include "effects.h"
#include "suite.h"

static const gdouble non_numbers[] = { NAN, INFINITY, -INFINITY };

static void
check_unchanged (Rig *rig, const Picture *input, const Picture *expected, const gchar *cause)
{
  rig_seek (rig, 0);

  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, expected, 0, "%s after %s", G_OBJECT_TYPE_NAME (rig->subject), cause);
}

static void
count_complaint (const gchar *domain, GLogLevelFlags level, const gchar *text, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
}

/* GObject turns such a value away with a warning, whoever sets it. */
GST_START_TEST (properties_and_bindings_refuse_them)
{
  g_autoptr (Rig) rig = rig_new ("%s", effect_launch (__i__));
  g_autoptr (GPtrArray) knobs = effect_knobs (rig->subject);
  g_autoptr (Picture) input = scene_noise (16, 8, 1);
  g_autoptr (Picture) expected = rig_render (rig, input);
  static gint complaints;
  const guint handler = g_log_set_handler (
      "GLib-GObject", G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL, count_complaint, &complaints);

  for (guint k = 0; k < knobs->len; k++) {
    const GParamSpec *knob = knobs->pdata[k];

    for (gsize i = 0; i < G_N_ELEMENTS (non_numbers) && G_IS_PARAM_SPEC_DOUBLE (knob); i++) {
      complaints = 0;
      g_object_set (rig->subject, knob->name, non_numbers[i], NULL);
      fail_unless (complaints == 1, "%s took %g", knob->name, non_numbers[i]);
      bind_keys (rig->subject, knob->name, &non_numbers[i], 1, 0);
      check_unchanged (rig, input, expected, knob->name);
    }
  }
  g_log_remove_handler ("GLib-GObject", handler);
}
GST_END_TEST

static const gchar *const texts[] = {
  "blur radius=%s",
  "blur quality=%s",
  "blur tint=%s",
  "blur animate=radius:0=%s",
  "blur animate=radius:%s=1",
  "blur animate=radius:sine(0,%s,1)",
  "blur animate=radius:sine(0,1,%s)",
  "shader modifier='uniform float k; gl_FragColor.r = k;' uniforms=k=%s",
  "shader modifier='uniform vec2 k; gl_FragColor.rg = k;' uniforms=k=<0,%s>",
  "shader modifier='uniform float k; gl_FragColor.r = k;' animate=k:0=%s",
};

GST_START_TEST (descriptions_refuse_them)
{
  static const gchar *const spellings[] = { "nan", "-INF", "infinity", "1e999" };
  g_autofree gchar *none = effects_error (texts[__i__], "1");

  fail_if (none, "%s", none);
  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++) {
    g_autofree gchar *error = effects_error (texts[__i__], spellings[i]);

    assert_mentions (error, spellings[i]);
  }
}
GST_END_TEST

static void
move_mouse (Rig *rig, gdouble x, gdouble y)
{
  gst_harness_push_upstream_event (
      rig->harness, gst_navigation_event_new_mouse_move (x, y, GST_NAVIGATION_MODIFIER_NONE));
}

GST_START_TEST (the_pointer_ignores_them)
{
  g_autoptr (Rig) rig = rig_new ("%s", effect_launch (__i__));
  g_autoptr (Picture) input = scene_noise (16, 8, 2);

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (rig->subject), "follow-pointer"))
    rig_set (rig, "follow-pointer=true");
  picture_free (rig_render (rig, input));
  move_mouse (rig, 16, 0);
  rig_seek (rig, 0);

  g_autoptr (Picture) in_the_corner = rig_render (rig, input);
  move_mouse (rig, G_MAXDOUBLE, -G_MAXDOUBLE);
  for (gsize i = 0; i < G_N_ELEMENTS (non_numbers); i++) {
    move_mouse (rig, non_numbers[i], 4);
    move_mouse (rig, 4, non_numbers[i]);
  }
  check_unchanged (rig, input, in_the_corner, "a wild mouse");
}
GST_END_TEST

static const gchar *const hiders[] = {
  "glfxredact style=fill",
  "glfxredact style=fill region-shape=ellipse region-feather=4096",
  "glfxredact style=mosaic",
  "glfxredact style=oval box=10%,10%,50%,50%",
  "glfxredact style=erase box=10%,10%,50%,50%",
  "glfxredact style=blur cells=1",
};

/* A box so large that it hides the whole frame, among boxes as far away as they can be. */
GST_START_TEST (boxes_at_the_ends_of_the_integers_still_cover)
{
  static const Box boxes[] = {
    { G_MININT / 2, G_MININT / 2, G_MAXINT, G_MAXINT },
    { G_MININT, G_MININT, 1, 1 },
    { G_MAXINT, G_MAXINT, G_MAXINT, G_MAXINT },
    { 3, 3, 0, 0 },
  };
  g_autoptr (Rig) rig = rig_new ("%s roi=* roi-margin=10 fill-colour=0xff808080", hiders[__i__]);
  g_autoptr (Picture) input = scene_flat (16, 16, 0xff000000);
  g_autoptr (Picture) grey = scene_flat (16, 16, 0xff808080);

  FOR_EACH_PIXEL (input, x, y)
    *picture_at (input, x, y) = pixel_grey ((x + y) % 2);

  g_autoptr (Picture) actual = rig_render_faces (rig, input, boxes, G_N_ELEMENTS (boxes));
  assert_within (actual, grey, 2, "%s", hiders[__i__]);
}
GST_END_TEST

/* With next to no mix, any finite result leaves the input as it is. */
GST_START_TEST (any_time_and_rate_give_a_finite_picture)
{
  static const GstClockTime times[] = { G_MAXINT64, 0, G_MAXUINT64 - 1, GST_CLOCK_TIME_NONE };
  static const gchar *const rates[] = { "framerate=0/1", "framerate=1/2147483647",
    "framerate=2147483647/1" };
  g_autoptr (Rig) rig =
      rig_new ("%s animate=\"mix:sine(1e-12,2e-12,1e-3)\"", effect_launch (__i__));
  g_autoptr (Picture) input = scene_noise (16, 8, 3);

  for (gsize i = 0; i < G_N_ELEMENTS (rates) * G_N_ELEMENTS (times); i++) {
    const gchar *rate = rates[i / G_N_ELEMENTS (times)];
    const GstClockTime time = rig->time = times[i % G_N_ELEMENTS (times)];
    g_autoptr (Picture) actual = rig_render_as (rig, input, rate);

    assert_within (
        actual, input, 0, "%s at %" G_GUINT64_FORMAT ", %s", effect_name (__i__), time, rate);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_mixable_effects_test (tests, properties_and_bindings_refuse_them);
  add_table_test (tests, descriptions_refuse_them, texts);
  add_effects_test (tests, the_pointer_ignores_them);
  add_table_test (tests, boxes_at_the_ends_of_the_integers_still_cover, hiders);
  add_mixable_effects_test (tests, any_time_and_rate_give_a_finite_picture);
}
