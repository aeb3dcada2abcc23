#include "vision/network.h"

#include <memory>
#include <opencv2/dnn.hpp>

struct GlfxNetwork {
  cv::dnn::Net net;
  cv::Mat input;
  std::vector<cv::Mat> outputs;
};

static void
refuse (const std::exception &cause, GError **error)
{
  const auto *own = dynamic_cast<const cv::Exception *> (&cause);
  g_autofree gchar *text = g_utf8_make_valid (own ? own->err.c_str () : cause.what (), -1);

  g_set_error_literal (
      error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, g_strdelimit (text, "\n", ' '));
}

GlfxNetwork *
glfx_network_new (GBytes *model, gint width, gint height, GError **error)
try {
  const std::vector<int> shape = { 1, 3, height, width };
  auto network = std::make_unique<GlfxNetwork> ();

  network->net = cv::dnn::readNetFromONNX (
      static_cast<const char *> (g_bytes_get_data (model, nullptr)), g_bytes_get_size (model));
  network->input = cv::Mat (shape, CV_32F, cv::Scalar (0));
  return network.release ();
} catch (const std::exception &cause) {
  refuse (cause, error);
  return nullptr;
}

void
glfx_network_free (GlfxNetwork *network)
{
  delete network;
}

gfloat *
glfx_network_get_input (GlfxNetwork *network)
{
  return network->input.ptr<gfloat> ();
}

gboolean
glfx_network_run (GlfxNetwork *network, GlfxTensor *outputs, gsize n_outputs, GError **error)
try {
  std::vector<cv::String> names;

  for (gsize i = 0; i < n_outputs; i++)
    names.emplace_back (
        outputs[i].name ? outputs[i].name : network->net.getUnconnectedOutLayersNames ().at (0));
  network->net.setInput (network->input);
  network->net.forward (network->outputs, names);
  for (gsize i = 0; i < n_outputs; i++) {
    const cv::Mat &output = network->outputs.at (i);

    if (output.type () != CV_32F || output.total () != outputs[i].length)
      throw std::runtime_error ("its output " + names[i] + " has another size");
    outputs[i].values = output.ptr<gfloat> ();
  }
  return TRUE;
} catch (const std::exception &cause) {
  refuse (cause, error);
  return FALSE;
}
