/* The element of glfxbin that joins the layers to the main video. On the main video's own thread,
 * it waits for each layer's frame and attaches it as a GlfxLayerMeta. */
#pragma once

#include <gst/gst.h>

#define GLFX_LAYER_PAD_PREFIX "sink_"

/* Has the request pads sink_NAME, for frames in a format that the effects read. */
#define GLFX_TYPE_LAYERS (glfx_layers_get_type ())
G_DECLARE_FINAL_TYPE (GlfxLayers, glfx_layers, GLFX, LAYERS, GstElement)

/* How long a live layer is waited for, and how old its frame may be as a mask. */
void glfx_layers_set_timing (GlfxLayers *layers, GstClockTime latency, GstClockTime timeout);
