#include "preview.h"

#include <glib/gstdio.h>

#include "pipeline.h"

gboolean
preview_is_camera (const gchar *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISCHR (status.st_mode);
}

static void
link_decoded (GstElement *decoder, GstPad *pad, GstElement *next)
{
  gst_pad_link (pad, next->sinkpads->data);
}

gboolean
preview_open_camera (Input *input, GstBin *pipeline, GError **error)
{
  GstPad *tail = NULL;
  GstElement *camera = pipeline_append (pipeline, &tail, "v4l2src", error);
  GstElement *decoder = camera ? pipeline_append (pipeline, &tail, "decodebin", error) : NULL;
  GstElement *queue = decoder ? pipeline_append (pipeline, &input->video, "queue", error) : NULL;

  if (!queue)
    return FALSE;
  g_object_set (camera, "device", input->path, NULL);
  pipeline_blame (camera, "read", input->path);
  g_signal_connect (decoder, "pad-added", G_CALLBACK (link_decoded), queue);
  /* Slow effects lose frames rather than fall behind. */
  g_object_set (queue, "max-size-buffers", 1, NULL);
  gst_util_set_object_arg (G_OBJECT (queue), "leaky", "downstream");
  return TRUE;
}

gboolean
preview_add_sinks (GstBin *pipeline, GstPad *video, const Input *input, GError **error)
{
  GstPad *audio = g_list_nth_data (input->audio, input->default_audio);

  /* GL would otherwise draw where nobody sees it. */
  if (!g_getenv ("DISPLAY") && !g_getenv ("WAYLAND_DISPLAY"))
    return fail (error, "--preview needs a display, and there is neither X11 nor Wayland");

  if (!pipeline_append (pipeline, &video, "glimagesink", error))
    return FALSE;
  return !audio ||
      (pipeline_append (pipeline, &audio, "audioconvert", error) &&
          pipeline_append (pipeline, &audio, "audioresample", error) &&
          pipeline_append (pipeline, &audio, "autoaudiosink", error));
}
