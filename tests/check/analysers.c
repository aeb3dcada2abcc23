/* What holds for every element of glfxvision: through restarts, at any size and any setting, and
 * beside another. */
#include <gdk-pixbuf/gdk-pixbuf.h>

#include "effects.h"
#include "frame.h"
#include "suite.h"

enum {
  WIDTH = 192,
  HEIGHT = 128,
  FRAMES = 3,
};

static const gchar *const analysers[] = { "glfxfaces", "glfxbodies", "glfxperson",
  "glfxfollow box=35%,10%,25%,35%", "glfxtext" };

static gboolean
can_run (gint index)
{
  g_autoptr (GstElement) element = gst_parse_launch (analysers[index], NULL);
  const gboolean starts =
      element && gst_element_set_state (element, GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE;

  if (element)
    gst_element_set_state (element, GST_STATE_NULL);
  return starts;
}

static GstHarness *
harness_new (gint index)
{
  g_autoptr (GstElement) element = gst_object_ref_sink (gst_parse_launch (analysers[index], NULL));

  return gst_harness_new_with_element (element, "sink", "src");
}

static GstSample *
portrait_new (gint width, gint height, const gchar *fields)
{
  g_autofree gchar *path =
      g_build_filename (g_getenv ("GLFX_SOURCE_DIR"), "docs/pictures/sources/astronaut.jpg", NULL);
  g_autoptr (GdkPixbuf) file = gdk_pixbuf_new_from_file (path, NULL);
  g_autoptr (GdkPixbuf) scaled = gdk_pixbuf_scale_simple (file, width, height, GDK_INTERP_BILINEAR);
  g_autoptr (Picture) picture = scene_flat (width, height, 0xff000000);

  FOR_EACH_PIXEL (picture, x, y) {
    const guint8 *rgb = gdk_pixbuf_read_pixels (scaled) +
        (gsize) y * gdk_pixbuf_get_rowstride (scaled) + 3 * (gsize) x;

    *picture_at (picture, x, y) = pixel_from_argb (0xff000000 | GST_READ_UINT24_BE (rgb));
  }
  return frame_encode (picture, fields);
}

/* Its boxes, and how many pixels of its mask are a person. */
static void
describe_findings (GString *text, GstBuffer *buffer, const GstVideoInfo *info)
{
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      const GstVideoRegionOfInterestMeta *box = (const GstVideoRegionOfInterestMeta *) meta;

      fail_unless (
          box->x + box->w <= (guint) info->width && box->y + box->h <= (guint) info->height);
      g_string_append_printf (text, "%u,%u,%u,%u ", box->x, box->y, box->w, box->h);
    } else if (meta->info == gst_meta_get_info ("GlfxMaskMeta")) {
      g_autoptr (GBytes) mask = NULL;
      gsize size, count = 0;

      gst_structure_get (gst_custom_meta_get_structure ((GstCustomMeta *) meta), "codes",
          G_TYPE_BYTES, &mask, NULL);
      for (const guint8 *codes = g_bytes_get_data (mask, &size); size > 0; size--)
        count += codes[size - 1] > 127;
      if (count > 0)
        g_string_append_printf (text, "%" G_GSIZE_FORMAT " ", count);
    }
  }
}

/* Seeks, and passes some copies of the frame, which must come out as they went in. */
static gchar *
analyse (GstHarness *harness, GstSample *frame)
{
  const GstVideoInfo info = frame_info (frame);
  GString *text = g_string_new (NULL);
  GstSegment segment;
  GstMapInfo map;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_set_src_caps (harness, gst_caps_ref (gst_sample_get_caps (frame)));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  for (GstClockTime i = 0; i < FRAMES; i++) {
    GstBuffer *copy = gst_buffer_copy_deep (gst_sample_get_buffer (frame));

    copy->pts = i * 40 * GST_MSECOND;
    fail_unless_equals_int (gst_harness_push (harness, copy), GST_FLOW_OK);
  }
  gst_harness_push_event (harness, gst_event_new_eos ());

  fail_unless_equals_int (gst_harness_buffers_in_queue (harness), FRAMES);
  gst_buffer_map (gst_sample_get_buffer (frame), &map, GST_MAP_READ);
  for (GstClockTime i = 0; i < FRAMES; i++) {
    g_autoptr (GstBuffer) output = gst_harness_pull (harness);

    fail_unless (output->pts == i * 40 * GST_MSECOND &&
        gst_buffer_memcmp (output, 0, map.data, map.size) == 0);
    describe_findings (text, output, &info);
  }
  gst_buffer_unmap (gst_sample_get_buffer (frame), &map);
  return g_string_free (text, FALSE);
}

/* An element, and what it finds in the portrait at first. */
typedef struct {
  GstHarness *harness;
  GstSample *portrait;
  gchar *first;
} Bench;

