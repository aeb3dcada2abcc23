/* What the benchmark measures, and the limits that it is held to. */
#pragma once

#include <glib.h>

typedef struct {
  const gchar *label;
  /* The elements under test, as for gst-launch. Their output has the format of their input. */
  const gchar *launch;
  /* Bounds on this case's time in units; 0 is none. */
  gdouble at_most;
  gdouble at_least;
  /* The label of the earlier case whose time is the unit. NULL is the first case, a copy. */
  const gchar *unit;
  /* What follows videotestsrc to make the frame. NULL is 1080p RGBA in GL memory. */
  const gchar *input;
  /* Regions of interest on the frame. */
  guint n_boxes;
} BenchCase;

extern const BenchCase bench_cases[];
extern const gsize bench_n_cases;

const BenchCase *bench_case_get_unit (const BenchCase *bench_case);
const gchar *bench_case_get_input (const BenchCase *bench_case);
