/* GlfxBin's instance, which bin.c and routing.c both work on.
 *
 *   sink - analysers - [ adapter ] --+
 *                                    +-- layers -- glfxgroup -- adapter -- src
 *   sink_NAME ---------- adapter ----+
 *
 * The inner caps always say GL memory, but a frame in system memory stays there. The group moves it
 * itself, since only that knows how much of it must move.
 *
 * Analysers hold frames back, and routes must change in step with the frames. So the first adapter
 * is in a bin of its own, whose pad is routed in place of the outer one.
 */
#pragma once

#include "element/host.h"

G_DECLARE_FINAL_TYPE (GlfxBin, glfx_bin, GLFX, BIN, GstBin)

typedef struct GlfxAnalysis GlfxAnalysis;

struct _GlfxBin {
  GstBin parent;
  /* The sink pad is that of the inner bin. */
  GstPad *sink, *src;
  GlfxAnalysis *analysis;
  GstElement *layers, *group, *download;
  GlfxHost host;

  /* Under the object lock. */
  GstClockTime latency;
  gdouble layer_timeout;
  gchar *renderer;
};
