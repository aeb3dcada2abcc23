/* The layers of glfxbin. The main video is white and its effect black, and a layer's frame is one
 * shade that tells its timestamp. So each frame that comes out shows which mask it was given. */
#include "suite.h"

#define MASKED "blur radius=0 tint=0xff000000 mask=@m"
#define WHITE "video/x-raw,format=RGBA,width=16,height=12,framerate=30/1"
#define MAIN "videotestsrc pattern=white num-buffers=%d ! " WHITE
#define GRAY "video/x-raw,format=GRAY8,width=64,height=64"
#define BIN "glfxbin name=fx effects=\"" MASKED "\" ! appsink name=sink sync=false"
#define COVERED 255

static guint8
shade_at (GstClockTime time)
{
  return 10 + time / (25 * GST_MSECOND) * 4 % 200;
}

static GstClockTime
frame_time (guint index, gint rate)
{
  return gst_util_uint64_scale (index, GST_SECOND, rate);
}

static void
assert_masked (GstSample *frame, guint8 mask, const gchar *label)
{
  g_autoptr (Picture) actual = frame_decode (frame);
  g_autoptr (Picture) expected = scene_flat (16, 12, 0xff000000 | (255 - mask) * 0x010101);

  assert_within (actual, expected, 1, "%s, at %" GST_TIME_FORMAT, label,
      GST_TIME_ARGS (GST_BUFFER_PTS (gst_sample_get_buffer (frame))));
}

static GstPadProbeReturn
paint (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);

  gst_buffer_memset (buffer, 0, shade_at (GST_BUFFER_PTS (buffer)), gst_buffer_get_size (buffer));
  return GST_PAD_PROBE_OK;
}

/* Has the element "painter", if there is one, give each frame its shade. Returns the sink. */
static GstElement *
start (GstElement *pipeline, GstState state)
{
  g_autoptr (GstElement) painter = gst_bin_get_by_name (GST_BIN (pipeline), "painter");

  if (painter)
    gst_pad_add_probe (painter->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, paint, NULL, NULL);
  fail_if (gst_element_set_state (pipeline, state) == GST_STATE_CHANGE_FAILURE);
  return gst_bin_get_by_name (GST_BIN (pipeline), "sink");
}

static GstSample *
pull (GstElement *sink, const gchar *signal)
{
  GstSample *frame = NULL;

  g_signal_emit_by_name (sink, signal, PATIENCE, &frame);
  fail_unless (frame, "a frame is missing");
  return frame;
}

static GstSample *
pull_frame (GstElement *sink, guint index)
{
  GstSample *frame = pull (sink, "try-pull-sample");

  fail_unless_equals_uint64 (
      GST_BUFFER_PTS (gst_sample_get_buffer (frame)), frame_time (index, 30));
  return frame;
}

/* The run ends, without another frame or an error. */
static void
finish (GstElement *pipeline, GstElement *sink)
{
  GstSample *extra = NULL;

  g_signal_emit_by_name (sink, "try-pull-sample", PATIENCE, &extra);
  fail_if (extra, "a frame too many");

  g_autofree gchar *error = pipeline_error (pipeline);

  fail_if (error, "%s", error);
}

static const struct {
  const gchar *source;
  gint rate;
  guint last;
} sources[] = {
  { "videotestsrc name=painter", 10, G_MAXUINT },
  { "videotestsrc name=painter", 70, G_MAXUINT },
  { "videotestsrc name=painter num-buffers=2", 10, 1 },
  { "videotestsrc name=painter ! identity sleep-time=30000", 10, G_MAXUINT },
  { "videotestsrc name=painter ! " GRAY " ! glupload ! gldownload", 10, G_MAXUINT },
};

GST_START_TEST (uses_the_latest_frame_at_or_before)
{
  gint rate = sources[__i__].rate;
  g_autoptr (GstElement) pipeline = pipeline_new (
      MAIN " ! " BIN " %s ! " GRAY ",framerate=%d/1 ! fx.sink_m", 12, sources[__i__].source, rate);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);

  for (guint i = 0; i < 12; i++) {
    g_autoptr (GstSample) frame = pull_frame (sink, i);
    guint latest = MIN (i * rate / 30, sources[__i__].last);

    assert_masked (frame, shade_at (frame_time (latest, rate)), sources[__i__].source);
  }
  finish (pipeline, sink);
}
GST_END_TEST

GST_START_TEST (uses_the_first_frame_before_it_is_due)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new (MAIN " ! " BIN " videotestsrc name=painter "
                         "timestamp-offset=1000000000 ! " GRAY " ! fx.sink_m",
          1);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstSample) frame = pull_frame (sink, 0);

  assert_masked (frame, shade_at (GST_SECOND), "early");
  finish (pipeline, sink);
}
GST_END_TEST

