/* A libavfilter graph of one input and one output, for pictures or sound. */
#pragma once

#include <libavfilter/avfilter.h>

#include "libav.h"

typedef struct {
  /* In FFmpeg's syntax. It must hold no text of the user's. */
  gchar *description;
  /* The samples in each frame of sound that comes out, or 0 for any number. */
  gint frame_size;
  /* The frames that have come out. */
  GQueue frames;

  /*< private >*/
  AVFilterGraph *graph;
  AVFilterContext *sink;
  gchar *input;
} Filter;

/* NULL flushes the graph. A frame after that, or one of another format, gets a new graph. */
gboolean filter_run (Filter *self, AVFrame *frame, GError **error);
void filter_clear (Filter *self);
