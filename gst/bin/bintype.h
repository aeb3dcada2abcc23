/* GlfxBin's instance, which bin.c and routing.c both work on.
 *
 *   sink ------ adapter --+
 *                         +-- layers -- glfxgroup -- adapter -- src
 *   sink_NAME - adapter --+
 */
#pragma once

#include <gst/gst.h>

G_DECLARE_FINAL_TYPE (GlfxBin, glfx_bin, GLFX, BIN, GstBin)

struct _GlfxBin {
  GstBin parent;
  GstPad *sink, *src;
  GstElement *layers, *group, *download;

  /* Under the object lock. */
  GstClockTime latency;
  gdouble layer_timeout;
  gchar *renderer;
};