static void
seek (GstElement *pipeline, gdouble rate, GstSeekFlags flags, GstClockTime from, GstClockTime to)
{
  fail_unless (gst_element_seek (pipeline, rate, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET,
      (gint64) from, GST_SEEK_TYPE_SET, (gint64) to));
}

/* gst-launch requests, releases and requests the pad again before decodebin has a source pad. */
GST_START_TEST (takes_a_picture_from_decodebin)
{
  g_autoptr (Picture) picture = scene_edge (16, 12, 8, 0xffc08040, 0xff2060e0);
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc ! " WHITE " ! glfxbin name=fx effects=\"maskmix second=@p\" ! "
                    "appsink name=sink sync=false max-buffers=1 "
                    "filesrc location=%s ! decodebin ! fx.sink_p",
          temp_png ("picture.png", picture));
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);

  for (guint i = 0; i < 6; i++) {
    if (i == 3)
      seek (pipeline, 1, GST_SEEK_FLAG_FLUSH, frame_time (3, 30), frame_time (6, 30));

    g_autoptr (GstSample) frame = pull_frame (sink, i);
    g_autoptr (Picture) actual = frame_decode (frame);

    assert_within (actual, picture, 1, "frame %u", i);
    fail_if (
        gst_buffer_get_meta (gst_sample_get_buffer (frame), g_type_from_name ("GlfxLayerMetaAPI")));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

static const gchar *const seekable[] = {
  "videotestsrc pattern=white ! " WHITE " ! " BIN " videotestsrc name=painter ! " GRAY
  ",framerate=30/1 ! fx.sink_m",
  /* One source feeds both, so the seek reaches the layer by itself. */
  "videotestsrc pattern=white ! " WHITE " ! tee name=t ! queue ! " BIN
  " t. ! queue ! videoconvert name=painter ! video/x-raw,format=GRAY8 ! fx.sink_m",
};

GST_START_TEST (follows_seeks)
{
  static const guint landings[] = { 30, 3, 3, 45, 0 };
  g_autoptr (GstElement) pipeline = pipeline_new ("%s", seekable[__i__]);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PAUSED);

  gst_sample_unref (pull (sink, "try-pull-preroll"));
  for (guint i = 0; i < G_N_ELEMENTS (landings); i++) {
    seek (pipeline, 1 + i % 2, GST_SEEK_FLAG_FLUSH, frame_time (landings[i], 30) + 1,
        frame_time (landings[i] + 3, 30) - 1);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    for (guint index = landings[i]; index < landings[i] + 3; index++) {
      g_autoptr (GstSample) frame = pull_frame (sink, index);

      assert_masked (frame, shade_at (frame_time (index, 30)), "after a seek");
    }
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* Each seek comes while a frame still waits for the layer to answer the last one. */
GST_START_TEST (follows_scrubbing)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new (MAIN " ! " BIN " videotestsrc name=painter ! " GRAY
                         ",framerate=30/1 ! identity sleep-time=100000 ! fx.sink_m",
          -1);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PAUSED);

  gst_sample_unref (pull (sink, "try-pull-preroll"));
  for (guint tenths = 9; tenths >= 5; tenths--) {
    seek (pipeline, 1, GST_SEEK_FLAG_FLUSH, tenths * GST_SECOND / 10, GST_CLOCK_TIME_NONE);
    g_usleep (30000);
  }

  g_autoptr (GstSample) frame = pull (sink, "try-pull-preroll");

  assert_masked (frame, shade_at (GST_SECOND / 2), "after scrubbing");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* Demuxers differ in the running time that they give a new lap. This one overlaps the last. */
static GstPadProbeReturn
begin_early (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstSegment segment;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_SEGMENT)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstEvent) event = info->data;
  gst_event_copy_segment (event, &segment);
  segment.base -= MIN (segment.base, 67 * GST_MSECOND);
  info->data = gst_event_new_segment (&segment);
  gst_event_set_seqnum (info->data, gst_event_get_seqnum (event));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (loops_without_flushing)
{
  g_autoptr (GstElement) pipeline = pipeline_new ("%s", seekable[0]);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");

  for (guint i = 0; i < 2; i++) {
    g_autoptr (GstPad) pad = gst_element_get_static_pad (bin, i ? "sink_m" : "sink");

    if (__i__ & 1 << i)
      gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, begin_early, NULL, NULL);
  }
  gst_sample_unref (pull (sink, "try-pull-preroll"));
  for (guint lap = 0; lap < 3; lap++) {
    seek (pipeline, 1, GST_SEEK_FLAG_SEGMENT | (lap ? 0 : GST_SEEK_FLAG_FLUSH), 200 * GST_MSECOND,
        300 * GST_MSECOND);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    for (guint index = 6; index < 9; index++) {
      g_autoptr (GstSample) frame = pull_frame (sink, index);

      assert_masked (frame, shade_at (frame_time (index, 30)), "in a loop");
    }
    gst_message_unref (gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (pipeline), PATIENCE, GST_MESSAGE_SEGMENT_DONE));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* A frame waits for a layer that never comes, and neither a flush nor a stop waits with it. */
