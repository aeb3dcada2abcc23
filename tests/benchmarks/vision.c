/* Times glfxfaces and glfxperson beside their bare networks. Run it on one core. */

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include "vision/network.h"

enum {
  ROUNDS = 15,
  FRAMES = 10,
};

#define MAX_RATIO 1.3

static const struct {
  const gchar *element, *model;
  gint width, height, input_width, input_height;

} cases[] = {
  { "glfxfaces", "face_detection_yunet_2023mar.onnx", 640, 360, 640, 384 },
  { "glfxperson", "selfie_segmentation.onnx", 640, 480, 256, 256 },
};

static gint
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

static gdouble
get_median_ms (gint64 times[ROUNDS])
{
  qsort (times, ROUNDS, sizeof *times, compare_times);
  const gint64 median = times[ROUNDS / 2];

  return median / 1e3 / FRAMES;
}

static void
run_bare (GlfxNetwork *network, gsize index)
{
  const gsize cells = (gsize) cases[index].input_width * cases[index].input_height / 64;
  GlfxTensor faces[] = { { "cls_8", cells }, { "obj_8", cells }, { "bbox_8", 4 * cells },
    { "cls_16", cells / 4 }, { "obj_16", cells / 4 }, { "bbox_16", cells },
    { "cls_32", cells / 16 }, { "obj_32", cells / 16 }, { "bbox_32", cells / 4 } };
  GlfxTensor person = { NULL, cells * 64 };
  GError *error = NULL;

  if (!glfx_network_run (
          network, index == 0 ? faces : &person, index == 0 ? G_N_ELEMENTS (faces) : 1, &error))
    g_error ("%s", error->message);
}

static gboolean
measure (gsize index)
{
  g_autofree gchar *path =
      g_build_filename (g_getenv ("GLFX_MODEL_PATH"), cases[index].model, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &error);
  g_autoptr (GBytes) model = file ? g_mapped_file_get_bytes (file) : NULL;
  GlfxNetwork *network = model
      ? glfx_network_new (model, cases[index].input_width, cases[index].input_height, &error)
      : NULL;
  gint64 bare[ROUNDS], whole[ROUNDS];
  GstVideoInfo info;

  if (!network) {
    g_printerr ("%s\n", error->message);
    return FALSE;
  }

  GstHarness *harness = gst_harness_new (cases[index].element);
  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420, cases[index].width, cases[index].height);
  gst_harness_set_src_caps (harness, gst_video_info_to_caps (&info));

  g_autoptr (GstBuffer) frame = gst_buffer_new_and_alloc (info.size);
  gst_buffer_memset (frame, 0, 100, info.size);
  for (guint round = 0; round < ROUNDS; round++) {
    const gint64 start = g_get_monotonic_time ();

    for (guint i = 0; i < FRAMES; i++)
      run_bare (network, index);
    bare[round] = g_get_monotonic_time () - start;
    for (guint i = 0; i < FRAMES; i++)
      gst_buffer_unref (gst_harness_push_and_pull (harness, gst_buffer_ref (frame)));
    whole[round] = g_get_monotonic_time () - start - bare[round];
  }
  gst_harness_teardown (harness);
  glfx_network_free (network);

  const gdouble ms = get_median_ms (whole), ratio = ms / get_median_ms (bare);
  g_print ("%-10s %dx%d %6.2f ms %5.2f x its network  at most %g%s\n", cases[index].element,
      info.width, info.height, ms, ratio, MAX_RATIO, ratio > MAX_RATIO ? "  MISSED" : "");
  return ratio <= MAX_RATIO;
}

int
main (int argc, char **argv)
{
  gboolean good = TRUE;

  gst_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    good &= measure (i);
  return !good;
}
