#include "pipeline.h"

#include <gst/check/gstcheck.h>

#include "context.h"

GstElement *
pipeline_new (const gchar *format, ...)
{
  g_autofree gchar *launch = FORMAT_ARGUMENTS (format);
  g_autoptr (GError) error = NULL;
  GstElement *pipeline = gst_parse_launch (launch, &error);

  fail_if (error, "%s: %s", launch, error ? error->message : "");
  context_share (pipeline);
  return gst_object_ref_sink (pipeline);
}

gchar *
message_take_text (GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  if (!message)
    return NULL;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    gst_message_parse_warning (message, &error, NULL);
  gst_message_unref (message);
  return error ? g_strdup (error->message) : NULL;
}

gchar *
pipeline_error (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  GstMessage *end = gst_bus_timed_pop_filtered (bus, PATIENCE, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  fail_unless (end, "the pipeline neither ended nor failed");
  gst_element_set_state (pipeline, GST_STATE_NULL);
  /* A pipeline that never left the NULL state has not flushed its bus. */
  gst_bus_set_flushing (bus, TRUE);
  gst_bus_set_flushing (bus, FALSE);
  return message_take_text (end);
}

gchar *
effects_error (const gchar *format, ...)
{
  g_autofree gchar *effects = FORMAT_ARGUMENTS (format);
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=32,height=24 ! glfxbin name=fx ! "
      "fakesink");
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");

  g_object_set (bin, "effects", effects, NULL);
  return pipeline_error (pipeline);
}
