/* Tests an application's effects with GstHarness. It needs no display and no GPU:
 *
 *   cc harness.c -o harness $(pkg-config --cflags --libs gstreamer-check-1.0 gstreamer-video-1.0)
 */
#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#define SIDE 64
#define CAPS "video/x-raw,format=GRAY8,width=64,height=64,framerate=30/1"
#define BLACK 0
#define WHITE 255

static GstHarness *
new_harness (const gchar *effects)
{
  GstHarness *harness = gst_harness_new ("glfxbin");

  g_object_set (harness->element, "effects", effects, NULL);
  gst_harness_set_caps_str (harness, CAPS, CAPS);
  return harness;
}

static GstBuffer *
new_white_frame (guint number)
{
  GstBuffer *frame = gst_buffer_new_allocate (NULL, (gsize) SIDE * SIDE, NULL);

  gst_buffer_memset (frame, 0, WHITE, (gsize) SIDE * SIDE);
  GST_BUFFER_DURATION (frame) = GST_SECOND / 30;
  GST_BUFFER_PTS (frame) = number * GST_BUFFER_DURATION (frame);
  return frame;
}

/* Tells glfx that the detector has searched this frame for @label, whatever it has found. */
static void
add_mark (GstBuffer *frame, const gchar *label)
{
  GstCustomMeta *mark = gst_buffer_add_custom_meta (frame, "GlfxMarkMeta");

  gst_structure_set (gst_custom_meta_get_structure (mark), "label", G_TYPE_STRING, label, NULL);
}

static guint8
get_pixel (GstBuffer *frame, gsize x, gsize y)
{
  guint8 value;

  fail_unless (gst_buffer_extract (frame, y * SIDE + x, &value, 1) == 1);
  return value;
}

GST_START_TEST (test_a_plate_is_hidden)
{
  GstHarness *harness = new_harness ("redact roi=plate");
  GstBuffer *in = new_white_frame (0);

  gst_buffer_add_video_region_of_interest_meta (in, "plate", 16, 16, 32, 16);
  g_autoptr (GstBuffer) out = gst_harness_push_and_pull (harness, in);

  fail_unless_equals_int (get_pixel (out, 32, 24), BLACK);
  fail_unless_equals_int (get_pixel (out, 32, 56), WHITE);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_a_frame_that_the_detector_skipped_is_hidden_whole)
{
  GstHarness *harness = new_harness ("redact roi=plate");
  GstBuffer *in = new_white_frame (0);
  g_autoptr (GstStructure) stats = NULL;
  guint64 n_hidden_whole = 0;

  add_mark (in, "plate");
  g_autoptr (GstBuffer) searched = gst_harness_push_and_pull (harness, in);
  g_autoptr (GstBuffer) skipped = gst_harness_push_and_pull (harness, new_white_frame (1));

  fail_unless_equals_int (get_pixel (searched, 32, 56), WHITE);
  fail_unless_equals_int (get_pixel (skipped, 32, 56), BLACK);
  g_object_get (harness->element, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "frames-in-doubt", &n_hidden_whole);
  fail_unless_equals_uint64 (n_hidden_whole, 1);
  gst_harness_teardown (harness);
}
GST_END_TEST

static Suite *
effects_suite (void)
{
  Suite *suite = suite_create ("effects");
  TCase *tests = tcase_create ("redaction");

  /* The first frame waits for its shaders to compile. */
  tcase_set_timeout (tests, 30);
  tcase_add_test (tests, test_a_plate_is_hidden);
  tcase_add_test (tests, test_a_frame_that_the_detector_skipped_is_hidden_whole);
  suite_add_tcase (suite, tests);
  return suite;
}

GST_CHECK_MAIN (effects)
