#include "camera/serve.h"

#include <libavutil/imgutils.h>

#include "camera/mode.h"
#include "camera/outlet.h"
#include "filter.h"
#include "frames.h"
#include "inputs/findings.h"
#include "interrupt.h"
#include "pipeline.h"
#include "report.h"
#include "run.h"

#define SINK "appsink name=sink max-buffers=1 drop=true enable-last-sample=false"
/* With no GPU, the effects are much quicker if they keep the input's format, so the usual ones are
 * converted afterwards. videoconvert cannot do that, as it leaves full range as it is. */
#define FORMATS                                                            \
  "video/x-raw,format=YUY2,colorimetry=bt601,interlace-mode=progressive; " \
  "video/x-raw,format={I420,Y42B,NV12},interlace-mode=progressive"
#define CONVERSION "scale=ceil(iw/2)*2:ih:out_color_matrix=bt601:out_range=tv,format=yuyv422"
/* A browser closes a camera and opens it again as a call begins. */
#define LINGER G_TIME_SPAN_SECOND

typedef struct {
  const Job *job;
  Outlet *outlet;
  Filter conversion;
  /* A label in `roi` or `centre-on` that no analyser looks for, or NULL. */
  const gchar *unsought;
  /* The format that goes out. Its size is 0 until the first frame has come. */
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

static const gchar *
find_unmarked (GstBuffer *frame, const GPtrArray *labels)
{
  for (guint i = 0; i < labels->len; i++) {
    g_autofree gchar *label = g_ascii_strdown (labels->pdata[i], -1);

    if (!g_str_equal (label, "*") && !glfx_buffer_has_mark (frame, label))
      return labels->pdata[i];
  }
  return NULL;
}

/* The bin waits five seconds for a detector before it complains, and meanwhile hides nothing. Here
 * every detector is the bin's own, so one frame tells. */
static void
check_marks (GstElement *bin, GstSample *sample, gpointer data)
{
  Server *self = data;
  const Needs *needs = &self->job->needs;
  GstBuffer *frame = gst_sample_get_buffer (sample);
  const gchar *label = find_unmarked (frame, needs->labels);

  if (!label && needs->takes_all && !glfx_buffer_iterate_marks (frame, &(gpointer){ NULL }))
    label = "*";
  self->unsought = label ? label : find_unmarked (frame, needs->framed);
  g_signal_handlers_disconnect_by_data (bin, self);
}

static GstBuffer *
convert (Server *self, GstSample *sample, const GstVideoInfo *info, GError **error)
{
  if (GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_YUY2)
    return gst_buffer_ref (gst_sample_get_buffer (sample));

  g_autoptr (AVFrame) frame = frame_new_for (info);
  if (!frame_map_sample (frame, sample, error) || !filter_run (&self->conversion, frame, error))
    return NULL;

  g_autoptr (AVFrame) packed = g_queue_pop_head (&self->conversion.frames);
  const gint row = 2 * packed->width;
  guint8 *bytes = g_malloc_n (row, packed->height);
  av_image_copy_plane (bytes, row, packed->data[0], packed->linesize[0], row, packed->height);
  return gst_buffer_new_wrapped (bytes, (gsize) row * packed->height);
}

static gboolean
pass_on (Server *self, GstSample *sample, GError **error)
{
  GstVideoInfo info;

  if (self->unsought)
    return fail (error, "nothing looks for the label '%s': check its spelling, as in roi=face",
        self->unsought);
  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));

  g_autoptr (GstBuffer) frame = convert (self, sample, &info, error);
  if (!frame)
    return FALSE;
  /* Two pixels of YUY2 share their chroma, so an odd last one has a whole pair's room. */
  info.width = GST_ROUND_UP_2 (info.width);
  if (self->info.width == 0) {
    gst_video_info_set_format (&self->info, GST_VIDEO_FORMAT_YUY2, info.width, info.height);
    self->info.fps_n = info.fps_n;
    self->info.fps_d = info.fps_d;
    if (!self->outlet->start (self->outlet, &self->info, error))
      return FALSE;
    say ("the camera '%s' is ready, at %dx%d; Ctrl-C stops it", self->job->output, info.width,
        info.height);
  }
  return (info.width == self->info.width && info.height == self->info.height)
      ? self->outlet->write (self->outlet, frame, error)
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
  g_autoptr (GstCaps) caps = gst_caps_from_string (FORMATS);
  gint64 last_read = self->info.width > 0 ? g_get_monotonic_time () : -LINGER;
  gboolean is_read = FALSE;

  g_object_set (sink, "caps", caps, "sync", first != NULL, NULL);
  g_signal_connect (run->effects, "analysed", G_CALLBACK (check_marks), self);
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
  self.conversion.description = g_strdup (CONVERSION);
  do {
    g_auto (Run) run = { NULL };

    if (!is_read)
      g_usleep (POLL_INTERVAL / GST_USECOND / 2);
    else if (run_open (&run, job, session, TRUE, error))
      play (&self, &run, error);
  } while (!*error && interrupt_count () == 0 && self.outlet->poll (self.outlet, &is_read, error));
  filter_clear (&self.conversion);
  self.outlet->free (self.outlet);
  return !*error;
}
