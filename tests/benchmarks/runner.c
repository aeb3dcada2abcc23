#include "runner.h"

#include <gst/check/gstharness.h>
#include <gst/gl/gstglfuncs.h>

enum {
  WARM_UP_FRAMES = 3,
  FRAMES_PER_ROUND = 3,
};

/* Coloured rings that get finer toward the edges, so no renderer finds a flat area to skip. */
#define DETAILED_PICTURE "videotestsrc num-buffers=1 pattern=chroma-zone-plate kx2=400 ky2=400"

struct BenchRunner {
  GstGLContext *context;
  GstSample *input;
  GstHarness *harness;
  GstBus *bus;
  GArray *times; /* of GstClockTime, one per frame */
};

/* The elements find the context through its display. */
static void
share_context (GstElement *element, GstGLContext *context)
{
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
make_input (const BenchCase *bench_case, GstGLContext *context, GError **error)
{
  g_autofree gchar *launch = g_strdup_printf (
      DETAILED_PICTURE " ! %s ! fakesink name=sink", bench_case_get_input (bench_case));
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
check_output (BenchRunner *runner, GstBuffer *output, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (output, 0);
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
process_frame (BenchRunner *runner, GError **error)
{
  gst_harness_push (runner->harness, gst_buffer_ref (gst_sample_get_buffer (runner->input)));
  g_autoptr (GstBuffer) output = gst_harness_try_pull (runner->harness);
  if (!output) {
    set_error_from_bus (runner->bus, error);
    return FALSE;
  }

  gst_gl_context_thread_add (runner->context, finish_gl, NULL);
  return check_output (runner, output, error);
}

BenchRunner *
bench_runner_new (const BenchCase *bench_case, GstGLContext *context, GError **error)
{
  g_autoptr (GstElement) bin = gst_parse_bin_from_description_full (
      bench_case->launch, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!bin)
    return NULL;
  gst_object_ref_sink (bin);

  GstSample *input = make_input (bench_case, context, error);
  if (!input)
    return NULL;

  g_autoptr (BenchRunner) runner = g_new0 (BenchRunner, 1);
  runner->context = gst_object_ref (context);
  runner->input = input;
  runner->times = g_array_new (FALSE, FALSE, sizeof (GstClockTime));
  runner->bus = gst_bus_new ();
  gst_element_set_bus (bin, runner->bus);
  share_context (bin, context);

  GstCaps *caps = gst_sample_get_caps (input);
  runner->harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_sink_caps (runner->harness, gst_caps_ref (caps));
  gst_harness_set_src_caps (runner->harness, gst_caps_ref (caps));

  for (guint i = 0; i < WARM_UP_FRAMES; i++) {
    if (!process_frame (runner, error))
      return NULL;
  }
  return g_steal_pointer (&runner);
}

void
bench_runner_free (BenchRunner *runner)
{
  gst_harness_teardown (runner->harness);
  gst_object_unref (runner->bus);
  gst_sample_unref (runner->input);
  gst_object_unref (runner->context);
  g_array_unref (runner->times);
  g_free (runner);
}

gboolean
bench_runner_run_round (BenchRunner *runner, GError **error)
{
  for (guint i = 0; i < FRAMES_PER_ROUND; i++) {
    const GstClockTime start = gst_util_get_timestamp ();
    if (!process_frame (runner, error))
      return FALSE;

    const GstClockTime time = gst_util_get_timestamp () - start;
    g_array_append_val (runner->times, time);
  }
  return TRUE;
}

static gint
compare_times (gconstpointer a, gconstpointer b)
{
  const GstClockTime *first = a, *second = b;

  return (*first > *second) - (*first < *second);
}

gdouble
bench_runner_get_median_ms (BenchRunner *runner)
{
  g_array_sort (runner->times, compare_times);
  return (gdouble) g_array_index (runner->times, GstClockTime, runner->times->len / 2) /
      GST_MSECOND;
}
