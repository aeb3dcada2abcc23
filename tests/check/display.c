/* Whole pipelines that find a GL display by themselves, with no variable set and no screen. */
#include "suite.h"

static const gchar *const filters[] = {
  "glfxbin effects=\"blur radius=24 ! radialblur ! pixelate size=6 tint=0xff000000\"",
  "glupload ! glfxblur tint=0xff000000 ! gldownload",
  "glupload ! glfxbin effects=\"blur tint=0xff000000\" ! video/x-raw(memory:GLMemory) ! gldownload",
  "glfxbin effects=blur ! video/x-raw ! glfxbin effects=\"pixelate tint=0xff000000\"",
};

static void
keep_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, GPtrArray *frames)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstBuffer) copy = gst_buffer_new ();

  /* Into system memory, which outlives the pipeline's context. */
  gpointer bytes;
  gsize size;
  gst_buffer_extract_dup (buffer, 0, gst_buffer_get_size (buffer), &bytes, &size);
  gst_buffer_append_memory (copy, gst_memory_new_wrapped (0, bytes, size, 0, size, bytes, g_free));
  GST_BUFFER_PTS (copy) = GST_BUFFER_PTS (buffer);
  g_ptr_array_add (frames, gst_sample_new (copy, caps, NULL, NULL));
}

static void
check_frame (GstSample *frame, guint index, const gchar *filter)
{
  GstVideoInfo info = frame_info (frame);
  g_autoptr (Picture) actual = frame_decode (frame);
  g_autoptr (Picture) black = scene_flat (64, 48, 0xff000000);

  fail_unless_equals_int (GST_VIDEO_INFO_FORMAT (&info), GST_VIDEO_FORMAT_I420);
  fail_unless (gst_video_colorimetry_matches (&info.colorimetry, GST_VIDEO_COLORIMETRY_BT709));
  fail_unless_equals_uint64 (
      GST_BUFFER_PTS (gst_sample_get_buffer (frame)), index * GST_SECOND / 30);
  assert_within (actual, black, 0, "%s", filter);
}

GST_START_TEST (plays_with_no_variable_set)
{
  g_auto (GStrv) variables = g_listenv ();

  for (gchar **name = variables; *name; name++)
    if (g_str_has_prefix (*name, "GST_GL_"))
      g_unsetenv (*name);

  g_autofree gchar *launch = g_strdup_printf (
      "videotestsrc num-buffers=3 ! video/x-raw,format=I420,width=64,height=48,colorimetry=bt709 ! "
      "%s ! video/x-raw ! fakesink name=sink signal-handoffs=true",
      filters[__i__]);
  g_autoptr (GError) parse_error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (launch, &parse_error);

  g_assert_no_error (parse_error);

  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  g_signal_connect (sink, "handoff", G_CALLBACK (keep_frame), frames);
  /* The second run starts from the NULL state again. */
  for (gint run = 0; run < 2; run++) {
    g_autofree gchar *error = pipeline_error (pipeline);

    fail_if (error, "%s: %s", filters[__i__], error);
  }
  fail_unless_equals_int (frames->len, 6);
  for (guint i = 0; i < frames->len; i++)
    check_frame (frames->pdata[i], i % 3, filters[__i__]);
}
GST_END_TEST

GST_START_TEST (a_device_is_picked_by_number)
{
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "videotestsrc num-buffers=1 ! glfxbin name=fx effects=vignette ! fakesink", NULL);
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
  g_autofree gchar *renderer = NULL;

  g_setenv ("GLFX_DEVICE", __i__ ? "99" : "0", TRUE);

  g_autofree gchar *error = pipeline_error (pipeline);
  g_object_get (bin, "renderer", &renderer, NULL);
  if (__i__)
    assert_mentions (error, "GLFX_DEVICE=99");
  else
    fail_unless (!error && renderer, "%s", error);
}
GST_END_TEST

static guint
count_entries (const gchar *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  guint count = 0;

  while (g_dir_read_name (dir))
    count++;
  return count;
}

/* A thread or two of the last pipeline may not have ended yet. */
GST_START_TEST (pipelines_leave_no_threads_or_descriptors)
{
  guint threads = 0, descriptors = 0;

  g_unsetenv ("GST_GL_WINDOW");
  g_unsetenv ("GST_GL_PLATFORM");
  for (gint run = 0; run < 12; run++) {
    g_autofree gchar *launch = g_strdup_printf (
        "videotestsrc num-buffers=1 ! video/x-raw,width=64,height=48 ! %s ! fakesink",
        filters[__i__]);
    GstElement *pipeline = gst_parse_launch (launch, NULL);
    g_autofree gchar *error = pipeline_error (pipeline);

    fail_if (error, "%s", error);
    gst_object_unref (pipeline);
    threads = run ? threads : count_entries ("/proc/self/task");
    descriptors = run ? descriptors : count_entries ("/proc/self/fd");
  }
  fail_unless (count_entries ("/proc/self/task") < threads + 6);
  fail_unless (count_entries ("/proc/self/fd") < descriptors + 6);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  isolate_tests ();
  add_table_test (tests, plays_with_no_variable_set, filters);
  add_table_test (tests, pipelines_leave_no_threads_or_descriptors, filters);
  tcase_add_loop_test (tests, a_device_is_picked_by_number, 0, 2);
}
