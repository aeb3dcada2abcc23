/* The `animate` property. */
#include "suite.h"

#include <locale.h>
#include <malloc.h>

static const struct {
  const gchar *effect, *tracks;
  gdouble seconds;
  /* What the tracks should come to at that time. */
  const gchar *settings;
} moments[] = {
  { "glfxblur", "radius:0=0,1=40", 0.5, "radius=20" },
  { "glfxvignette", "amount:1=0.2,2=1", 0.5, "amount=0.2" },
  { "glfxvignette", "amount:1=0.2,2=1", 1e8, "amount=1" },
  { "glfxvignette", "amount:0=0,1=1,3=0.5", 2, "amount=0.75" },
  { "glfxvignette", "amount:smooth(0=0,4=1)", 1, "amount=0.15625" },
  { "glfxvignette", "amount:step(0=0.2,1=0.9,2=0)", 1.99, "amount=0.9" },
  { "glfxvignette", "amount:step(0=0.2,1=0.9,2=0)", 1, "amount=0.9" },
  { "glfxvignette", "amount:sine(0.2,1,6)", 0, "amount=0.6" },
  { "glfxvignette", "amount:sine(0.2,1,6)", 1.5, "amount=1" },
  { "glfxvignette", "amount:sine(0.2,1,0.0333333333333333)", 36000, "amount=0.6" },
  { "glfxvignette", "amount:36000=0,36000.08=1", 36000.02, "amount=0.25" },
  { "glfxvignette", " centre_x : Smooth ( 0 = 0 , 2 = 2e-1 ) ; mix : 0 = .5 ; ", 1,
      "centre-x=0.1 mix=0.5" },
  { "glfxvignette", "tint:0=0xffff0000,1=0xff0000ff", 0.2, "tint=0xffcc0033" },
  { "glfxvignette", "enabled:0=true,2=false", 1.9, "enabled=true" },
  { "glfxvignette", "enabled:0=true,2=false", 2, "enabled=false" },
  { "glfxvignette", "region-width:0=0,1=1", 0.5, "region-width=0.5" },
  { "glfxfireflies", "count:0=0,1=10", 0.26, "count=3" },
  { "glfxtheatre", "view:0=composite,1=shadow", 0.6, "view=composite" },
  { "glfxtheatre", "view:0=composite,1=light", 1, "view=light" },
  { "glfxgroup effects=vignette", "mix:0=0,1=1", 0.25, "mix=0.25" },
};

static Picture *
render_at (Rig *rig, gdouble seconds)
{
  g_autoptr (Picture) input = scene_noise (48, 32, 1);

  rig->time = llround (seconds * GST_SECOND);
  return rig_render (rig, input);
}

static void
assert_like (Rig *rig, gdouble seconds, const gchar *effect, const gchar *settings)
{
  g_autoptr (Rig) fixed = rig_new ("%s %s", effect, settings);
  g_autoptr (Picture) expected = render_at (fixed, seconds);
  g_autoptr (Picture) actual = render_at (rig, seconds);

  assert_within (actual, expected, 0, "%s at %g s", settings, seconds);
}

GST_START_TEST (a_track_gives_the_frame_of_its_value)
{
  g_autoptr (Rig) rig = rig_new ("%s animate=\"%s\"", moments[__i__].effect, moments[__i__].tracks);

  assert_like (rig, moments[__i__].seconds, moments[__i__].effect, moments[__i__].settings);
}
GST_END_TEST

GST_START_TEST (it_leaves_passthrough_at_once_and_follows_a_seek)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur animate=radius:0=0,1=40");

  assert_like (rig, 0, "glfxblur", "enabled=false");
  fail_unless (rig->passed_through);
  assert_like (rig, 0.04, "glfxblur", "radius=1.6");
  assert_like (rig, 2, "glfxblur", "radius=40");
  rig_seek (rig, GST_SECOND / 2);
  assert_like (rig, 0.5, "glfxblur", "radius=20");
  rig_seek (rig, 0);
  assert_like (rig, 0, "glfxblur", "enabled=false");
}
GST_END_TEST

GST_START_TEST (a_member_of_a_bin_pulses)
{
  g_autoptr (Rig) rig = rig_new_bin ("pixelate sample=point animate=size:sine(0,20,3)");

  assert_like (rig, 0, "glfxpixelate", "sample=point size=10");
  assert_like (rig, 0.75, "glfxpixelate", "sample=point size=20");
  assert_like (rig, 2.25, "glfxpixelate", "enabled=false");
  assert_like (rig, 3.75, "glfxpixelate", "sample=point size=20");
}
GST_END_TEST

GST_START_TEST (it_overrides_a_binding_until_it_is_unset)
{
  static const gdouble keys[] = { 0.25, 0.25 };
  g_autoptr (Rig) rig = rig_new ("glfxvignette animate=amount:0=1");

  bind_keys (rig->subject, "amount", keys, G_N_ELEMENTS (keys), GST_SECOND);
  assert_like (rig, 0, "glfxvignette", "amount=1");
  g_object_set (rig->subject, "animate", NULL, NULL);
  assert_like (rig, 0.5, "glfxvignette", "amount=0.25");
}
GST_END_TEST