static Bench
bench_new (gint index, gboolean is_live)
{
  Bench bench = { harness_new (index), portrait_new (WIDTH, HEIGHT, "format=I420") };

  gst_harness_set_live (bench.harness, is_live);
  gst_harness_set_src_caps (bench.harness, gst_caps_ref (gst_sample_get_caps (bench.portrait)));
  bench.first = analyse (bench.harness, bench.portrait);
  fail_unless (*bench.first, "%s finds nothing", analysers[index]);
  return bench;
}

static void
bench_check (const Bench *bench)
{
  g_autofree gchar *again = analyse (bench->harness, bench->portrait);

  fail_unless_equals_string (again, bench->first);
}

static void
bench_clear (Bench *bench)
{
  gst_harness_teardown (bench->harness);
  gst_sample_unref (bench->portrait);
  g_free (bench->first);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bench, bench_clear)

GST_START_TEST (restarts_give_the_same_findings)
{
  skip_unless (can_run (__i__), "no glfxvision or models");
  g_auto (Bench) bench = bench_new (__i__, FALSE);

  for (gint trip = 0; trip < 20; trip++) {
    gst_element_set_state (bench.harness->element, trip % 2 ? GST_STATE_NULL : GST_STATE_READY);
    gst_element_set_state (bench.harness->element, GST_STATE_PLAYING);
    bench_check (&bench);
  }
}
GST_END_TEST

GST_START_TEST (any_size_after_any_other)
{
  static const struct {
    gint width, height;
    const gchar *fields;
  } shapes[] = { { 1, 1, "format=RGBA" }, { 1, 1, "format=I420" }, { 3, 5, "format=NV12" },
    { 2, 1, "format=YUY2" }, { 33, 31, "format=GRAY8" }, { 8191, 3, "format=I420" },
    { 2, 8192, "format=RGBA" }, { 23, 17, "format=RGBA,pixel-aspect-ratio=2147483647/1" },
    { 23, 17, "format=RGBA,pixel-aspect-ratio=1/2147483647" } };

  skip_unless (can_run (__i__), "no glfxvision or models");
  g_auto (Bench) bench = bench_new (__i__, FALSE);

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_autoptr (GstSample) frame =
        portrait_new (shapes[i].width, shapes[i].height, shapes[i].fields);

    g_free (analyse (bench.harness, frame));
  }
  bench_check (&bench);
}
GST_END_TEST

GST_START_TEST (each_property_at_its_ends)
{
  skip_unless (can_run (__i__), "no glfxvision or models");
  g_auto (Bench) bench = bench_new (__i__, FALSE);
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (bench.harness->element), &count);

  for (guint i = 0; i < count; i++) {
    if (G_IS_PARAM_SPEC_STRING (specs[i]) || G_IS_PARAM_SPEC_OBJECT (specs[i]))
      continue;
    for (const gdouble *share = (const gdouble[]){ 0, 1e-9, 1, -1 }; *share >= 0; share++) {
      knob_turn (bench.harness->element, specs[i], *share);
      g_free (analyse (bench.harness, bench.portrait));
    }
    knob_reset (bench.harness->element, specs[i]);
  }
  bench_check (&bench);
}
GST_END_TEST

static gpointer
check_often (gpointer bench)
{
  for (gint turn = 0; turn < 5; turn++)
    bench_check (bench);
  return NULL;
}

GST_START_TEST (two_do_not_disturb_each_other)
{
  skip_unless (can_run (__i__), "no glfxvision or models");
  g_auto (Bench) one = bench_new (__i__, FALSE);
  g_auto (Bench) other = bench_new (__i__, FALSE);
  GThread *thread = g_thread_new ("other", check_often, &other);

  check_often (&one);
  g_thread_join (thread);
}
GST_END_TEST

/* Downstream of a live analyser. It logs what comes, and keeps each frame until it gets a flow. */
typedef struct {
  GstHarness *harness;
  GstSample *frame;
  GAsyncQueue *flows;
  GString *log;
} Gate;

static GstPadProbeReturn
keep_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Gate *gate = data;

  if (!GST_IS_BUFFER (info->data)) {
    g_string_append (gate->log, GST_IS_EVENT (info->data) ? "event " : "query ");
    return GST_PAD_PROBE_OK;
  }

  g_autofree GstFlowReturn *flow = g_async_queue_pop (gate->flows);
  /* Time enough for anything that does not wait to overtake. */
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  g_string_append (gate->log, "frame ");
  gst_buffer_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = *flow;
  return GST_PAD_PROBE_HANDLED;
}

