#include "runner.h"

#include <gst/check/gstharness.h>
#include <gst/gl/gstglfuncs.h>

#define BOX_SIZE 96
#define MIN_ROUND_FRAMES 3
#define MIN_ROUND_TIME (200 * GST_MSECOND)

struct BenchRunner {
  GstGLContext *context;
  GstSample *input;
  guint n_boxes;
  GstBuffer *output;
  GstHarness *harness;
  GstBus *bus;
  GArray *times; /* of GstClockTime, one per frame */
};

GstGLContext *
bench_context_new (GError **error)
{
  g_setenv ("GST_GL_WINDOW", "egl-device", FALSE);

  g_autoptr (GstGLDisplay) display = gst_gl_display_new ();
  g_autoptr (GstGLContext) context = gst_gl_context_new (display);
  if (!gst_gl_context_create (context, NULL, error))
    return NULL;

  GST_OBJECT_LOCK (display);
  gst_gl_display_add_context (display, context);
  GST_OBJECT_UNLOCK (display);
  return g_steal_pointer (&context);
}

static void
describe (GstGLContext *context, gpointer text)
{
  const GstGLFuncs *gl = context->gl_vtable;

  g_string_printf (text, "%s, %s", gl->GetString (GL_RENDERER), gl->GetString (GL_VERSION));
}

gchar *
bench_context_describe (GstGLContext *context)
{
  GString *text = g_string_new (NULL);

  gst_gl_context_thread_add (context, describe, text);
  return g_string_free (text, FALSE);
}

/* The elements find the context through its display. */
static void
share_context (GstElement *element, GstGLContext *context)
{
  if (!context)
    return;

  g_autoptr (GstContext) shared = gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, TRUE);
  gst_context_set_gl_display (shared, context->display);
  gst_element_set_context (element, shared);
}

static void
set_error_from_bus (GstBus *bus, GError **error)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);

  if (message)
    gst_message_parse_error (message, error, NULL);
  else
    g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "no frame came out");
}

static GstSample *
make_input (const gchar *source, GstGLContext *context, GError **error)
{
  g_autofree gchar *launch = g_strconcat (source, " ! fakesink name=sink", NULL);
  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (launch, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!pipeline)
    return NULL;

  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GstSample *sample = NULL;

  share_context (pipeline, context);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  g_object_get (sink, "last-sample", &sample, NULL);
  if (!sample)
    set_error_from_bus (GST_ELEMENT_BUS (pipeline), error);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return sample;
}

static void
finish_gl (GstGLContext *context, gpointer unused)
{
  context->gl_vtable->Finish ();
}

/* Refuses an output for which the time would mean nothing. */
static gboolean
check_output (BenchRunner *runner, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (runner->output, 0);
  const gchar *fault = NULL;

  if (memory == gst_buffer_peek_memory (gst_sample_get_buffer (runner->input), 0))
    fault = "the frame passed through untouched";
  else if (gst_is_gl_memory (memory) &&
      GST_GL_BASE_MEMORY_CAST (memory)->context != runner->context)
    fault = "the frame was drawn in another GL context";

  if (fault)
    g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, fault);
  return !fault;
}

static gboolean
is_in_gl (BenchRunner *runner)
{
  return gst_is_gl_memory (gst_buffer_peek_memory (gst_sample_get_buffer (runner->input), 0));
}

/* In system memory, the frame is written afresh into the elements' own pool, as a decoder would. */
static GstBuffer *
next_input (BenchRunner *runner, const GstVideoInfo *info)
{
  GstBuffer *original = gst_sample_get_buffer (runner->input), *buffer;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  if (is_in_gl (runner)) {
    /* Copying a sync meta, and freeing it, would each make a trip to the GL thread. */
    buffer = gst_buffer_copy_region (original, GST_BUFFER_COPY_MEMORY, 0, -1);
  } else {
    GstVideoFrame from, to;

    buffer = gst_harness_create_buffer (runner->harness, info->size);
    if (!gst_video_frame_map (&from, info, original, GST_MAP_READ) ||
        !gst_video_frame_map (&to, info, buffer, GST_MAP_WRITE))
      g_error ("Cannot map a frame");
    gst_video_frame_copy (&to, &from);
    gst_video_frame_unmap (&to);
    gst_video_frame_unmap (&from);
  }

  for (guint i = 0; i < runner->n_boxes; i++)
    gst_buffer_add_video_region_of_interest_meta (buffer, "face",
        g_rand_int_range (random, 0, info->width - BOX_SIZE),
        g_rand_int_range (random, 0, info->height - BOX_SIZE), BOX_SIZE, BOX_SIZE);
  return buffer;
}

