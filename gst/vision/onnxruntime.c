#define _GNU_SOURCE
#include "vision/network.h"

#include <onnxruntime_c_api.h>
#include <string.h>

#define MAX_OUTPUTS 16

struct GlfxNetwork {
  const OrtApi *api;
  OrtEnv *environment;
  OrtSession *session;
  OrtMemoryInfo *memory;
  /* The runtime's default allocator, which owns the two names below. */
  OrtAllocator *allocator;
  gchar *input, *first_output;
};

/* Takes @status, which is NULL for success. */
static gboolean
check (const GlfxNetwork *network, OrtStatus *status, GError **error)
{
  if (!status)
    return TRUE;

  g_autofree gchar *text = g_utf8_make_valid (network->api->GetErrorMessage (status), -1);
  g_set_error_literal (
      error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, g_strdelimit (text, "\n", ' '));
  network->api->ReleaseStatus (status);
  return FALSE;
}

/* YuNet works at any size, but its file declares an input of 640x640, and the runtime has no option
 * to ignore that. So this returns a copy of the protobuf in which those two dim_value fields are
 * replaced by dim_param fields of the same length, which in ONNX stand for any size. */
static guint8 *
free_the_size (GBytes *model)
{
  static const gchar fixed[] = "\x0a\x03\x08\x80\x05\x0a\x03\x08\x80\x05",
                     named[] = "\x0a\x03\x12\x01h\x0a\x03\x12\x01w";
  const gsize size = g_bytes_get_size (model);
  guint8 *copy = g_memdup2 (g_bytes_get_data (model, NULL), size);
  guint8 *place = copy ? memmem (copy, size, fixed, sizeof fixed - 1) : NULL;

  if (place)
    memcpy (place, named, sizeof named - 1);
  return copy;
}

static gboolean
open_session (GlfxNetwork *self, GBytes *model, GError **error)
{
  const OrtApi *api = self->api;
  g_autofree guint8 *bytes = free_the_size (model);
  OrtSessionOptions *options = NULL;
  const gboolean is_open =
      check (self, api->CreateEnv (ORT_LOGGING_LEVEL_FATAL, "glfx", &self->environment), error) &&
      check (self, api->CreateSessionOptions (&options), error) &&
      check (self, api->SetIntraOpNumThreads (options, 1), error) &&
      check (self, api->SetSessionLogSeverityLevel (options, ORT_LOGGING_LEVEL_FATAL), error) &&
      check (self,
          api->CreateSessionFromArray (
              self->environment, bytes, g_bytes_get_size (model), options, &self->session),
          error);

  api->ReleaseSessionOptions (options);
  return is_open;
}

GlfxNetwork *
glfx_network_new (GBytes *model, GError **error)
{
  GlfxNetwork *self = g_new0 (GlfxNetwork, 1);
  const OrtApi *api = self->api = OrtGetApiBase ()->GetApi (ORT_API_VERSION);

  if (!api) {
    g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
        "ONNX Runtime is older than the one that glfx was built with");
    g_free (self);
    return NULL;
  }
  if (!open_session (self, model, error) ||
      !check (self, api->CreateCpuMemoryInfo (OrtDeviceAllocator, OrtMemTypeDefault, &self->memory),
          error) ||
      !check (self, api->GetAllocatorWithDefaultOptions (&self->allocator), error) ||
      !check (self, api->SessionGetInputName (self->session, 0, self->allocator, &self->input),
          error) ||
      !check (self,
          api->SessionGetOutputName (self->session, 0, self->allocator, &self->first_output),
          error))
    g_clear_pointer (&self, glfx_network_free);
  return self;
}

void
glfx_network_free (GlfxNetwork *network)
{
  if (network->allocator) {
    network->allocator->Free (network->allocator, network->input);
    network->allocator->Free (network->allocator, network->first_output);
  }
  network->api->ReleaseMemoryInfo (network->memory);
  network->api->ReleaseSession (network->session);
  network->api->ReleaseEnv (network->environment);
  g_free (network);
}

static gboolean
copy_result (const GlfxNetwork *self, OrtValue *result, const GlfxTensor *output, GError **error)
{
  const OrtApi *api = self->api;
  OrtTensorTypeAndShapeInfo *shape = NULL;
  ONNXTensorElementDataType type;
  gsize length;
  void *values;
  const gboolean is_read = check (self, api->GetTensorTypeAndShape (result, &shape), error) &&
      check (self, api->GetTensorElementType (shape, &type), error) &&
      check (self, api->GetTensorShapeElementCount (shape, &length), error) &&
      check (self, api->GetTensorMutableData (result, &values), error);

  api->ReleaseTensorTypeAndShapeInfo (shape);
  if (!is_read)
    return FALSE;
  if (type != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || length != output->length) {
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "an output has another size");
    return FALSE;
  }
  memcpy (output->values, values, length * sizeof (gfloat));
  return TRUE;
}

gboolean
glfx_network_run (GlfxNetwork *network, gfloat *input, gint width, gint height,
    const GlfxTensor *outputs, gsize n_outputs, GError **error)
{
  const OrtApi *api = network->api;
  const int64_t shape[] = { 1, 3, height, width };
  const gchar *names[MAX_OUTPUTS];
  OrtValue *picture = NULL, *results[MAX_OUTPUTS] = { NULL };

  g_assert (n_outputs <= MAX_OUTPUTS);
  for (gsize i = 0; i < n_outputs; i++)
    names[i] = outputs[i].name ? outputs[i].name : network->first_output;

  gboolean good = check (network,
                      api->CreateTensorWithDataAsOrtValue (network->memory, input,
                          sizeof (gfloat[3]) * width * height, shape, G_N_ELEMENTS (shape),
                          ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &picture),
                      error) &&
      check (network,
          api->Run (network->session, NULL, (const gchar *const[]){ network->input },
              (const OrtValue *const[]){ picture }, 1, names, n_outputs, results),
          error);
  for (gsize i = 0; i < n_outputs; i++) {
    good = good && copy_result (network, results[i], &outputs[i], error);
    api->ReleaseValue (results[i]);
  }
  api->ReleaseValue (picture);
  return good;
}
