/* What holds for every effect, at any setting and any size. */
#include "effects.h"
#include "suite.h"

#define SEED 9
/* Away from 0, where a drift would hide its speed. */
#define MOMENT (7 * GST_SECOND)

static Picture *
render_at_moment (Rig *rig, const Picture *input, const gchar *fields)
{
  if (gst_pad_has_current_caps (rig->harness->srcpad))
    rig_seek (rig, MOMENT);
  rig->time = MOMENT;
  return rig_render_as (rig, input, fields);
}

/* A texel that a pass reads but none wrote holds what the frame before left there. */
static void
check_forgets_other_frames (Rig *rig, const Picture *input, const gchar *fields)
{
  g_autofree gchar *settings = effect_describe (rig->subject);
  g_autoptr (Picture) other = scene_flat (input->width, input->height, 0xffff00ff);
  g_autoptr (Picture) first = render_at_moment (rig, input, fields);

  picture_free (rig_render_as (rig, other, fields));

  g_autoptr (Picture) again = render_at_moment (rig, input, fields);
  assert_within (again, first, 0, "%s, %s, after a seek", settings, fields);
}

/* A vanishing share of any finite result leaves the input as it is. NaN and infinity do not. */
static void
check_is_finite (Rig *rig, const Picture *input, const gchar *fields)
{
  g_autofree gchar *settings = effect_describe (rig->subject);
  g_autoptr (GstSample) frame = frame_encode (input, fields);
  g_autoptr (Picture) expected = frame_decode (frame);
  gdouble mix;

  g_object_get (rig->subject, "mix", &mix, NULL);
  g_object_set (rig->subject, "mix", 1e-12, NULL);

  g_autoptr (Picture) actual = render_at_moment (rig, input, fields);
  assert_within (actual, expected, 0, "%s, %s, with next to no mix", settings, fields);
  g_object_set (rig->subject, "mix", mix, NULL);
}

static void
check_is_sound (Rig *rig, const Picture *input, const gchar *fields)
{
  check_forgets_other_frames (rig, input, fields);
  check_is_finite (rig, input, fields);
}

/* Black and white, which formulas divide by and take roots of, beside noise. */
static Picture *
scene_awkward (gint width, gint height)
{
  Picture *scene = scene_noise (width, height, SEED);

  FOR_EACH_PIXEL (scene, x, y) {
    if (y >= height / 2 && x < 2 * width / 3)
      *picture_at (scene, x, y) = pixel_grey (x >= width / 3);
  }
  return scene;
}

/* The short form shares the common properties out among the effects. */
GST_START_TEST (each_property_at_its_ends)
{
  /* With a mix below 1, it shares its programs with check_is_finite(). */
  g_autoptr (Rig) rig = rig_new ("%s mix=0.99", effect_launch (__i__));
  g_autoptr (GPtrArray) knobs = effect_knobs (rig->subject);
  g_autoptr (Picture) input = scene_awkward (23, 17);

  for (guint k = 0; k < knobs->len; k++) {
    GParamSpec *knob = knobs->pdata[k];
    g_auto (GValue) before = G_VALUE_INIT;

    if (knob_is_common (knob) && !is_thorough () && (gint) k % (effects_count () - 1) != __i__)
      continue;
    g_object_get_property (G_OBJECT (rig->subject), knob->name, &before);
    /* Just above the minimum, a size is no longer neutral, and is divided by. */
    for (const gdouble *share = (const gdouble[]){ 0, 1e-300, 1e-9, 1, -1 }; *share >= 0; share++) {
      knob_turn (rig->subject, knob, *share);
      check_is_sound (rig, input, "format=RGBA");
    }
    g_object_set_property (G_OBJECT (rig->subject), knob->name, &before);
  }
}
GST_END_TEST

/* Most ranges are far wider than what suits a small frame, so small values come up more often. */
static void
turn_knobs_at_random (GstElement *effect, GRand *random)
{
  g_autoptr (GPtrArray) knobs = effect_knobs (effect);

  for (guint k = 0; k < knobs->len; k++) {
    GParamSpec *knob = knobs->pdata[k];
    const gdouble share = g_rand_double (random);

    if (!knob_is_common (knob))
      knob_turn (effect, knob, G_IS_PARAM_SPEC_DOUBLE (knob) ? pow (share, 3) : share);
  }
}

static void
check_keeps_to_a_box (Rig *rig, const Picture *input, const gchar *fields, GRand *random)
{
  /* On whole chroma samples, and in a frame whose sides divide exactly. */
  const Box box = { 2 * g_rand_int_range (random, -1, 6), 2 * g_rand_int_range (random, -1, 4),
    2 * g_rand_int_range (random, 2, 10), 2 * g_rand_int_range (random, 2, 6) };

  g_object_set (rig->subject, "region-x", box.x / input->width, "region-y", box.y / input->height,
      "region-width", box.width / input->width, "region-height", box.height / input->height,
      "region-shape", g_rand_boolean (random), NULL);
  check_is_sound (rig, input, fields);

  g_autofree gchar *settings = effect_describe (rig->subject);
  g_autoptr (GstSample) frame = frame_encode (input, fields);
  g_autoptr (GstSample) output = rig_process (rig, frame);
  g_autoptr (Picture) actual = frame_codes (output);
  g_autoptr (Picture) expected = frame_codes (frame);
  /* The soft edge of redact's oval lies outside its box. This is its width in whole chroma samples.
   */
  const gdouble edge =
      strstr (settings, "style=oval") ? 2 * ceil (0.16 * MIN (box.width, box.height) / 2) : 0;

  FOR_EACH_PIXEL (actual, x, y) {
    if (box_holds (box_grow (box, edge, edge), x, y))
      *picture_at (expected, x, y) = *picture_at (actual, x, y);
  }
  assert_within (actual, expected, 0, "%s, %s, outside the box", settings, fields);
}

