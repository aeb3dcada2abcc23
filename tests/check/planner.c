/* What the planner saves changes no pixel: moving a part of a frame, writing in place, blurring the
 * planes, and leaving the download to the reader. */
#include "suite.h"

static const gchar *const formats[] = { "I420", "NV12", "Y42B", "Y444", "GRAY8", "YUY2", "BGRx",
  "AYUV" };

/* Each changes a small part, and most read beyond it. */
static const gchar *const confined[] = {
  "redact box=101,51,47,33",
  "redact box=101,51,47,33 style=mosaic",
  "redact box=101,51,47,33 style=oval",
  "redact box=101,51,47,33 style=erase",
  "redact box=101,51,47,33 style=blur region-feather=6",
  "blur radius=3 box=0,0,41,29",
  "pixelate size=23 box=270,150,50,30",
  "motionblur length=60 angle=40 box=5,120,40,40",
  "spinblur angle=40 box=30,20,40,40",
  "lensblur radius=9 box=140,80,40,30",
  "sharpen radius=12 amount=3 box=140,80,40,30",
  "water tint=#808080 box=140,80,40,30",
  "frameblend box=140,80,40,30 ! grade tint=#808080 box=150,90,40,30",
  "[ box=140,80,40,30 blur radius=20 ! pixelate size=9 ]",
  "shader modifier='gl_FragColor = texture2D (tex, 1.0 - v_texcoord);' box=20,20,40,30",
};

/* Pushes a frame that nobody else holds. Sets @is_in_place to whether its memory came out again. */
static GstSample *
give_away (Rig *rig, GstSample *frame, gboolean *is_in_place)
{
  GstBuffer *input = gst_buffer_copy_deep (gst_sample_get_buffer (frame));
  const GstMemory *memory = gst_buffer_peek_memory (input, 0);

  fail_unless_equals_int (gst_harness_push (rig->harness, input), GST_FLOW_OK);

  g_autoptr (GstBuffer) output = gst_harness_pull (rig->harness);
  *is_in_place = gst_buffer_peek_memory (output, 0) == memory;
  return gst_sample_new (output, gst_sample_get_caps (frame), NULL, NULL);
}

/* A bare element gets the whole frame as textures. Pooled textures start as garbage in the tests,
 * so any texel that the bin reads but did not upload would show. */
GST_START_TEST (a_part_gives_what_the_whole_does)
{
  for (gsize i = __i__ % 2; i < G_N_ELEMENTS (formats); i += 2) {
    g_autofree gchar *fields = g_strconcat ("format=", formats[i], NULL);
    g_autoptr (Picture) photo = scene_photo (322, 182);
    g_autoptr (GstSample) tight = frame_encode (photo, fields),
                          input = frame_pad_rows (tight, 2 * i);
    g_autoptr (Rig) bin = rig_new_bin ("%s", confined[__i__]), bare = rig_new ("glfxgroup");
    gboolean is_in_place;

    g_object_set (bare->subject, "effects", confined[__i__], NULL);

    g_autoptr (GstSample) copied = rig_process (bin, input), whole = rig_process (bare, tight);
    g_autoptr (GstSample) patched = give_away (bin, input, &is_in_place);
    g_autoptr (Picture) given = frame_codes (tight), expected = frame_codes (whole),
                        left = frame_codes (input), from_copy = frame_codes (copied),
                        from_patch = frame_codes (patched);

    fail_unless (is_in_place, "%s in %s", confined[__i__], formats[i]);
    fail_unless (picture_difference (given, expected).worst > 8);
    assert_within (left, given, 0, "a shared frame under %s in %s", confined[__i__], formats[i]);
    assert_within (from_copy, expected, 1, "%s in %s", confined[__i__], formats[i]);
    assert_within (from_patch, from_copy, 0, "%s in place in %s", confined[__i__], formats[i]);
  }
}
GST_END_TEST

