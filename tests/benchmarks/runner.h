/* Pushes one frame through a case's elements again and again, and times it. */
#pragma once

#include <gst/gl/gl.h>

#include "cases.h"

typedef struct BenchRunner BenchRunner;

/* Starts and warms up the case's elements, which draw with @context. */
BenchRunner *bench_runner_new (const BenchCase *bench_case, GstGLContext *context, GError **error);
void bench_runner_free (BenchRunner *runner);

/* Times a few more frames, each until the GL work for it has finished. */
gboolean bench_runner_run_round (BenchRunner *runner, GError **error);

gdouble bench_runner_get_median_ms (BenchRunner *runner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchRunner, bench_runner_free)
