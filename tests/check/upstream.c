/* Stock elements between a detector and a redaction. Either the face is covered, or the stream
 * stops with an error that names the element. Which of the two depends on GStreamer's version. */

#include "suite.h"

#define SOURCE                                              \
  "videotestsrc name=camera pattern=black num-buffers=6 ! " \
  "video/x-raw,format=RGBA,width=64,height=48"
#define SINK "video/x-raw,format=RGBA ! fakesink name=sink signal-handoffs=true"

static const Box face = { 8, 6, 16, 12 };

/* Paints a white face, from the third frame on. */
static GstPadProbeReturn
detect (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *frame = info->data = gst_buffer_make_writable (info->data);

  if (GST_BUFFER_OFFSET (frame) < 2)
    return GST_PAD_PROBE_OK;
  for (gint y = face.y; y < face.y + face.height; y++)
    gst_buffer_memset (frame, 4 * (y * 64 + face.x), 0xff, 4 * face.width);
  gst_buffer_add_video_region_of_interest_meta (
      frame, "face", face.x, face.y, face.width, face.height);
  return GST_PAD_PROBE_OK;
}

typedef struct {
  gint frames, with_face, with_fill;
} Tally;

/* The fill is red. */
static void
look (GstElement *sink, GstBuffer *buffer, GstPad *pad, Tally *tally)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstSample) frame = gst_sample_new (buffer, caps, NULL, NULL);
  g_autoptr (Picture) picture = frame_decode (frame);
  gboolean has_face = FALSE, has_fill = FALSE;

  FOR_EACH_PIXEL (picture, x, y) {
    has_face |= (*picture_at (picture, x, y))[1] > 0.5;
    has_fill |= (*picture_at (picture, x, y))[0] > 0.9;
  }
  tally->frames++;
  tally->with_face += has_face;
  tally->with_fill += has_fill;
}

static gchar *
run (const gchar *between, const gchar *roi, Tally *tally)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new (SOURCE " ! %s ! glfxbin effects=\"redact detect=false roi=%s roi-margin=0.2 "
                           "fill-colour=#ff0000\" ! " SINK,
          between, roi);
  g_autoptr (GstElement) camera = gst_bin_get_by_name (GST_BIN (pipeline), "camera");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  gst_pad_add_probe (camera->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, detect, NULL, NULL);
  g_signal_connect (sink, "handoff", G_CALLBACK (look), tally);
  return pipeline_error (pipeline);
}

#define GL "video/x-raw(memory:GLMemory)"

/* Those that may not be refused come first. */
static const struct {
  const gchar *between, *may_refuse;
} paths[] = {
  { "queue ! videoconvert ! video/x-raw,format=I420" },
  { "videoscale ! video/x-raw,width=128,height=96" },
  { "videoflip ! videocrop ! videobalance hue=0.1" },
  { "videorate ! video/x-raw,framerate=13/1" },
  { "videoconvert ! jpegenc ! jpegdec" },
  { "alpha" },
  { "videoconvert ! video/x-raw,format=I420 ! deinterlace mode=interlaced" },

  { "glupload ! " GL " ! input-selector" },
  { "glupload ! queue ! glcolorbalance hue=0.1 ! gldownload" },
  { "videoflip method=rotate-180", "videoflip" },
  { "videoflip method=clockwise ! queue", "videoflip" },
  { "videocrop left=10", "videocrop" },
  { "aspectratiocrop aspect-ratio=1/1", "videocrop" },
  { "videobox left=-20", "videobox" },
  { "compositor background=black sink_0::xpos=20", "compositor" },
  { "videoscale ! video/x-raw,width=192,height=48,pixel-aspect-ratio=1/1", "videoscale" },
  { "rtpvrawpay ! rtpvrawdepay", "rtpvrawpay" },
  { "glupload ! glshader", "glshader" },
  { "glupload ! gleffects_mirror", "gleffects" },
  { "glupload ! glcolorscale ! " GL ",width=128,height=96", "glcolorscale" },
};

GST_START_TEST (the_face_is_covered_or_the_element_is_named)
{
  Tally tally = { 0 };
  g_autofree gchar *error = run (paths[__i__].between, "face", &tally);

  fail_if (tally.with_face, "after %s, the face shows in %d frames", paths[__i__].between,
      tally.with_face);
  if (error && paths[__i__].may_refuse)
    assert_mentions (error, paths[__i__].may_refuse);
  else
    fail_unless (!error && tally.with_fill > 0 && tally.with_fill < tally.frames, "after %s: %s",
        paths[__i__].between, error);
}
GST_END_TEST

GST_START_TEST (a_deinterlacer_may_take_pixels_from_the_next_frames)
{
  Tally tally = { 0 };
  g_autofree gchar *error =
      run ("videoconvert ! video/x-raw,format=I420 ! deinterlace mode=interlaced method=yadif",
          "face", &tally);

  fail_if (error, "%s", error);
  fail_unless (tally.frames > 0 && tally.with_face == 0);
  fail_unless_equals_int (tally.with_fill, tally.frames);
}
GST_END_TEST

GST_START_TEST (other_labels_may_be_lost)
{
  Tally tally = { 0 };
  g_autofree gchar *error = run ("videocrop left=2", "plate", &tally);

  fail_if (error, "%s", error);
  fail_unless_equals_int (tally.with_face, 4);
}
GST_END_TEST

/* The frame on which `roi` is first set has already passed glupload unwatched. */
GST_START_TEST (a_frame_that_came_unwatched_is_in_doubt)
{
  g_autoptr (Rig) rig = rig_new ("glfxredact region-x=0.9");
  g_autoptr (GstPad) upload = gst_pad_get_peer (rig->subject->sinkpads->data);
  g_autoptr (Picture) all = coverage_of_boxes (64, 48, &(Box){ 0, 0, 64, 48 }, 1);
  g_autoptr (Picture) expected = coverage_of_boxes (64, 48, &face, 1);

  picture_free (coverage_measure (rig, 64, 48, &face, 1));
  fail_unless_equals_int (upload->num_probes, 0);
  rig_set (rig, "region-x=0 roi=face detect=false roi-margin=0");

  g_autoptr (Picture) first = coverage_measure (rig, 64, 48, &face, 1);
  g_autoptr (Picture) second = coverage_measure (rig, 64, 48, &face, 1);
  assert_within (first, all, 0, "the first frame");
  assert_within (second, expected, 0, "the next");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, the_face_is_covered_or_the_element_is_named, paths);
  tcase_add_test (tests, a_deinterlacer_may_take_pixels_from_the_next_frames);
  tcase_add_test (tests, other_labels_may_be_lost);
  tcase_add_test (tests, a_frame_that_came_unwatched_is_in_doubt);
}
