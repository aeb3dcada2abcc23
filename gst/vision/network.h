/* A neural network in ONNX, run by OpenCV on inputs of one size. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct GlfxNetwork GlfxNetwork;

GlfxNetwork *glfx_network_new (GBytes *model, gint width, gint height, GError **error);
void glfx_network_free (GlfxNetwork *network);

/* Three planes of floats, which start as zeros and keep what is written to them. */
gfloat *glfx_network_get_input (GlfxNetwork *network);

typedef struct {
  /* NULL for the last output. */
  const gchar *name;
  gsize length;
  /* Set by a run, and valid until the next. */
  const gfloat *values;
} GlfxTensor;

/* Fails unless the network has all these outputs, of these lengths. */
gboolean glfx_network_run (
    GlfxNetwork *network, GlfxTensor *outputs, gsize n_outputs, GError **error);

G_END_DECLS
