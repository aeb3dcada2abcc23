/* A neural network in ONNX that takes one picture. The build picks onnxruntime.c or opencv.cc. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct GlfxNetwork GlfxNetwork;

GlfxNetwork *glfx_network_new (GBytes *model, GError **error);
void glfx_network_free (GlfxNetwork *network);

typedef struct {
  /* NULL for the only output. */
  const gchar *name;
  gsize length;
  /* Where glfx_network_run() writes the output's `length` values. */
  gfloat *values;
} GlfxTensor;

/* @input is three planes of floats. Fails unless the network has all these outputs, of these
 * lengths. Several threads may call this at once, and each run takes one core. */
gboolean glfx_network_run (GlfxNetwork *network, gfloat *input, gint width, gint height,
    const GlfxTensor *outputs, gsize n_outputs, GError **error);

G_END_DECLS
