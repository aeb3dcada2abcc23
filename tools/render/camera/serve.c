#include "camera/serve.h"

#include "camera/mode.h"
#include "camera/outlet.h"
#include "frames.h"
#include "interrupt.h"
#include "pipeline.h"
#include "report.h"
#include "run.h"

/* With no GPU, the effects are much quicker if they keep the input's format. */
#define SINK \
  "videoconvert dither=none ! appsink name=sink max-buffers=1 drop=true enable-last-sample=false"
#define FORMAT "video/x-raw,format=YUY2,colorimetry=bt601,interlace-mode=progressive"
/* A browser closes a camera and opens it again as a call begins. */
#define LINGER G_TIME_SPAN_SECOND

typedef struct {
  const Job *job;
  Outlet *outlet;
  /* Of what it gives. The size is 0 until the first frame has come. */
  GstVideoInfo info;
} Server;

gboolean
path_is_camera (const gchar *output)
{
  return g_str_has_prefix (output, OUTLET_PIPEWIRE_PREFIX) ||
      g_regex_match_simple ("^/dev/video\\d+$", output, G_REGEX_RAW, 0) || path_is_device (output);
}

static Outlet *
open_outlet (const gchar *output, GError **error)
{
  if (!g_str_has_prefix (output, OUTLET_PIPEWIRE_PREFIX))
    return outlet_new_loopback (output, error);
#ifdef HAVE_PIPEWIRE
  const gchar *name = output + strlen (OUTLET_PIPEWIRE_PREFIX);
  return outlet_new_pipewire (*name ? name : "glfx", error);
#else
  fail (error,
      "this glfx-render was built without PipeWire: install libpipewire-0.3-dev, and build it "
      "again");
  return NULL;
#endif
}

static gboolean
pass_on (Server *self, GstSample *sample, GError **error)
{
  GstVideoInfo info;

  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  /* Two pixels of YUY2 share their chroma, so an odd last one has a whole pair's room. */
  info.width = GST_ROUND_UP_2 (info.width);
  if (self->info.width == 0) {
    self->info = info;
    if (!self->outlet->start (self->outlet, &info, error))
      return FALSE;
    say ("the camera '%s' is ready, at %dx%d; Ctrl-C stops it", self->job->output, info.width,
        info.height);
  }
  return (info.width == self->info.width && info.height == self->info.height)
      ? self->outlet->write (self->outlet, gst_sample_get_buffer (sample), error)
      : fail (error, "the frames have changed their size, which a camera cannot");
}

/* Plays the input until nobody reads it. The first time, that may be after one frame, which shows
 * that the effects work and gives the size. */
static gboolean
play (Server *self, Run *run, GError **error)
{
  const AVFrame *first = run->sources->input.first;

  if (!run_build (run, first && frame_is_wide (first) ? TONE_MAPPING SINK : SINK, error))
    return FALSE;

  g_autoptr (GstElement) sink = pipeline_get (run->pipeline, "sink");
  g_autoptr (GstCaps) caps = gst_caps_from_string (FORMAT);
  gint64 last_read = self->info.width > 0 ? g_get_monotonic_time () : -LINGER;
  gboolean is_read = FALSE;

  g_object_set (sink, "caps", caps, "sync", first != NULL, NULL);
  run_play_in_time (run, error);
  while (!*error && interrupt_count () == 0 &&
      (self->info.width == 0 || g_get_monotonic_time () < last_read + LINGER)) {
    g_autoptr (GstSample) sample =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), POLL_INTERVAL);

    if (run_poll_in_a_loop (run, 0, error) && (!sample || pass_on (self, sample, error)) &&
        self->info.width > 0 && self->outlet->poll (self->outlet, &is_read, error) && is_read)
      last_read = g_get_monotonic_time ();
  }
  return !*error;
}

gboolean
serve (const Job *job, Session *session, GError **error)
{
  Server self = { job, open_outlet (job->output, error) };
  gboolean is_read = TRUE;

  if (!self.outlet)
    return FALSE;
  do {
    g_auto (Run) run = { NULL };

    if (!is_read)
      g_usleep (POLL_INTERVAL / GST_USECOND / 2);
    else if (run_open (&run, job, session, TRUE, error))
      play (&self, &run, error);
  } while (!*error && interrupt_count () == 0 && self.outlet->poll (self.outlet, &is_read, error));
  self.outlet->free (self.outlet);
  return !*error;
}