GST_START_TEST (stops_while_waiting)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      MAIN " ! " BIN " appsrc format=time caps=" GRAY ",framerate=30/1 ! fx.sink_m", 100);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);
  GstSample *frame = NULL;

  g_signal_emit_by_name (sink, "try-pull-preroll", 200 * GST_MSECOND, &frame);
  fail_if (frame, "a frame did not wait");
  seek (pipeline, 1, GST_SEEK_FLAG_FLUSH, GST_SECOND, GST_CLOCK_TIME_NONE);
  fail_unless_equals_int (
      gst_element_set_state (pipeline, GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
}
GST_END_TEST

static const gchar *const paces[] = { "is-live=true", "is-live=false" };

GST_START_TEST (waits_for_a_live_layer)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc %s pattern=white num-buffers=5 ! " WHITE
                    " ! glfxbin name=fx latency=5000000000 "
                    "layer-timeout=10 effects=\"" MASKED "\" ! appsink name=sink sync=false "
                    "videotestsrc is-live=true pattern=black ! video/x-raw,format=I420 ! fx.sink_m",
          paces[__i__]);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);

  for (guint i = 0; i < 5; i++) {
    g_autoptr (GstSample) frame = pull (sink, "try-pull-sample");

    assert_masked (frame, 0, paces[__i__]);
  }
  finish (pipeline, sink);
}
GST_END_TEST

/* Were each frame to wait its 0.5 s in turn, the run would outlast the test's patience. */
GST_START_TEST (goes_on_without_a_stalled_live_layer)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc %s pattern=white num-buffers=100 ! video/x-raw,width=16,height=12,"
      "format=RGBA,framerate=500/1 ! glfxbin name=fx latency=500000000 effects=\"" MASKED
      " region-invert=true\" ! appsink name=sink appsrc is-live=true format=time ! fx.sink_m",
      paces[__i__]);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);
  GstClockTime deadline = gst_util_get_timestamp () + PATIENCE;

  for (guint i = 0; i < 100; i++) {
    g_autoptr (GstSample) frame = pull (sink, "try-pull-sample");

    assert_masked (frame, COVERED, paces[__i__]);
    fail_unless (gst_util_get_timestamp () < deadline);
  }
  finish (pipeline, sink);
}
GST_END_TEST

static GstHarness *
add_layer (Rig *rig, gboolean live)
{
  GstHarness *layer = gst_harness_new_with_element (rig->subject, "sink_m", NULL);

  gst_harness_set_live (layer, live);
  gst_harness_set_src_caps_str (layer, GRAY ",framerate=0/1");
  return layer;
}

static void
push_mask (GstHarness *layer, guint8 shade, GstClockTime time)
{
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, 64 * 64, NULL);

  gst_buffer_memset (buffer, 0, shade, 64 * 64);
  GST_BUFFER_PTS (buffer) = time;
  fail_unless_equals_int (gst_harness_push (layer, buffer), GST_FLOW_OK);
}

static void
assert_mask_at (Rig *rig, guint milliseconds, guint8 mask)
{
  g_autoptr (Picture) white = scene_flat (16, 12, 0xffffffff);
  g_autoptr (GstSample) frame = frame_encode (white, "format=RGBA");

  rig->time = milliseconds * GST_MSECOND;

  g_autoptr (GstSample) result = rig_process (rig, frame);

  assert_masked (result, mask, "in the rig");
}

GST_START_TEST (covers_all_while_a_live_mask_is_late_or_stale)
{
  g_autoptr (Rig) rig = rig_new_bin (MASKED);
  GstHarness *layer = add_layer (rig, TRUE);

  gst_harness_set_live (rig->harness, TRUE);
  rig_set (rig, "latency=0");
  assert_mask_at (rig, 0, COVERED);
  push_mask (layer, 50, 40 * GST_MSECOND);
  assert_mask_at (rig, 40, 50);
  assert_mask_at (rig, 290, 50);
  assert_mask_at (rig, 291, COVERED);
  rig_set (rig, "layer-timeout=1");
  assert_mask_at (rig, 1000, 50);
  push_mask (layer, 90, GST_CLOCK_TIME_NONE);
  assert_mask_at (rig, 3000, 90);

  /* A stale picture is still better than none. */
  g_object_set (rig->subject, "effects", "maskmix second=@m", NULL);
  assert_mask_at (rig, 9000, 255 - 90);
  gst_harness_teardown (layer);
}
GST_END_TEST