static const struct {
  const gchar *track, *cause;
} faults[] = {
  { "radios:0=1", "unknown property" },
  { "mask:0=1", "cannot be animated" },
  { "radius", "expected PROPERTY:KEYS" },
  { "radius:", "no keys" },
  { "radius:0=1,", "expected SECONDS=VALUE" },
  { "radius:0=0,5,1=2", "expected SECONDS=VALUE, not '5'" },
  { "radius:0=2000", "out of the range 0 to 1024" },
  { "radius:2=1,1=2", "out of order" },
  { "radius:1=1,1=2", "out of order" },
  { "radius:-1=1", "out of the range" },
  { "radius:1e30=1", "out of the range" },
  { "radius:0=nan", "'nan' is not a number" },
  { "radius:inf=1", "'inf' is not a number" },
  { "radius:sine(0,1)", "sine(MIN,MAX,PERIOD)" },
  { "radius:sine(-1,1,1)", "out of the range" },
  { "radius:sine(0,1,0)", "period" },
  { "radius:bounce(0=1)", "'bounce' is not one of" },
  { "radius:smooth(0=1", "')'" },
  { "quality:0=1.5", "whole number" },
  { "dither:0=maybe", "neither true nor false" },
  { "tint:0=red", "0xAARRGGBB" },
  { "region-shape:0=star", "rectangle, ellipse" },
  { "mix:0=0", "already has a track" },
};

GST_START_TEST (a_bad_track_is_named)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc num-buffers=1 ! glupload ! glfxblur animate=\"mix:0=1;%s\" ! fakesink",
      faults[__i__].track);
  g_autofree gchar *error = pipeline_error (pipeline);

  assert_mentions (error, faults[__i__].track);
  assert_mentions (error, faults[__i__].cause);
}
GST_END_TEST

GST_START_TEST (numbers_read_the_same_in_a_decimal_comma_locale)
{
  const gchar *command[] = { "localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", NULL };
  const gchar *lut = temp_text ("dim.cube", "LUT_1D_SIZE 2\n0.25 0.25 0.25\n0.75 0.75 0.75\n");
  g_autoptr (Rig) plain = rig_new_bin ("vignette amount=0.75 softness=0.25 ! grade lut='%s'", lut);
  g_autoptr (Picture) expected = render_at (plain, 1);

  run_program (command);
  g_setenv ("LOCPATH", temp_path ("."), TRUE);
  fail_unless (setlocale (LC_NUMERIC, "de_DE"));
  fail_unless_equals_string (localeconv ()->decimal_point, ",");

  g_autoptr (Rig) rig =
      rig_new_bin ("vignette animate=amount:0.5=0.5,1.5=1 softness=0.25 ! grade lut='%s'", lut);
  g_autoptr (Picture) actual = render_at (rig, 1);

  setlocale (LC_NUMERIC, "C");
  assert_within (actual, expected, 0, "in German");
}
GST_END_TEST

/* Among these are all the sizes and counts that pick a program or a texture. */
static const gchar *const busy[] = {
  "blur animate=radius:sine(0,64,7.1);mix:sine(0.5,1,1.3);tint:sine(0xffff0000,0xff00ff00,2)",
  "radialblur animate=strength:sine(0,1,7.1);centre-x:sine(0,1,3) ! "
  "motionblur animate=length:sine(0,100,7.1);angle:0=0,40=720",
  "pixelate animate=size:sine(0,40,7.1);region-x:sine(0,0.5,3)",
  "theatre animate=quality:sine(1,12,7.1);radius:sine(0,40,3);centre-x:sine(0,1,2)",
  "bloom animate=radius:sine(8,64,7.1) ! grade animate=exposure:sine(-2,2,3) ! "
  "vignette animate=softness:sine(0,1,3)",
  "fireflies animate=count:sine(1,80,7.1);size:sine(0,20,3) ! water animate=level:sine(0,0.9,5) ! "
  "fog animate=density:sine(0.1,2,3)",
};

static gssize
heap_in_use (void)
{
  const struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
}

GST_START_TEST (a_thousand_frames_need_few_programs_and_no_more_memory)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", busy[__i__]);
  g_autoptr (Picture) input = scene_noise (32, 24, 1);
  g_autoptr (GstSample) frame = frame_encode (input, "format=RGBA");
  gint programs = 0;
  gssize heap = 0;

  for (gint i = 0; i < 1000; i++) {
    gst_sample_unref (rig_process (rig, frame));
    programs += rig->calls.programs;
    /* Measure from when the last program was made, and half way at the earliest. */
    if (i == 500 || rig->calls.programs > 0)
      heap = heap_in_use ();
    fail_unless (i < 750 || rig->calls.programs == 0, "%s compiles at frame %d", busy[__i__], i);
  }
  fail_unless (
      !rig->passed_through && programs <= 32, "%s made %d programs", busy[__i__], programs);
  fail_unless (heap_in_use () - heap < 128 * 1024, "%s grew by %zd bytes", busy[__i__],
      heap_in_use () - heap);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_track_gives_the_frame_of_its_value, moments);
  tcase_add_test (tests, it_leaves_passthrough_at_once_and_follows_a_seek);
  tcase_add_test (tests, a_member_of_a_bin_pulses);
  tcase_add_test (tests, it_overrides_a_binding_until_it_is_unset);
  add_table_test (tests, a_bad_track_is_named, faults);
  add_table_test (tests, a_thousand_frames_need_few_programs_and_no_more_memory, busy);
  tcase_add_test (tests, numbers_read_the_same_in_a_decimal_comma_locale);
}
