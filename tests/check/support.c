/* The means of testing, checked against known values and stock elements. */
#include "suite.h"

/* Otherwise the four runs of each test could all be on one kind of context. */
GST_START_TEST (elements_draw_with_the_flavour_asked_for)
{
  g_autoptr (Rig) rig = rig_new ("gleffects_identity");
  g_autoptr (Picture) input = scene_noise (9, 7, 1);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, input, 0, "a copy");
  fail_unless_equals_int (rig->calls.draws, 1);
  fail_unless (GST_GL_BASE_FILTER (rig->subject)->context == context_get ());
  fail_unless_equals_string (context_flavour (context_get ()), g_getenv ("GLFX_TEST_FLAVOUR"));
}
GST_END_TEST

/* Pure red, by the standards' formulas. */
static const struct {
  const gchar *fields;
  Pixel codes;
} reds[] = {
  { "format=I420,colorimetry=bt601", { 81, 90, 240 } },
  { "format=YUY2,colorimetry=bt709", { 63, 102, 240 } },
  { "format=NV12,colorimetry=(string)1:4:0:0", { 76, 85, 255 } },
  { "format=P010_10LE,colorimetry=bt2020", { 294, 387, 960 } },
  { "format=BGRA", { 255, 0, 0, 255 } },
};

GST_START_TEST (frames_hold_the_standard_codes)
{
  g_autoptr (Picture) red = scene_flat (2, 2, 0xffff0000);
  g_autoptr (GstSample) frame = frame_encode (red, reds[__i__].fields);
  g_autoptr (Picture) codes = frame_codes (frame);
  g_autoptr (Picture) decoded = frame_decode (frame);

  for (gint c = 0; c < N_CHANNELS; c++)
    fail_unless_equals_int (lroundf (codes->pixels[3][c] * 255), reds[__i__].codes[c]);
  assert_within (decoded, red, 1.5, "%s", reds[__i__].fields);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, elements_draw_with_the_flavour_asked_for);
  add_table_test (tests, frames_hold_the_standard_codes, reds);
}