GST_START_TEST (covers_all_when_a_layer_cannot_follow)
{
  g_autoptr (Rig) rig = rig_new_bin (MASKED);
  GstHarness *layer = add_layer (rig, FALSE);

  push_mask (layer, 50, 0);
  gst_harness_push_event (layer, gst_event_new_gap (1, GST_SECOND));
  assert_mask_at (rig, 500, 50);
  push_mask (layer, 90, 2 * GST_SECOND);
  assert_mask_at (rig, 2000, 90);
  rig_seek (rig, 0);
  assert_mask_at (rig, 0, COVERED);

  /* Released, a layer is late for good. Requested again, it is back. */
  gst_harness_teardown (layer);
  assert_mask_at (rig, 40, COVERED);
  layer = add_layer (rig, FALSE);
  push_mask (layer, 130, 80 * GST_MSECOND);
  assert_mask_at (rig, 80, 130);
  gst_harness_teardown (layer);
}
GST_END_TEST

GST_START_TEST (warns_of_a_layer_that_nothing_feeds)
{
  g_autoptr (Rig) rig = rig_new_bin (MASKED);

  gst_object_unref (gst_element_request_pad_simple (rig->subject, "sink_m"));
  gst_harness_set_live (rig->harness, TRUE);
  assert_mask_at (rig, 0, COVERED);
  assert_mask_at (rig, 40, COVERED);

  g_autofree gchar *warning = rig_warning (rig);

  assert_mentions (warning, "@m");
  fail_if (rig_warning (rig), "it warned twice");
}
GST_END_TEST

GST_START_TEST (reports_latency_for_live_layers_alone)
{
  for (gint live = 0; live < 2; live++) {
    g_autoptr (Rig) rig = rig_new_bin (MASKED);
    GstHarness *layer = add_layer (rig, live);

    rig_set (rig, "latency=30");
    gst_harness_set_live (rig->harness, TRUE);
    gst_harness_set_upstream_latency (rig->harness, 7);
    gst_harness_set_upstream_latency (layer, 1000);
    fail_unless_equals_uint64 (gst_harness_query_latency (rig->harness), live ? 37 : 7);
    gst_harness_teardown (layer);
  }
}
GST_END_TEST

/* Left to choose, videotestsrc would send alpha, and the effect would ask which channel to use. */
GST_START_TEST (prefers_layers_without_alpha)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new (MAIN " ! " BIN " videotestsrc pattern=black ! fx.sink_m", 1);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstSample) frame = pull_frame (sink, 0);

  assert_masked (frame, 0, "in any format");
  finish (pipeline, sink);
}
GST_END_TEST

GST_START_TEST (keeps_layers_inside_when_idle)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      MAIN " ! glfxbin name=fx ! appsink name=sink sync=false videotestsrc ! fx.sink_m", 1);
  g_autoptr (GstElement) sink = start (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstSample) frame = pull_frame (sink, 0);

  assert_masked (frame, 0, "with no effects");
  fail_if (
      gst_buffer_get_meta (gst_sample_get_buffer (frame), g_type_from_name ("GlfxLayerMetaAPI")));
  finish (pipeline, sink);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, uses_the_latest_frame_at_or_before, sources);
  tcase_add_test (tests, uses_the_first_frame_before_it_is_due);
  tcase_add_loop_test (tests, takes_a_picture_from_decodebin, 0, 5);
  add_table_test (tests, follows_seeks, seekable);
  tcase_add_test (tests, follows_scrubbing);
  tcase_add_loop_test (tests, loops_without_flushing, 0, 4);
  tcase_add_test (tests, stops_while_waiting);
  add_table_test (tests, waits_for_a_live_layer, paces);
  add_table_test (tests, goes_on_without_a_stalled_live_layer, paces);
  tcase_add_test (tests, covers_all_while_a_live_mask_is_late_or_stale);
  tcase_add_test (tests, covers_all_when_a_layer_cannot_follow);
  tcase_add_test (tests, warns_of_a_layer_that_nothing_feeds);
  tcase_add_test (tests, reports_latency_for_live_layers_alone);
  tcase_add_test (tests, prefers_layers_without_alpha);
  tcase_add_test (tests, keeps_layers_inside_when_idle);
}
