/* GLES 2 with none of its extensions: no floating-point textures, and no blending by maximum. */
#include "effects.h"
#include "suite.h"

GST_START_TEST (every_effect_draws_in_bytes)
{
  g_autoptr (Picture) photo = scene_photo (32, 24);
  g_autoptr (Rig) rig = rig_new ("%s region-width=0.5", effect_launch (__i__));
  g_autoptr (Picture) right = coverage_of_boxes (32, 24, &(Box){ 16, 0, 16, 24 }, 1);
  g_autoptr (Picture) drawn = rig_render (rig, photo);
  g_autoptr (Picture) expected = coverage_mix (drawn, photo, right);

  fail_if (gst_gl_context_check_feature (context_get (), "GL_EXT_color_buffer_half_float"));
  assert_within (drawn, expected, 0, "%s, outside its box", effect_name (__i__));
}
GST_END_TEST

GST_START_TEST (a_blur_is_still_a_blur)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur radius=8");
  g_autoptr (Picture) input = scene_photo (64, 48);
  g_auto (Outcome) outcome = outcome_of (rig, input, 1);

  assert_within (outcome.actual, outcome.expected, 3, "in bytes");

  g_autofree gchar *warning = rig_warning (rig);
  assert_mentions (warning, "no floating-point textures");
}
GST_END_TEST

GST_START_TEST (what_cannot_be_drawn_is_named)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT " roi=face");
  g_autoptr (Picture) input = scene_flat (16, 16, 0xffffffff);
  g_autoptr (GstSample) frame = frame_encode (input, "format=RGBA");
  g_autofree gchar *error = NULL;

  frame_add_boxes (frame, "face", (Box[]){ { 1, 1, 4, 4 }, { 8, 8, 4, 4 } }, 2);
  fail_if (rig_try (rig, frame, &error));
  assert_mentions (error, "GL_EXT_blend_minmax");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  g_setenv (
      "MESA_EXTENSION_OVERRIDE", "-GL_EXT_blend_minmax -GL_EXT_color_buffer_half_float", TRUE);
  add_effects_test (tests, every_effect_draws_in_bytes);
  tcase_add_test (tests, a_blur_is_still_a_blur);
  tcase_add_test (tests, what_cannot_be_drawn_is_named);
}