/* A decoder's buffer may be longer than its frame, and filesink writes all of a buffer. */
GST_START_TEST (a_sink_without_video_metas_gets_just_the_frame)
{
  g_autoptr (GstElement) bin = gst_object_ref_sink (
      gst_element_factory_make_full ("glfxbin", "effects", "redact box=4,4,8,8", NULL));
  const gsize size = 64 * 48 * 3 / 2;

  context_share (bin);

  GstHarness *harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_caps_str (
      harness, "video/x-raw,format=I420,width=64,height=48,framerate=25/1", "video/x-raw");
  for (gint i = 0; i < 2; i++) {
    GstBuffer *input = gst_buffer_new_allocate (NULL, size + 100, NULL);

    gst_buffer_memset (input, 0, 0x80, size + 100);

    g_autoptr (GstBuffer) output = gst_harness_push_and_pull (harness, input);
    fail_unless_equals_int (gst_buffer_get_size (output), size);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

static gboolean
upload_nothing (GstVideoGLTextureUploadMeta *meta, guint texture_id[4])
{
  return FALSE;
}

/* A sink would show the texture that this meta gives, in which nothing is hidden. */
GST_START_TEST (no_meta_leads_back_to_the_original)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact box=4,4,8,8");
  g_autoptr (Picture) photo = scene_photo (64, 48);
  g_autoptr (GstSample) frame = frame_encode (photo, "format=I420");
  GstBuffer *input = gst_buffer_copy_deep (gst_sample_get_buffer (frame));

  gst_sample_unref (rig_process (rig, frame));
  gst_buffer_add_video_gl_texture_upload_meta (input, 0, 1,
      (GstVideoGLTextureType[4]){ GST_VIDEO_GL_TEXTURE_TYPE_RGBA }, upload_nothing, NULL, NULL,
      NULL);
  gst_harness_push (rig->harness, input);

  g_autoptr (GstBuffer) output = gst_harness_pull (rig->harness);
  fail_if (gst_buffer_get_video_gl_texture_upload_meta (output));
}
GST_END_TEST

/* Widths that end inside a texel of four samples, and frames narrower than the kernel. */
GST_START_TEST (a_small_blur_is_that_of_each_plane)
{
  static const gint sizes[][2] = { { 64, 32 }, { 70, 18 }, { 2, 2 }, { 6, 44 } };
  static const gdouble radii[] = { 0.7, 2, 4, 5.9 };
  g_autofree gchar *fields = g_strconcat ("format=", formats[__i__], NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes) * G_N_ELEMENTS (radii); i++) {
    const gint *size = sizes[i % G_N_ELEMENTS (sizes)];
    const gdouble radius = radii[i / G_N_ELEMENTS (sizes)];
    g_autoptr (Rig) rig = rig_new_bin ("blur radius=%g", radius);
    g_autoptr (Picture) noise = scene_noise (size[0], size[1], i);
    g_autoptr (GstSample) input = frame_from_codes (noise, fields),
                          output = rig_process (rig, input);
    g_autoptr (Picture) given = frame_codes (input),
                        blurred = reference_gaussian (given, radius / 2, radius / 2);
    g_autoptr (GstSample) wanted = frame_from_codes (blurred, fields);
    g_autoptr (Picture) actual = frame_codes (output), expected = frame_codes (wanted);

    assert_within (
        actual, expected, 1, "radius %g at %dx%d in %s", radius, size[0], size[1], formats[__i__]);
  }
}
GST_END_TEST

/* Some frames are never read, and the rest are read last to first, once the bin has gone. */
GST_START_TEST (frames_can_be_read_late)
{
  g_autoptr (GPtrArray) outputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);
  Rig *rig = rig_new_bin ("blur radius=0 tint=#ff8040");

  for (guint i = 0; i < 12; i++) {
    g_autoptr (Picture) grey = scene_flat (34, 18, 0xff000000 | 0x141414 * i);
    g_autoptr (GstSample) input = frame_encode (grey, "format=Y444"),
                          output = rig_process (rig, input);

    if (i % 3 == 2)
      g_ptr_array_add (outputs, gst_sample_ref (output));
  }
  rig_free (rig);
  for (guint i = outputs->len; i-- > 0;) {
    const guint level = 0x14 * (3 * i + 2);
    g_autoptr (Picture) actual = frame_decode (outputs->pdata[i]);
    g_autoptr (Picture) expected =
        scene_flat (34, 18, 0xff000000 | level << 16 | level / 2 << 8 | level / 4);

    assert_within (actual, expected, 2, "frame %u", 3 * i + 2);
  }
}
GST_END_TEST

/* The sign is in one frame, whose number is no power of two. */
GST_START_TEST (alpha_that_is_lost_once_is_told)
{
  g_autoptr (Rig) rig = rig_new_bin ("key");
  g_autoptr (Picture) grey = scene_flat (32, 16, 0xff808080),
                      green = scene_flat (32, 16, 0xff00ff00);

  rig_set (rig, "warn-of-alpha=true");
  for (gint i = 1; i <= 6; i++)
    picture_free (rig_render_as (rig, i == 5 && __i__ ? green : grey, "format=I420"));
  gst_harness_push_event (rig->harness, gst_event_new_eos ());

  g_autofree gchar *warning = rig_warning (rig);
  if (__i__)
    assert_mentions (warning, "flattened");
  else
    fail_if (warning, "%s", warning);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_part_gives_what_the_whole_does, confined);
  tcase_add_test (tests, a_sink_without_video_metas_gets_just_the_frame);
  tcase_add_test (tests, no_meta_leads_back_to_the_original);
  tcase_add_loop_test (tests, a_small_blur_is_that_of_each_plane, 0, 5);
  tcase_add_test (tests, frames_can_be_read_late);
  tcase_add_loop_test (tests, alpha_that_is_lost_once_is_told, 0, 2);
}
