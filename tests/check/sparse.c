/* GLES 2 with none of its extensions: no floating-point textures, and no blending by maximum. */
#include "effects.h"
#include "suite.h"

/* Other tests hold each effect to its formula where there are floats. Mesa reads its list of
 * extensions once, so that picture comes from another process. */
static Picture *
render_with_floats (const gchar *effect, const Picture *input)
{
  g_autofree gchar *launch = g_strdup_printf (
      "filesrc location=%s ! pngdec ! glupload ! %s ! gldownload ! filesink location=floats.rgba",
      temp_png ("input.png", input), effect);
  g_autofree guint8 *bytes = NULL;
  Picture *picture = picture_new (input->width, input->height);
  gsize size;

  run_program ((const gchar *const[]){ "env", "-u", "MESA_EXTENSION_OVERRIDE", "sh", "-fc",
      "exec gst-launch-1.0 -q $0", launch, NULL });
  fail_unless (g_file_get_contents (temp_path ("floats.rgba"), (gchar **) &bytes, &size, NULL));
  fail_unless_equals_int (size, input->width * input->height * N_CHANNELS);
  for (gsize i = 0; i < size; i++)
    picture->pixels[i / N_CHANNELS][i % N_CHANNELS] = bytes[i] / 255.0F;
  return picture;
}

static const gchar *const extras[][2] = {
  /* A crowd adds up to more than bytes hold. */
  { "glfxfireflies", "count=3" },
  /* Its first frame has no trail. */
  { "glfxframeblend", "tint=0xff808080" },
  { "glfxoverlay", "x=0.1" },
  /* Bytes hold a wave to a hundredth of its height, which shows at the edge of a highlight. */
  { "glfxwater", "ripple=2" },
};

/* A blur that leaves out a soft subject
 * divides by small weights, which magnifies their rounding. */
static gchar *
describe_for_bytes (gint index)
{
  g_autoptr (Picture) edge = scene_edge (64, 48, 16, 0xffffffff, 0xff000000);
  const gchar *name = effect_name (index);

  if (g_str_equal (name, "glfxbackground"))
    return g_strdup_printf ("%s region-width=0.5 subject=%s", name, temp_png ("edge.png", edge));
  for (gsize i = 0; i < G_N_ELEMENTS (extras); i++) {
    if (g_str_equal (name, extras[i][0]))
      return g_strjoin (" ", effect_launch (index), "region-width=0.5", extras[i][1], NULL);
  }
  return g_strconcat (effect_launch (index), " region-width=0.5", NULL);
}

GST_START_TEST (every_effect_draws_in_bytes)
{
  g_autofree gchar *effect = describe_for_bytes (__i__);
  g_autoptr (Picture) photo = scene_photo (64, 48);
  g_autoptr (Rig) rig = rig_new ("%s", effect);
  g_autoptr (Picture) right = coverage_of_boxes (64, 48, &(Box){ 32, 0, 32, 48 }, 1);
  g_autoptr (Picture) drawn = rig_render (rig, photo);
  g_autoptr (Picture) expected = render_with_floats (effect, photo);
  g_autoptr (Picture) outside = coverage_mix (drawn, photo, right);

  fail_if (gst_gl_context_check_feature (context_get (), "GL_EXT_color_buffer_half_float"));
  fail_unless (
      picture_difference (photo, expected).worst > 8, "%s changes too little to tell", effect);
  assert_within (drawn, expected, 4, "%s", effect);
  assert_within (drawn, outside, 0, "%s, outside its box", effect);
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
  g_autoptr (Rig) rig = rig_new (BLACKOUT " roi=face detect=false");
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
  add_mixable_effects_test (tests, every_effect_draws_in_bytes);
  tcase_add_test (tests, a_blur_is_still_a_blur);
  tcase_add_test (tests, what_cannot_be_drawn_is_named);
}
