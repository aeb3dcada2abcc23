/* Pushes one frame through some elements again and again, and times it. */
#pragma once

#include <gst/gl/gl.h>

enum {
  BENCH_WARM_UP_FRAMES = 3
};

/* Whether a round that began at @start needs more than @n_frames. */
gboolean bench_round_goes_on (GstClockTime start, guint n_frames);

/* Of an array of GstClockTime. */
gdouble bench_median_ms (GArray *times);

typedef struct BenchRunner BenchRunner;

/* A context that needs no window system. */
GstGLContext *bench_context_new (GError **error);
gchar *bench_context_describe (GstGLContext *context);

/* Starts and warms up the elements of @launch. The frame is the first from @source, with @n_boxes
 * regions of interest added. Both are written as for gst-launch, and draw with @context, which must
 * outlive the runner and is NULL for elements without GL. */
BenchRunner *bench_runner_new (
    const gchar *source, const gchar *launch, guint n_boxes, GstGLContext *context, GError **error);
void bench_runner_free (BenchRunner *runner);

/* Times a few more frames, each until the GL work for it has finished. */
gboolean bench_runner_run_round (BenchRunner *runner, GError **error);
gboolean bench_runner_run_frame (BenchRunner *runner, GError **error);

gdouble bench_runner_get_median_ms (BenchRunner *runner);
gdouble bench_runner_get_worst_ms (BenchRunner *runner);
GstBuffer *bench_runner_get_output (BenchRunner *runner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchRunner, bench_runner_free)