/* A download may be put off until the pixels are read. */
static void
wait_for_output (BenchRunner *runner)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (runner->harness->sinkpad);
  GstVideoInfo info;
  GstVideoFrame frame;

  if (is_in_gl (runner))
    gst_gl_context_thread_add (runner->context, finish_gl, NULL);
  else if (gst_video_info_from_caps (&info, caps) &&
      gst_video_frame_map (&frame, &info, runner->output, GST_MAP_READ))
    gst_video_frame_unmap (&frame);
}

static gboolean
process_frame (BenchRunner *runner, GstClockTime *time, GError **error)
{
  GstVideoInfo info;

  gst_video_info_from_caps (&info, gst_sample_get_caps (runner->input));
  gst_clear_buffer (&runner->output);

  GstBuffer *input = next_input (runner, &info);
  const GstClockTime start = gst_util_get_timestamp ();
  gst_harness_push (runner->harness, input);
  runner->output = gst_harness_try_pull (runner->harness);
  if (!runner->output) {
    set_error_from_bus (runner->bus, error);
    return FALSE;
  }

  wait_for_output (runner);
  *time = gst_util_get_timestamp () - start;
  return check_output (runner, error);
}

BenchRunner *
bench_runner_new (
    const gchar *source, const gchar *launch, guint n_boxes, GstGLContext *context, GError **error)
{
  g_autoptr (GstElement) bin =
      gst_parse_bin_from_description_full (launch, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!bin)
    return NULL;
  gst_object_ref_sink (bin);

  GstSample *input = make_input (source, context, error);
  if (!input)
    return NULL;

  g_autoptr (BenchRunner) runner = g_new0 (BenchRunner, 1);
  runner->context = context;
  runner->input = input;
  runner->n_boxes = n_boxes;
  runner->times = g_array_new (FALSE, FALSE, sizeof (GstClockTime));
  runner->bus = gst_bus_new ();
  gst_element_set_bus (bin, runner->bus);
  share_context (bin, context);

  GstCaps *caps = gst_sample_get_caps (input);
  GstCaps *any_size = gst_caps_copy (caps);
  gst_structure_remove_fields (gst_caps_get_structure (any_size, 0), "width", "height", NULL);
  runner->harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_sink_caps (runner->harness, any_size);
  gst_harness_set_src_caps (runner->harness, gst_caps_ref (caps));

  for (guint i = 0; i < BENCH_WARM_UP_FRAMES; i++) {
    GstClockTime unused;

    if (!process_frame (runner, &unused, error))
      return NULL;
  }
  return g_steal_pointer (&runner);
}

void
bench_runner_free (BenchRunner *runner)
{
  gst_clear_buffer (&runner->output);
  gst_harness_teardown (runner->harness);
  gst_object_unref (runner->bus);
  gst_sample_unref (runner->input);
  g_array_unref (runner->times);
  g_free (runner);
}

gboolean
bench_runner_run_frame (BenchRunner *runner, GError **error)
{
  GstClockTime time;

  if (!process_frame (runner, &time, error))
    return FALSE;
  g_array_append_val (runner->times, time);
  return TRUE;
}

gboolean
bench_runner_run_round (BenchRunner *runner, GError **error)
{
  const GstClockTime start = gst_util_get_timestamp ();

  for (guint i = 0; bench_round_goes_on (start, i); i++) {
    if (!bench_runner_run_frame (runner, error))
      return FALSE;
  }
  return TRUE;
}

static gint
compare_times (gconstpointer a, gconstpointer b)
{
  const GstClockTime *first = a, *second = b;

  return (*first > *second) - (*first < *second);
}

/* After a pause, threads take a few frames to spread over the cores and to fill the caches. */
gboolean
bench_round_goes_on (GstClockTime start, guint n_frames)
{
  return n_frames < MIN_ROUND_FRAMES || gst_util_get_timestamp () - start < MIN_ROUND_TIME;
}

gdouble
bench_median_ms (GArray *times)
{
  g_array_sort (times, compare_times);

  const GstClockTime median = g_array_index (times, GstClockTime, times->len / 2);
  return (gdouble) median / GST_MSECOND;
}

gdouble
bench_runner_get_median_ms (BenchRunner *runner)
{
  return bench_median_ms (runner->times);
}

gdouble
bench_runner_get_worst_ms (BenchRunner *runner)
{
  g_array_sort (runner->times, compare_times);
  return (gdouble) g_array_index (runner->times, GstClockTime, runner->times->len - 1) /
      GST_MSECOND;
}

GstBuffer *
bench_runner_get_output (BenchRunner *runner)
{
  return runner->output;
}
