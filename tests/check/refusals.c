/* Bad descriptions, bad images and input past a limit: each gets an error that names the cause. */
#include "suite.h"

#include <gst/gl/gstglfuncs.h>

static const struct {
  const gchar *effects, *quoted;
} mistakes[] = {
  { "blur ! sparkle size=3", "sparkle" },
  { "blur ! videoconvert", "videoconvert" },
  { "gleffects_blur", "gleffects_blur" },
  { "glfxbin", "bin" },
  { "pixelate ! blur raduis=3", "raduis" },
  { "[ radius=3 blur ]", "radius" },
  { "blur radius=2000 ! pixelate", "2000" },
  { "radialblur strength=-0.25", "-0.25" },
  { "blur quality=33", "33" },
  { "blur radius=wide", "wide" },
  { "blur radius=8px", "8px" },
  { "blur radius=nan", "nan" },
  { "motionblur angle=inf", "inf" },
  { "blur quality=2.5", "2.5" },
  { "blur dither=perhaps", "perhaps" },
  { "blur tint=0x1ffffffff", "0x1ffffffff" },
  { "pixelate sample=median", "median" },
  { "[ blend=dodge blur | pixelate ]", "dodge" },
  { "blur radius", "radius" },
  { "blur radius=", "radius" },
  { "blur pixelate", "pixelate" },
  { "blur name='unfinished", "unfinished" },
  { "blur ! ! pixelate", "!" },
  { "blur !", "!" },
  { "! blur", "!" },
  { "[ blur ! pixelate", "]" },
  { "blur ] ! pixelate", "]" },
  { "blur name=twin ! pixelate name=twin", "twin" },
  { "blur mask=@nobody", "nobody" },
  { "maskmix second=@nobody", "nobody" },
};

GST_START_TEST (a_bad_description_is_quoted)
{
  g_autofree gchar *error = effects_error ("%s", mistakes[__i__].effects);

  fail_unless (error, "\"%s\" was accepted", mistakes[__i__].effects);
  assert_mentions (error, mistakes[__i__].quoted);
}
GST_END_TEST

static gchar *
bare_error (const gchar *effect, const gchar *property, const gchar *value)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc num-buffers=1 ! glupload ! %s %s=\"%s\" ! fakesink", effect, property, value);

  return pipeline_error (pipeline);
}

GST_START_TEST (bare_elements_refuse_too)
{
  g_autofree gchar *description = bare_error ("glfxgroup", "effects", "blur ! sparkle");
  g_autofree gchar *layer = bare_error ("glfxblur", "mask", "@nobody");

  assert_mentions (description, "sparkle");
  assert_mentions (layer, "nobody");
}
GST_END_TEST

GST_START_TEST (a_good_description_mends_a_bad_one)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! glfxbin name=fx effects=sparkle ! fakesink");
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
  g_autofree gchar *first = pipeline_error (pipeline);
  g_autofree gchar *second = pipeline_error (pipeline);

  assert_mentions (first, "sparkle");
  assert_mentions (second, "sparkle");
  g_object_set (bin, "effects", "pixelate", NULL);

  g_autofree gchar *mended = pipeline_error (pipeline);
  fail_if (mended, "%s", mended);
}
GST_END_TEST

/* Rewrites a file with only its first half. */
static const gchar *
cut_short (const gchar *path)
{
  g_autofree gchar *bytes = NULL;
  gsize size;

  fail_unless (g_file_get_contents (path, &bytes, &size, NULL));
  fail_unless (g_file_set_contents (path, bytes, size / 2, NULL));
  return path;
}

static const gchar *
bad_image (gint kind)
{
  g_autoptr (Picture) noise = scene_noise (64, 64, 1);

  switch (kind) {
    case 0:
      return temp_path ("missing.png");
    case 1:
      return temp_text ("empty.png", "");
    case 2:
      return temp_text ("prose.png", "This is no picture.\n");
    case 3:
      return cut_short (temp_png ("half.png", noise));
    case 4:
      return cut_short (temp_jpeg ("half.jpg", noise, 1));
    default:
      return g_get_tmp_dir ();
  }
}

