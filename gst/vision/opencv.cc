#include "vision/network.h"

#include <map>
#include <memory>
#include <mutex>
#include <opencv2/dnn.hpp>

/* A cv::dnn::Net serves one thread at a time, and is slow to change its input size. So one is made
 * for each size and each thread that needs it, and kept in `idle` between runs. */
struct GlfxNetwork {
  std::vector<uchar> model;
  std::mutex lock;
  std::multimap<std::pair<gint, gint>, cv::dnn::Net> idle;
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
glfx_network_new (GBytes *model, GError **error)
try {
  const auto *start = static_cast<const uchar *> (g_bytes_get_data (model, nullptr));
  std::vector<uchar> bytes (start, start + g_bytes_get_size (model));

  /* A file that is no model is refused now, before there is a frame. */
  cv::dnn::readNetFromONNX (bytes);
  return new GlfxNetwork{ std::move (bytes), {}, {} };
} catch (const std::exception &cause) {
  refuse (cause, error);
  return nullptr;
}

void
glfx_network_free (GlfxNetwork *network)
{
  delete network;
}

static cv::dnn::Net
take_net (GlfxNetwork *network, std::pair<gint, gint> size)
{
  std::unique_lock locker (network->lock);
  auto idle = network->idle.extract (size);

  locker.unlock ();
  return idle ? idle.mapped () : cv::dnn::readNetFromONNX (network->model);
}

gboolean
glfx_network_run (GlfxNetwork *network, gfloat *input, gint width, gint height,
    const GlfxTensor *outputs, gsize n_outputs, GError **error)
try {
  cv::dnn::Net net = take_net (network, { width, height });
  std::vector<cv::String> names;
  std::vector<cv::Mat> results;

  for (gsize i = 0; i < n_outputs; i++)
    names.emplace_back (
        outputs[i].name ? outputs[i].name : net.getUnconnectedOutLayersNames ().at (0));
  net.setInput (cv::Mat (std::vector<int>{ 1, 3, height, width }, CV_32F, input));
  net.forward (results, names);
  for (gsize i = 0; i < n_outputs; i++) {
    const cv::Mat &result = results.at (i);

    if (result.type () != CV_32F || result.total () != outputs[i].length)
      throw std::runtime_error ("its output " + names[i] + " has another size");
    std::copy_n (result.ptr<gfloat> (), outputs[i].length, outputs[i].values);
  }

  const std::lock_guard locker (network->lock);
  network->idle.emplace (std::pair (width, height), net);
  return TRUE;
} catch (const std::exception &cause) {
  refuse (cause, error);
  return FALSE;
}
