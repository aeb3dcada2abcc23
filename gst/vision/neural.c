#include "vision/neural.h"

typedef struct {
  /* The model stays loaded from one stream to the next, until the NULL state. */
  GlfxModel model;
} GlfxNeuralPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GlfxNeural, glfx_neural, GLFX_TYPE_ANALYSER)

static GlfxNeuralPrivate *
get_private (gpointer self)
{
  return glfx_neural_get_instance_private (self);
}

static gboolean
prepare (GlfxAnalyser *self, GlfxStream *stream, GError **error)
{
  GlfxModel *model = &get_private (self)->model;
  g_autofree gchar *own = NULL;

  g_object_get (self, "model", &own, NULL);

  const gboolean is_loaded =
      glfx_model_load (model, &GLFX_NEURAL_GET_CLASS (self)->model, own, error);
  stream->network = model->network;
  return is_loaded;
}

static GError *
explain (GlfxAnalyser *self, const GError *fault)
{
  if (g_error_matches (fault, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS))
    return g_error_copy (fault);
  return g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, GLFX_MODEL_FAULT,
      get_private (self)->model.advice, fault->message);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_READY_TO_NULL)
    glfx_model_clear (&get_private (element)->model);
  return GST_ELEMENT_CLASS (glfx_neural_parent_class)->change_state (element, transition);
}

static void
finalize (GObject *object)
{
  glfx_model_clear (&get_private (object)->model);
  G_OBJECT_CLASS (glfx_neural_parent_class)->finalize (object);
}

static void
glfx_neural_class_init (GlfxNeuralClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  GLFX_ANALYSER_CLASS (klass)->prepare = prepare;
  GLFX_ANALYSER_CLASS (klass)->explain = explain;
  glfx_analyser_install_text (
      GLFX_ANALYSER_CLASS (klass), "model", "Another ONNX file of the usual model's layout", NULL);
}

static void
glfx_neural_init (GlfxNeural *self)
{
}
