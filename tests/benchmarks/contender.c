/* One contender of race.py, in a process of its own so that its memory can be told apart.
 *
 *   glfx-contender gst|ffmpeg FILTER WIDTH HEIGHT
 *
 * Reads the I420 frame in.yuv, and prints what it draws with. Then, for each line on its input, it
 * runs a round and prints its median milliseconds so far. At the end it writes out.yuv. */

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
#include <stdio.h>

#include "runner.h"

static void
require (gboolean condition, const GError *error)
{
  if (!condition)
    g_error ("%s", error ? error->message : "The contender failed");
}

static gboolean
is_my_turn (void)
{
  fflush (stdout);
  return getchar () != EOF;
}

static void
race_gstreamer (const gchar *launch, const gchar *format, const GstVideoInfo *info)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstGLContext) context = strstr (launch, "gl") ? bench_context_new (&error) : NULL;
  g_autofree gchar *source = g_strdup_printf (
      "filesrc location=in.yuv ! rawvideoparse width=%d height=%d colorimetry=bt709 ! "
      "videoconvert ! video/x-raw,format=%s",
      info->width, info->height, format);

  require (!error, error);
  g_autoptr (BenchRunner) runner = bench_runner_new (source, launch, 0, context, &error);
  require (runner != NULL, error);

  g_autofree gchar *renderer = context ? bench_context_describe (context) : g_strdup ("CPU");
  printf ("%s\n", renderer);
  while (is_my_turn ()) {
    require (bench_runner_run_round (runner, &error), error);
    printf ("%f\n", bench_runner_get_median_ms (runner));
  }

  g_autofree gchar *pixels = g_malloc (info->size);
  gst_buffer_extract (bench_runner_get_output (runner), 0, pixels, info->size);
  require (g_file_set_contents ("out.yuv", pixels, info->size, &error), error);
}

static AVFilterGraph *
make_graph (const gchar *filter, const GstVideoInfo *info)
{
  g_autofree gchar *text = g_strdup_printf (
      "buffer@in=video_size=%dx%d:pix_fmt=yuv420p:time_base=1/30,%s,format=yuv420p,buffersink@out",
      info->width, info->height, filter);
  AVFilterGraph *graph = avfilter_graph_alloc ();
  AVFilterInOut *inputs, *outputs;

  require (avfilter_graph_parse2 (graph, text, &inputs, &outputs) >= 0, NULL);
  require (avfilter_graph_config (graph, NULL) >= 0, NULL);
  return graph;
}

/* The frame is FFmpeg's to overwrite, as one from a decoder would be. */
static GstClockTime
filter_frame (AVFilterGraph *graph, AVFrame *frame, const guint8 *pixels, const GstVideoInfo *info)
{
  const guint8 *planes[4] = { pixels, pixels + info->offset[1], pixels + info->offset[2] };

  static gint64 n_frames;

  av_frame_unref (frame);
  frame->pts = n_frames++;
  frame->format = AV_PIX_FMT_YUV420P;
  frame->width = info->width;
  frame->height = info->height;
  require (av_frame_get_buffer (frame, 0) >= 0, NULL);
  av_image_copy (
      frame->data, frame->linesize, planes, info->stride, frame->format, info->width, info->height);

  const GstClockTime start = gst_util_get_timestamp ();
  require (av_buffersrc_add_frame (avfilter_graph_get_filter (graph, "buffer@in"), frame) >= 0 &&
          av_buffersink_get_frame (avfilter_graph_get_filter (graph, "buffersink@out"), frame) >= 0,
      NULL);
  return gst_util_get_timestamp () - start;
}

static void
race_ffmpeg (const gchar *filter, const GstVideoInfo *info)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (GstClockTime));
  g_autoptr (GError) error = NULL;
  g_autofree gchar *contents = NULL;
  AVFilterGraph *graph = make_graph (filter, info);
  AVFrame *frame = av_frame_alloc ();

  require (g_file_get_contents ("in.yuv", &contents, NULL, &error), error);
  guint8 *pixels = (guint8 *) contents;
  for (guint i = 0; i < BENCH_WARM_UP_FRAMES; i++)
    filter_frame (graph, frame, pixels, info);

  printf ("CPU\n");
  while (is_my_turn ()) {
    const GstClockTime start = gst_util_get_timestamp ();

    for (guint i = 0; bench_round_goes_on (start, i); i++) {
      const GstClockTime time = filter_frame (graph, frame, pixels, info);

      g_array_append_val (times, time);
    }
    printf ("%f\n", bench_median_ms (times));
  }

  av_image_copy_to_buffer (pixels, info->size, (const guint8 *const *) frame->data, frame->linesize,
      frame->format, frame->width, frame->height, 1);
  require (g_file_set_contents ("out.yuv", contents, info->size, &error), error);
  av_frame_free (&frame);
  avfilter_graph_free (&graph);
}

int
main (int argc, char **argv)
{
  GstVideoInfo info;

  require (argc == 6, NULL);
  gst_init (NULL, NULL);
  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420, g_ascii_strtoull (argv[3], NULL, 10),
      g_ascii_strtoull (argv[4], NULL, 10));

  if (g_str_equal (argv[1], "ffmpeg"))
    race_ffmpeg (argv[2], &info);
  else
    race_gstreamer (argv[2], argv[5], &info);
  return 0;
}