/* Downstream can finish the frame only after the push has returned. */
static GstFlowReturn
gate_pass (const Gate *gate, GstFlowReturn answer)
{
  const GstFlowReturn flow =
      gst_harness_push (gate->harness, gst_buffer_copy (gst_sample_get_buffer (gate->frame)));

  g_async_queue_push (gate->flows, g_memdup2 (&answer, sizeof answer));
  return flow;
}

GST_START_TEST (live_frames_overlap_and_keep_their_order)
{
  skip_unless (can_run (__i__), "no glfxvision or models");
  g_autoptr (GstSample) frame = portrait_new (WIDTH, HEIGHT, "format=I420");
  g_autoptr (GAsyncQueue) flows = g_async_queue_new_full (g_free);
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  GstHarness *harness = harness_new (__i__);
  Gate gate = { harness, frame, flows, log };

  gst_harness_set_src_caps (harness, gst_caps_ref (gst_sample_get_caps (frame)));
  gst_buffer_unref (
      gst_harness_push_and_pull (harness, gst_buffer_copy (gst_sample_get_buffer (frame))));
  /* On the peer, its stream lock would keep the order. */
  gst_pad_add_probe (harness->element->srcpads->data,
      GST_PAD_PROBE_TYPE_PUSH | GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM |
          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      keep_frame, &gate, NULL);

  fail_unless_equals_int (gate_pass (&gate, GST_FLOW_NOT_LINKED), GST_FLOW_OK);
  gst_harness_push_event (harness, gst_event_new_tag (gst_tag_list_new_empty ()));
  fail_unless_equals_int (gate_pass (&gate, GST_FLOW_OK), GST_FLOW_NOT_LINKED);
  gst_pad_peer_query (harness->srcpad, drain);
  fail_unless_equals_int (gate_pass (&gate, GST_FLOW_FLUSHING), GST_FLOW_OK);
  gst_harness_push_event (harness, gst_event_new_gap (0, 0));
  fail_unless_equals_int (gate_pass (&gate, GST_FLOW_OK), GST_FLOW_OK);
  gst_harness_push_event (harness, gst_event_new_segment_done (GST_FORMAT_TIME, 0));
  fail_unless_equals_string (log->str, "frame event frame query frame event frame event ");

  /* It stops with a frame on its way. */
  gate_pass (&gate, GST_FLOW_OK);
  gst_harness_teardown (harness);
}
GST_END_TEST

static gpointer
ask_to_drain (gpointer pad)
{
  g_autoptr (GstQuery) query = gst_query_new_drain ();

  g_usleep (100 * G_TIME_SPAN_MILLISECOND);
  gst_pad_query (pad, query);
  return NULL;
}

static GstPadProbeReturn
delay_frame (GstPad *pad, GstPadProbeInfo *info, gpointer steps)
{
  g_async_queue_push (steps, "begun");
  g_usleep (300 * G_TIME_SPAN_MILLISECOND);
  g_async_queue_push (steps, "ended");
  return GST_PAD_PROBE_DROP;
}

GST_START_TEST (a_stop_and_a_query_wait_for_the_same_live_frame)
{
  skip_unless (can_run (__i__), "no glfxvision or models");
  g_autoptr (GstSample) frame = portrait_new (WIDTH, HEIGHT, "format=I420");
  GstHarness *harness = harness_new (__i__);
  GstElement *element = harness->element;
  g_autoptr (GAsyncQueue) steps = g_async_queue_new ();

  gst_pad_add_probe (element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, delay_frame, steps, NULL);
  gst_harness_set_src_caps (harness, gst_caps_ref (gst_sample_get_caps (frame)));
  gst_harness_push (harness, gst_buffer_copy (gst_sample_get_buffer (frame)));
  g_async_queue_pop (steps);

  GThread *thread = g_thread_new ("query", ask_to_drain, element->sinkpads->data);
  gst_element_set_state (element, GST_STATE_NULL);
  fail_unless_equals_int (g_async_queue_length (steps), 1);
  g_thread_join (thread);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (live_frames_give_the_same_findings_after_a_seek)
{
  skip_unless (can_run (__i__), "no glfxvision or models");
  g_auto (Bench) bench = bench_new (__i__, TRUE);

  for (gint turn = 0; turn < 5; turn++)
    bench_check (&bench);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, live_frames_overlap_and_keep_their_order, analysers);
  tcase_add_loop_test (tests, a_stop_and_a_query_wait_for_the_same_live_frame, 0, 1);
  /* What the last one has read of live video depends on how fast it reads. */
  tcase_add_loop_test (
      tests, live_frames_give_the_same_findings_after_a_seek, 0, G_N_ELEMENTS (analysers) - 1);
  add_table_test (tests, restarts_give_the_same_findings, analysers);
  add_table_test (tests, any_size_after_any_other, analysers);
  add_table_test (tests, each_property_at_its_ends, analysers);
  add_table_test (tests, two_do_not_disturb_each_other, analysers);
}