GST_START_TEST (a_bad_image_is_named)
{
  const gchar *path = bad_image (__i__);
  g_autofree gchar *mask = effects_error ("blur mask='%s'", path);
  g_autofree gchar *second = bare_error ("glfxmaskmix", "second", path);

  assert_mentions (mask, path);
  assert_mentions (second, path);
}
GST_END_TEST

/* Passing the frame on without its mask could show what should be hidden. */
GST_START_TEST (a_bad_mask_while_playing_lets_no_frame_through_untreated)
{
  g_autoptr (Rig) rig = rig_new (BLACKOUT);
  g_autoptr (Picture) input = scene_noise (16, 16, 2);

  picture_free (rig_render (rig, input));
  g_object_set (rig->subject, "mask", temp_path ("missing.png"), NULL);

  g_autofree gchar *error = rig_error (rig, input);
  assert_mentions (error, "missing.png");
}
GST_END_TEST

/* `middle`, with `before` and `after` each repeated around it. */
static gchar *
repeated_error (gint times, const gchar *before, const gchar *middle, const gchar *after)
{
  g_autoptr (GString) effects = g_string_new (NULL);

  for (gint i = 0; i < times; i++)
    g_string_append (effects, before);
  g_string_append (effects, middle);
  for (gint i = 0; i < times; i++)
    g_string_append (effects, after);
  return effects_error ("%s", effects->str);
}

static const struct {
  gint most;
  const gchar *before, *middle, *after, *limit;
} limits[] = {
  { 64 * 1024 - 4, " ", "blur", "", "64" },
  { 255, "blur mix=0 ! ", "pixelate", "", "256" },
  { 16, "[ ", "pixelate", " ]", "16" },
};

GST_START_TEST (a_description_may_reach_each_limit_but_not_pass_it)
{
  const gchar *before = limits[__i__].before, *middle = limits[__i__].middle;
  const gchar *after = limits[__i__].after;
  g_autofree gchar *at = repeated_error (limits[__i__].most, before, middle, after);
  g_autofree gchar *past = repeated_error (limits[__i__].most + 1, before, middle, after);

  fail_if (at, "at the limit: %s", at);
  assert_mentions (past, limits[__i__].limit);
  fail_unless (strlen (past) < 1000, "the error is too long to read");
}
GST_END_TEST

static void
get_texture_size (GstGLContext *context, gpointer size)
{
  context->gl_vtable->GetIntegerv (GL_MAX_TEXTURE_SIZE, size);
}

GST_START_TEST (what_no_texture_can_hold_is_refused)
{
  gint most;

  gst_gl_context_thread_add (context_get (), get_texture_size, &most);

  g_autofree gchar *limit = g_strdup_printf ("%d", most);
  g_autoptr (Picture) wide = scene_flat (most + 4, 1, 0xffffffff);
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=%d,height=2 ! "
                    "glfxbin effects=blur ! fakesink",
          wide->width);
  g_autofree gchar *error = __i__
      ? pipeline_error (pipeline)
      : effects_error ("shader modifier='uniform sampler2D s; gl_FragColor = texture2D (s, "
                       "v_texcoord);' uniforms=s=%s",
            temp_png ("w.png", wide));

  assert_mentions (error, limit);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_bad_description_is_quoted, mistakes);
  tcase_add_test (tests, bare_elements_refuse_too);
  tcase_add_test (tests, a_good_description_mends_a_bad_one);
  tcase_add_loop_test (tests, a_bad_image_is_named, 0, 6);
  tcase_add_test (tests, a_bad_mask_while_playing_lets_no_frame_through_untreated);
  add_table_test (tests, a_description_may_reach_each_limit_but_not_pass_it, limits);
  tcase_add_loop_test (tests, what_no_texture_can_hold_is_refused, 0, 2);
}
