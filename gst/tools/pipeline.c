#include "pipeline.h"

#include <gio/gio.h>
#include <gst/video/gstvideosink.h>
#include <stdio.h>
#include <string.h>

#define BLAME_KEY "glfx-render-blame"
#define POLL_INTERVAL (100 * GST_MSECOND)

gboolean
fail (GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (G_IO_ERROR, G_IO_ERROR_FAILED, format, arguments));
  va_end (arguments);
  return FALSE;
}

static const gchar *
package_of (const gchar *factory)
{
  static const struct {
    const gchar *element;
    const gchar *package;
  } packages[] = {
    { "glfxbin", "glfx, or add its folder to GST_PLUGIN_PATH" },
    { "x264enc", "gstreamer1.0-plugins-ugly" },
    { "x265enc", "gstreamer1.0-plugins-bad" },
    { "avenc_aac", "gstreamer1.0-libav" },
    { "avenc_prores_ks", "gstreamer1.0-libav" },
    { "glimagesink", "gstreamer1.0-gl" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (packages); i++) {
    if (g_str_equal (factory, packages[i].element))
      return packages[i].package;
  }
  return "gstreamer1.0-plugins-base and gstreamer1.0-plugins-good";
}

gboolean
pipeline_require (const gchar *factory, GError **error)
{
  g_autoptr (GstElement) found = gst_element_factory_make (factory, NULL);

  return found ||
      fail (error, "GStreamer has no element '%s': install %s", factory, package_of (factory));
}

GstElement *
pipeline_append (GstBin *pipeline, GstPad **tail, const gchar *factory, GError **error)
{
  if (!pipeline_require (factory, error))
    return NULL;

  GstElement *element = gst_element_factory_make (factory, NULL);
  gst_bin_add (pipeline, element);

  g_autoptr (GstPad) sink = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstPad) source = gst_element_get_static_pad (element, "src");
  if (*tail && GST_PAD_LINK_FAILED (gst_pad_link (*tail, sink))) {
    fail (error, "the element '%s' does not take this kind of video", factory);
    return NULL;
  }
  *tail = source;
  return element;
}

gboolean
pipeline_append_caps (GstBin *pipeline, GstPad **tail, GstCaps *caps, GError **error)
{
  GstElement *filter = pipeline_append (pipeline, tail, "capsfilter", error);

  if (filter)
    g_object_set (filter, "caps", caps, NULL);
  return filter != NULL;
}

void
pipeline_blame (GstElement *element, const gchar *verb, const gchar *path)
{
  g_object_set_data_full (
      G_OBJECT (element), BLAME_KEY, g_strdup_printf ("cannot %s '%s': ", verb, path), g_free);
}

static const gchar *
blame_for (GstObject *object)
{
  for (; object; object = GST_OBJECT_PARENT (object)) {
    const gchar *blame = g_object_get_data (G_OBJECT (object), BLAME_KEY);
    if (blame)
      return blame;
  }
  return "";
}

static gboolean
fail_with_message (GstMessage *message, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree gchar *debug = NULL;

  gst_message_parse_error (message, &cause, &debug);
  /* These have a stock text, and their reason on the last line of the details. */
  gboolean vague = g_error_matches (cause, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE) ||
      g_error_matches (cause, GST_STREAM_ERROR, GST_STREAM_ERROR_MUX) ||
      g_error_matches (cause, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED);
  if (g_error_matches (cause, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND) &&
      GST_IS_VIDEO_SINK (message->src)) {
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED, "the window was closed");
    return FALSE;
  }

  const gchar *reason = vague && debug ? strrchr (debug, '\n') : NULL;
  return fail (
      error, "%s%s", blame_for (GST_MESSAGE_SRC (message)), reason ? reason + 1 : cause->message);
}

gboolean
pipeline_set_state (GstBin *pipeline, GstElement *element, GstState state, GError **error)
{
  if (gst_element_set_state (element, state) != GST_STATE_CHANGE_FAILURE)
    return TRUE;

  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR);
  return message ? fail_with_message (message, error) : fail (error, "the pipeline did not start");
}

/* Other elements warn of much that does no harm. A warning about an effect's settings says that it
 * has not done what it was asked to. */
static gboolean
heed_warning (GstMessage *message, GError **error)
{
  g_autoptr (GError) warning = NULL;

  gst_message_parse_warning (message, &warning, NULL);
  if (!g_str_has_prefix (GST_MESSAGE_SRC_NAME (message), "glfx"))
    return FALSE;
  if (g_error_matches (warning, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS))
    return fail (error, "%s", warning->message);
  fprintf (stderr, "glfx-render: %s%s\n", warning->message,
      g_error_matches (warning, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT)
          ? "; a .png keeps it, and with --alpha a .webm or .mov"
          : "");
  return FALSE;
}

gboolean
pipeline_poll (GstBin *pipeline, GstMessageType type, GError **error)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), POLL_INTERVAL, type | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    return fail_with_message (message, error);
  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    return heed_warning (message, error);
  return message != NULL;
}
