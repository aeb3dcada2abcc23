/* Runs live video for a long time, with every analyser, a live mask and changing effects.
 *
 *   glfx-soak MINUTES
 *
 * Fails if a frame is lost or comes out untreated, on any warning, or if memory grows. */

#include <gst/video/video.h>
#include <stdlib.h>
#include <unistd.h>

#define RATE 15
#define FRAMES_PER_SWAP 25
/* Resident memory in the last quarter may exceed that in the second by this much. */
#define MAX_GROWTH 1.03

#define PIPELINE                                                                     \
  "videotestsrc name=camera is-live=true horizontal-speed=2 "                        \
  "! video/x-raw,format=I420,width=320,height=180,framerate=15/1 "                   \
  "! glfxbin effects=\"overlay image=docs/pictures/sources/astronaut.jpg width=0.8 " \
  "animate=x:sine(-0.8,1,11)\" ! glfxfaces ! queue ! glfxperson ! glfxbodies "       \
  "! glfxfollow box=100,40,60,60 ! glfxtext ! queue name=seen "                      \
  "! glfxbin name=fx ! fakesink name=screen "                                        \
  "videotestsrc is-live=true pattern=ball "                                          \
  "! video/x-raw,format=GRAY8,width=64,height=64,framerate=10/1 ! fx.sink_spot"

/* It makes the top left corner black, where the camera's picture hardly ever is. */
#define MARK " ! maskmix second=@spot tint=0xff000000 region-width=0.1 region-height=0.1"

static const gchar *const scenes[] = {
  "blur mask=@spot region-invert=true animate=radius:sine(0,60,7)" MARK,
  "redact style=mosaic roi=face,plate ! vignette animate=amount:sine(0,1,3)" MARK,
  "[ fireflies ! water | fog backdrop=false ]" MARK,
  "background ! fit width=180 height=240 ! grain" MARK,
  "background image=docs/pictures/sources/dusk.jpg ! fit zoom=1.4 centre-on=face" MARK,
  "redact roi=followed,text style=erase ! redact roi=person style=oval" MARK,
  "theatre subject=@person animate=centre-x:sine(0,1,5)" MARK,
  "redact roi=* style=blur region-feather=4 ! bloom mask=@spot mask-wave=0.05" MARK,
  "fit width=240 height=160 fill=crop ! redact roi=face ! frameblend ! sharpen" MARK,
  "motionblur animate=length:sine(0,40,4) ! pixelate animate=size:sine(0,20,3)" MARK,
  "shader modifier='gl_FragColor = max (gl_FragColor, texture2D (previous, v_texcoord));'" MARK,
};

typedef struct {
  GstElement *bin;
  guint64 n_frames, n_in, n_out, n_faults;
  /* The most in each quarter of the run. */
  gdouble resident_mib[4];
} Soak;

static gdouble
read_resident_mib (void)
{
  g_autofree gchar *text = NULL;

  if (!g_file_get_contents ("/proc/self/statm", &text, NULL, NULL))
    g_error ("Cannot read the size of this process");
  return g_ascii_strtod (strchr (text, ' '), NULL) * getpagesize () / (1 << 20);
}

static GstPadProbeReturn
feed (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Soak *soak = data;
  const guint64 frame = soak->n_in++;

  if (frame % FRAMES_PER_SWAP == 0)
    g_object_set (
        soak->bin, "effects", scenes[frame / FRAMES_PER_SWAP % G_N_ELEMENTS (scenes)], NULL);

  info->data = gst_buffer_make_writable (info->data);
  for (guint i = 0; i < frame % 4; i++)
    gst_buffer_add_video_region_of_interest_meta (
        info->data, "plate", frame * (i + 1) % 300, 50 * i, 10 + frame % 70, 40);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
inspect (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Soak *soak = data;
  const guint64 frame = soak->n_out++;
  gdouble *resident = &soak->resident_mib[frame * 4 / soak->n_frames];
  guint8 corner = 0;

  gst_buffer_extract (info->data, 0, &corner, 1);
  soak->n_faults += GST_BUFFER_OFFSET (info->data) != frame || corner != 16;
  if (frame % RATE == 0)
    *resident = MAX (*resident, read_resident_mib ());
  if (frame % (60 * RATE) == 0)
    g_print ("Minute %u: %.1f MiB\n", (guint) (frame / (60 * RATE)), read_resident_mib ());
  return GST_PAD_PROBE_OK;
}

static void
watch (GstElement *pipeline, const gchar *name, GstPadProbeCallback callback, Soak *soak)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (pipeline), name);

  gst_pad_add_probe (
      g_list_last (element->pads)->data, GST_PAD_PROBE_TYPE_BUFFER, callback, soak, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  guint64 minutes;

  gst_init (&argc, &argv);
  g_autoptr (GstElement) pipeline = gst_parse_launch (PIPELINE, &error);
  if (error ||
      !g_ascii_string_to_unsigned (argc == 2 ? argv[1] : "", 10, 1, 100000, &minutes, &error)) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autoptr (GstElement) camera = gst_bin_get_by_name (GST_BIN (pipeline), "camera");
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
  Soak soak = { bin, minutes * 60 * RATE };

  g_object_set (camera, "num-buffers", (gint) soak.n_frames, NULL);
  watch (pipeline, "seen", feed, &soak);
  watch (pipeline, "screen", inspect, &soak);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  /* Popping by type also drops the other messages, which would pile up. */
  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
      GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  gst_element_set_state (pipeline, GST_STATE_NULL);

  if (GST_MESSAGE_TYPE (end) != GST_MESSAGE_EOS) {
    gst_structure_get (gst_message_get_structure (end), "gerror", G_TYPE_ERROR, &error, NULL);
    g_printerr ("%s\n", error->message);
  }
  g_print ("%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " frames came out, %" G_GUINT64_FORMAT
           " wrong; %.1f MiB in the second quarter and %.1f in the last\n",
      soak.n_out, soak.n_frames, soak.n_faults, soak.resident_mib[1], soak.resident_mib[3]);
  return soak.n_out == soak.n_frames && soak.n_faults == 0 &&
          soak.resident_mib[3] <= soak.resident_mib[1] * MAX_GROWTH
      ? EXIT_SUCCESS
      : EXIT_FAILURE;
}
