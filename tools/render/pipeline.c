#include "pipeline.h"

#include <gio/gio.h>
#include <gst/video/gstvideosink.h>

#include "report.h"

gboolean
pipeline_require_plugin (GError **error)
{
  g_autoptr (GstElement) found = gst_element_factory_make ("glfxbin", NULL);

  return found ||
      fail (error,
          "GStreamer has no element 'glfxbin': install glfx, or add its folder to GST_PLUGIN_PATH");
}

GstElement *
pipeline_new (const gchar *description, GError **error)
{
  GstElement *pipeline =
      gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (!pipeline)
    g_prefix_error (error,
        "install gstreamer1.0-gl, gstreamer1.0-plugins-base and gstreamer1.0-plugins-good: ");
  return pipeline ? gst_object_ref_sink (pipeline) : NULL;
}

GstElement *
pipeline_get (GstElement *pipeline, const gchar *name)
{
  return GST_ELEMENT (gst_child_proxy_get_child_by_name (GST_CHILD_PROXY (pipeline), name));
}

void
pipeline_feed (GstElement *appsrc, void (*feed) (GstAppSrc *, guint, gpointer),
    gboolean (*seek) (GstAppSrc *, guint64, gpointer), gpointer data)
{
  g_object_set (
      appsrc, "format", GST_FORMAT_TIME, "stream-type", GST_APP_STREAM_TYPE_SEEKABLE, NULL);
  gst_app_src_set_callbacks (
      GST_APP_SRC (appsrc), &(GstAppSrcCallbacks){ feed, NULL, seek }, data, NULL);
}

gboolean
pipeline_set_state (GstElement *pipeline, GstState state, GError **error)
{
  if (gst_element_set_state (pipeline, state) != GST_STATE_CHANGE_FAILURE)
    return TRUE;
  pipeline_poll (pipeline, 0, error);
  return !*error && fail (error, "the pipeline did not start");
}

static void
heed_error (GstMessage *message, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree gchar *debug = NULL;

  gst_message_parse_error (message, &cause, &debug);
  /* "Internal data stream error" gives its real reason on the last line of the details. */
  const gchar *reason = debug && g_error_matches (cause, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED)
      ? strrchr (debug, '\n')
      : NULL;
  if (g_error_matches (cause, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND) &&
      GST_IS_VIDEO_SINK (message->src))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED, "the window was closed");
  else
    fail (error, "%s%s", reason ? reason + 1 : cause->message,
        g_str_has_prefix (cause->message, NO_LAYER) ? ", which --layer NAME=FILE does" : "");
}

/* Other elements warn of much that does no harm. A warning about an effect's settings says that it
 * has not done what it was asked to. */
static void
heed_warning (GstMessage *message, GError **error)
{
  g_autoptr (GError) warning = NULL;

  gst_message_parse_warning (message, &warning, NULL);
  if (!g_str_has_prefix (GST_MESSAGE_SRC_NAME (message), "glfx"))
    return;
  if (g_error_matches (warning, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS))
    fail (error, "%s", warning->message);
  else
    say ("%s%s", warning->message,
        g_error_matches (warning, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT)
            ? "; a .png keeps it, and with --alpha a .webm or .mov"
            : "");
}

gboolean
pipeline_poll (GstElement *pipeline, GstClockTime timeout, GError **error)
{
  for (; !*error; timeout = 0) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
        timeout, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

    if (!message || GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
      return message != NULL;
    (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR ? heed_error : heed_warning) (message, error);
  }
  return FALSE;
}
