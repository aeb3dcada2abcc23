/* Hides boxes that the application supplies, as it would from its own detector:
 *
 *   hide-boxes IN.png OUT.png X,Y,WIDTH,HEIGHT...
 */
#include <gst/video/video.h>
#include <stdlib.h>

static GstPadProbeReturn
attach_boxes (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const GArray *boxes = data;
  GstBuffer *frame = info->data = gst_buffer_make_writable (info->data);

  for (guint i = 0; i < boxes->len; i++) {
    const GstVideoRectangle *box = &g_array_index (boxes, GstVideoRectangle, i);
    gst_buffer_add_video_region_of_interest_meta (frame, "face", box->x, box->y, box->w, box->h);
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
parse_box (const gchar *text, GstVideoRectangle *box)
{
  g_auto (GStrv) parts = g_strsplit (text, ",", -1);
  guint64 values[4];

  if (g_strv_length (parts) != G_N_ELEMENTS (values))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++) {
    if (!g_ascii_string_to_unsigned (parts[i], 10, 0, G_MAXINT, &values[i], NULL))
      return FALSE;
  }
  *box = (GstVideoRectangle){ values[0], values[1], values[2], values[3] };
  return TRUE;
}

static void
set_location (GstElement *pipeline, const gchar *name, const gchar *path)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (pipeline), name);

  g_object_set (element, "location", path, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));
  g_autoptr (GError) error = NULL;
  GstVideoRectangle box;

  gst_init (&argc, &argv);
  for (gint i = 3; i < argc && parse_box (argv[i], &box); i++)
    g_array_append_val (boxes, box);
  if (argc < 4 || boxes->len != argc - 3u) {
    g_printerr ("Usage: hide-boxes IN.png OUT.png X,Y,WIDTH,HEIGHT...\n");
    return EXIT_FAILURE;
  }

  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "filesrc name=in ! pngdec ! glfxbin name=fx detect=false effects=\"redact roi=face\" ! pngenc"
      " ! filesink name=out",
      &error);
  if (!error) {
    g_autoptr (GstElement) effects = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
    g_autoptr (GstPad) pad = gst_element_get_static_pad (effects, "sink");
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, attach_boxes, boxes, NULL);
    set_location (pipeline, "in", argv[1]);
    set_location (pipeline, "out", argv[2]);

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, &error, NULL);
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }

  if (error)
    g_printerr ("hide-boxes: %s\n", error->message);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