GST_START_TEST (random_settings_keep_to_their_box)
{
  static const gchar *const formats[] = { "format=RGBA", "format=I420" };
  g_autoptr (Rig) rig = rig_new ("%s mix=0.99", effect_launch (__i__));
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_autoptr (Picture) input = scene_awkward (32, 16);

  for (gint round = 0; round < (is_thorough () ? 24 : 1); round++) {
    turn_knobs_at_random (rig->subject, random);
    check_keeps_to_a_box (rig, input, formats[round % 2], random);
  }
}
GST_END_TEST

/* One element goes through all of them, so each is a change of caps too. */
static const struct {
  gint width, height;
  const gchar *fields;
  gboolean thorough;
} shapes[] = {
  { 23, 17, "format=RGBA" },
  { 1, 1, "format=RGBA" },
  { 8192, 2, "format=RGBA" },
  { 2, 8192, "format=RGBA" },
  { 1, 37, "format=RGBA", TRUE },
  { 37, 1, "format=BGRx", TRUE },
  { 1, 1, "format=I420" },
  { 3, 5, "format=NV12" },
  { 8191, 3, "format=I420", TRUE },
  { 2, 1, "format=YUY2", TRUE },
  { 33, 31, "format=GRAY8", TRUE },
  { 23, 17, "format=RGBA,pixel-aspect-ratio=2147483647/1", TRUE },
  { 23, 17, "format=RGBA,pixel-aspect-ratio=1/2147483647", TRUE },
};

GST_START_TEST (any_size_after_any_other)
{
  g_autoptr (Rig) rig = rig_new ("%s mix=0.99", effect_launch (__i__));
  g_autoptr (Picture) usual = scene_awkward (23, 17);
  g_autoptr (Picture) first = render_at_moment (rig, usual, "format=RGBA");

  fail_if (rig->passed_through, "%s draws nothing: give it a starter", effect_name (__i__));
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_autoptr (Picture) input = scene_awkward (shapes[i].width, shapes[i].height);

    if (shapes[i].thorough && !is_thorough ())
      continue;

    check_is_sound (rig, input, shapes[i].fields);
  }

  g_autoptr (Picture) last = render_at_moment (rig, usual, "format=RGBA");
  assert_within (last, first, 0, "%s, back at the first size", effect_name (__i__));
}
GST_END_TEST

/* Stock filters rely on the state in which they find GL. This one reads between texels. */
GST_START_TEST (a_stock_filter_works_after_it)
{
  static const gchar stock[] = "gleffects_fisheye";
  g_autoptr (Rig) ours = rig_new ("%s mix=0.99", effect_launch (__i__));
  g_autoptr (Rig) theirs = rig_new (stock);
  g_autoptr (Rig) both =
      rig_new_launch ("glupload ! %s mix=0.99 ! %s ! gldownload", effect_launch (__i__), stock);
  g_autoptr (Picture) input = scene_awkward (23, 17);
  g_autoptr (Picture) before = rig_render (theirs, input);

  for (gint frame = 0; frame < 2; frame++) {
    g_autoptr (Picture) halfway = rig_render (ours, input);
    g_autoptr (Picture) expected = rig_render (theirs, halfway);
    g_autoptr (Picture) actual = rig_render (both, input);

    assert_within (actual, expected, 0, "after %s", effect_name (__i__));
  }

  g_autoptr (Picture) after = rig_render (theirs, input);
  assert_within (after, before, 0, "beside %s", effect_name (__i__));
}
GST_END_TEST

/* Each leaves a flat colour as it is, so every sample of the output is known. */
static const gchar *const chains_for_8k[] = {
  "blur radius=1024 ! pixelate size=1024",
  "redact style=blur region-x=0.9 region-y=0.9 ! motionblur length=4096 angle=30",
  "[ radialblur region-width=0.2 | shader modifier=; ]",
};

GST_START_TEST (a_frame_of_8k)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", chains_for_8k[__i__]);
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw,format=I420,width=7680,height=4320,framerate=25/1");
  const gsize size = 7680 * 4320 * 3 / 2;
  g_autoptr (GstBuffer) input = gst_buffer_new_allocate (NULL, size, NULL);
  g_autofree guint8 *expected = memset (g_malloc (size), 100, size);

  gst_buffer_fill (input, 0, expected, size);

  g_autoptr (GstSample) frame = gst_sample_new (input, caps, NULL, NULL);
  g_autoptr (GstSample) output = rig_process (rig, frame);
  fail_if (rig->passed_through);
  fail_unless (gst_buffer_memcmp (gst_sample_get_buffer (output), 0, expected, size) == 0);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_mixable_effects_test (tests, each_property_at_its_ends);
  add_mixable_effects_test (tests, random_settings_keep_to_their_box);
  add_mixable_effects_test (tests, any_size_after_any_other);
  add_mixable_effects_test (tests, a_stock_filter_works_after_it);
  if (is_thorough ())
    add_table_test (tests, a_frame_of_8k, chains_for_8k);
}
