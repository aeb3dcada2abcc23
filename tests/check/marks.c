/* Marks tell "nothing was found" from "nobody looked". None of this needs an analyser. */
#include "suite.h"

enum {
  WIDTH = 64,
  HEIGHT = 48,
};

static const Box plate = { 20, 10, 30, 8 }, everything = { 0, 0, WIDTH, HEIGHT };

/* A white frame with a mark, as an application attaches one, unless @label is NULL. */
static GstSample *
frame_new_marked (const gchar *label, const Box *box)
{
  g_autoptr (Picture) white = scene_flat (WIDTH, HEIGHT, 0xffffffff);
  GstSample *frame = frame_encode (white, "format=RGBA");

  if (label)
    gst_structure_set (gst_custom_meta_get_structure (gst_buffer_add_custom_meta (
                           gst_sample_get_buffer (frame), "GlfxMarkMeta")),
        "label", G_TYPE_STRING, label, NULL);
  frame_add_boxes (frame, label, box, box != NULL);
  return frame;
}

static void
check_frame (Rig *rig, const gchar *mark, const Box *attached, const Box *covered)
{
  g_autoptr (GstSample) input = frame_new_marked (mark, attached);
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = picture_apply (frame_decode (output), pixel_invert);
  g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, covered, covered != NULL);

  assert_within (actual, expected, 0, "with the mark %s", mark ? mark : "missing");
}

static const gchar *const hosts[] = {
  "glfxbin effects=\"redact roi=%s roi-margin=0 roi-hold=0\"",
  "glupload ! glfxredact roi=%s roi-margin=0 roi-hold=0 ! gldownload",
  "glfxbin effects=\"[ roi=%s roi-margin=0 roi-hold=0 redact ]\"",
  "glfxbin effects=\"fit width=128\" ! glfxbin effects=\"fit width=64 ! redact roi=%s\"",
};

GST_START_TEST (a_detector_that_dies_leaves_frames_in_doubt)
{
  for (const gchar *const *label = (const gchar *const[]){ "face", "Plate", NULL }; *label;
       label++) {
    g_autoptr (Rig) rig = rig_new_launch (hosts[__i__], *label);

    check_frame (rig, *label, NULL, NULL);
    check_frame (rig, NULL, NULL, &everything);
    check_frame (rig, "dog", NULL, &everything);
    rig_seek (rig, 0);
    check_frame (rig, NULL, NULL, &everything);
    check_frame (rig, *label, NULL, NULL);
  }
}
GST_END_TEST

GST_START_TEST (stats_count_the_frames)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact roi=plate roi-margin=0 roi-hold=0");
  g_autoptr (GstStructure) stats = NULL;
  g_autoptr (GstStructure) expected = gst_structure_from_string (
      "glfx-stats,frames=(guint64)4,frames-with-boxes=(guint64)2,frames-in-doubt=(guint64)1", NULL);

  check_frame (rig, "plate", &plate, &plate);
  check_frame (rig, "plate", NULL, NULL);
  check_frame (rig, NULL, NULL, &everything);
  check_frame (rig, "plate", &plate, &plate);
  g_object_get (rig->subject, "stats", &stats, NULL);
  fail_unless (gst_structure_is_equal (stats, expected));
}
GST_END_TEST

GST_START_TEST (five_seconds_without_a_detector_are_warned_of)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact roi=face,plate");

  for (GstClockTime time = 0; time < 6 * GST_SECOND; time += RIG_FRAME_DURATION) {
    check_frame (rig, "face", NULL, NULL);

    g_autofree gchar *warning = rig_warning (rig);
    if (warning) {
      fail_unless (strstr (warning, "roi=plate") && time >= 4900 * GST_MSECOND, "%s", warning);
      return;
    }
  }
  fail ("no warning came");
}
GST_END_TEST

GST_START_TEST (an_empty_list_is_no_shapes)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact name=r box=20,10,30,8");
  g_autoptr (GstElement) effect = gst_bin_get_by_name (GST_BIN (rig->subject), "r");

  check_frame (rig, NULL, NULL, &plate);
  g_object_set (effect, "box", "", NULL);
  check_frame (rig, NULL, NULL, NULL);
  g_object_set (effect, "box", NULL, NULL);
  check_frame (rig, NULL, NULL, &everything);
  g_object_set (effect, "polygon", "", NULL);
  check_frame (rig, NULL, NULL, NULL);
}
GST_END_TEST

static const struct {
  const gchar *line, *cause;
} refusals[] = {
  { "glupload ! glfxredact roi=face", "put glfxfaces straight before it" },
  { "glupload ! glfxgroup effects=\"blur roi=Person\"", "put glfxbodies straight before it" },
  { "glfxbin effects=\"blur ! faces\"", "must come before all effects" },
  { "glfxbin effects=\"[ bodies ! redact roi=person ]\"", "must come before all effects" },
  { "glfxbin effects=\"redact box=0.25,0.25,0.5,0.5\"", "25%" },
  { "glfxbin effects=\"blur polygon=0,0,1,0,0.5,1\"", "25%" },
  { "glfxbin name=b effects=\"overlay image=@me ! redact roi=plate\" ! fakesink videotestsrc "
    "num-buffers=1 ! b.sink_me videotestsrc num-buffers=1",
      "would leak what @me shows" },
  { "glfxbin name=b effects=\"maskmix second=@me ! [ roi=plate redact ]\" ! fakesink videotestsrc "
    "num-buffers=1 ! b.sink_me videotestsrc num-buffers=1",
      "would leak what @me shows" },
};

GST_START_TEST (what_would_leak_is_refused)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! %s ! fakesink", refusals[__i__].line);
  g_autofree gchar *error = pipeline_error (pipeline);

  fail_unless (error && strstr (error, refusals[__i__].cause), "%s", error);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_detector_that_dies_leaves_frames_in_doubt, hosts);
  tcase_add_test (tests, stats_count_the_frames);
  tcase_add_test (tests, five_seconds_without_a_detector_are_warned_of);
  tcase_add_test (tests, an_empty_list_is_no_shapes);
  add_table_test (tests, what_would_leak_is_refused, refusals);
}
