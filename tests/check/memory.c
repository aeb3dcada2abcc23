/* What cameras and hardware decoders give glfxbin: other memory, and other caps features. */

#include "suite.h"

#include <fcntl.h>
#include <gst/allocators/allocators.h>

#define TINT "blur radius=0 tint=#ff8040"

static GstSample *
with_features (GstSample *frame, GstBuffer *buffer, const gchar *features)
{
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (frame));

  gst_caps_set_features (caps, 0, gst_caps_features_from_string (features));
  return gst_sample_new (buffer ? buffer : gst_sample_get_buffer (frame), caps, NULL, NULL);
}

static gint
is_glupload (gconstpointer item, gconstpointer unused)
{
  return strcmp (G_OBJECT_TYPE_NAME (g_value_get_object (item)), "GstGLUploadElement");
}

static gboolean
has_glupload (GstElement *bin)
{
  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (GST_BIN (bin));
  g_auto (GValue) found = G_VALUE_INIT;

  return gst_iterator_find_custom (elements, is_glupload, &found, NULL);
}

/* With no GPU there is no real DMABuf. A file stands in, which glupload cannot import and so maps.
 */
static GstBuffer *
copy_to_dmabuf (GstBuffer *buffer)
{
  g_autoptr (GstAllocator) allocator = gst_dmabuf_allocator_new ();
  GstBuffer *copy = gst_buffer_copy (buffer);
  g_autofree gpointer bytes = NULL;
  gsize size;

  gst_buffer_extract_dup (buffer, 0, gst_buffer_get_size (buffer), &bytes, &size);
  fail_unless (g_file_set_contents (temp_path ("frame"), bytes, size, NULL));
  gst_buffer_replace_all_memory (
      copy, gst_dmabuf_allocator_alloc (allocator, open (temp_path ("frame"), O_RDWR), size));
  return copy;
}

/* The stream changes to a DMABuf and back. Cameras also give one under plain caps. */
GST_START_TEST (a_dmabuf_goes_to_glupload)
{
  skip_unless (!GST_CHECK_VERSION (1, 24, 0), "glupload offers only the DRM formats of a GPU");
  skip_unless (gst_gl_context_get_gl_platform (context_get ()) == GST_GL_PLATFORM_EGL,
      "only EGL imports DMABufs");

  g_autoptr (Rig) rig =
      rig_new_bin ("redact roi=face detect=false roi-hold=0 roi-margin=0 region-width=0.5 ! " TINT);
  g_autoptr (Picture) white = scene_flat (32, 16, 0xffffffff);
  g_autoptr (Picture) expected = scene_edge (32, 16, 24, 0xff000000, 0xffff8040);
  g_autoptr (GstSample) plain = frame_encode (white, "format=NV12");

  const gboolean is_gpu = !context_is_llvmpipe () || strstr (g_getenv ("GLFX_DEBUG"), "as-gpu");

  frame_add_boxes (plain, "face", &(Box){ 16, 0, 8, 16 }, 1);

  g_autoptr (GstBuffer) dmabuf = copy_to_dmabuf (gst_sample_get_buffer (plain));
  g_autoptr (GstSample) imported =
      with_features (plain, dmabuf, __i__ ? "memory:SystemMemory" : "memory:DMABuf");
  for (gint i = 0; i < 4; i++) {
    g_autoptr (GstSample) output = rig_process (rig, i % 3 ? imported : plain);
    g_autoptr (Picture) actual = frame_decode (output);

    fail_unless_equals_int (has_glupload (rig->subject), __i__ ? i > 0 && is_gpu : i % 3 != 0);
    assert_within (actual, expected, 2, "frame %d", i);
  }
}
GST_END_TEST

static GstPad *
find_importer_pad (GstElement *bin)
{
  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (GST_BIN (bin));
  g_auto (GValue) found = G_VALUE_INIT;

  fail_unless (gst_iterator_find_custom (elements, is_glupload, &found, NULL));
  return gst_element_get_static_pad (g_value_get_object (&found), "src");
}

/* glupload takes the first that it can make, and its direct import makes only 8-bit RGBA. */
GST_START_TEST (a_dmabuf_is_asked_for_as_planes_first)
{
  skip_unless (!GST_CHECK_VERSION (1, 24, 0), "glupload offers only the DRM formats of a GPU");
  skip_unless (gst_gl_context_get_gl_platform (context_get ()) == GST_GL_PLATFORM_EGL,
      "only EGL imports DMABufs");

  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) white = scene_flat (32, 16, 0xffffffff);
  g_autoptr (GstSample) plain = frame_encode (white, "format=NV12");
  g_autoptr (GstBuffer) dmabuf = copy_to_dmabuf (gst_sample_get_buffer (plain));
  g_autoptr (GstSample) imported = with_features (plain, dmabuf, "memory:DMABuf");

  rig_demand (rig, "format=RGBA");
  gst_sample_unref (rig_process (rig, imported));

  g_autoptr (GstPad) pad = find_importer_pad (rig->subject);
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (pad, NULL);
  g_autoptr (GstCaps) both =
      gst_caps_from_string ("video/x-raw(memory:GLMemory),format={RGBA,P010_10LE}");
  g_autoptr (GstCaps) chosen =
      gst_caps_fixate (gst_caps_intersect_full (wanted, both, GST_CAPS_INTERSECT_FIRST));

  fail_unless_equals_string (
      gst_structure_get_string (gst_caps_get_structure (chosen, 0), "format"), "P010_10LE");
}
GST_END_TEST

static gboolean
offers (GstElement *element, const gchar *features)
{
  g_autoptr (GstPad) sink = gst_element_get_static_pad (element, "sink");
  g_autofree gchar *text = g_strdup_printf ("video/x-raw(%s)", features);
  g_autoptr (GstCaps) filter = gst_caps_from_string (text);
  g_autoptr (GstCaps) caps = gst_pad_query_caps (sink, filter);

  return !gst_caps_is_empty (caps);
}

GST_START_TEST (takes_what_glupload_takes)
{
  static const gchar *const features[] = { "memory:DMABuf", "meta:GstVideoGLTextureUploadMeta",
    "memory:DMABuf, meta:GstVideoOverlayComposition", "memory:GLMemory", "memory:Unheard" };
  g_autoptr (Rig) stock = rig_new_launch ("glupload name=subject");
  g_autoptr (Rig) ours = rig_new_bin (TINT);

  gst_harness_set_sink_caps_str (ours->harness, "video/x-raw(ANY)");
  /* Toward a sink that takes them, 1.28's glupload offers to pass DMABufs on unread. */
  gst_harness_set_sink_caps_str (stock->harness,
      "video/x-raw(memory:GLMemory); video/x-raw(memory:GLMemory, "
      "meta:GstVideoOverlayComposition)");
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    fail_unless (offers (ours->subject, features[i]) == offers (stock->subject, features[i]), "%s",
        features[i]);
}
GST_END_TEST

GST_START_TEST (an_overlay_passes_to_a_sink_that_draws_it)
{
  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) white = scene_flat (32, 16, 0xffffffff);
  g_autoptr (Picture) expected = scene_flat (32, 16, 0xffff8040);
  g_autoptr (GstSample) plain = frame_encode (white, "format=I420");
  g_autoptr (GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new (NULL);

  fail_if (offers (rig->subject, "memory:SystemMemory, meta:GstVideoOverlayComposition"));
  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw(memory:SystemMemory, meta:GstVideoOverlayComposition)");
  gst_buffer_add_video_overlay_composition_meta (gst_sample_get_buffer (plain), overlay);

  g_autoptr (GstSample) input =
      with_features (plain, NULL, "memory:SystemMemory, meta:GstVideoOverlayComposition");
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_decode (output);

  fail_unless (gst_caps_is_equal (gst_sample_get_caps (output), gst_sample_get_caps (input)));
  fail_unless (gst_buffer_get_video_overlay_composition_meta (gst_sample_get_buffer (output)));
  assert_within (actual, expected, 2, "with an overlay");
}
GST_END_TEST

/* Each buffer is a field, with half the rows. Positions are still those of the frame. */
GST_START_TEST (takes_one_field_at_a_time)
{
  skip_unless (has_element ("interlace"), "no interlace");

  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc pattern=white num-buffers=2 ! "
                    "video/x-raw,format=%s,width=16,height=16 ! interlace field-pattern=1:1 ! "
                    "video/x-raw(format:Interlaced),interlace-mode=alternate ! glfxbin "
                    "effects=\"redact region-height=0.5\" ! "
                    "appsink name=sink sync=false",
          __i__ ? "I420" : "UYVY");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstSample) field = NULL;
  GstVideoFrame frame;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (sink, "try-pull-sample", PATIENCE, &field);
  fail_unless (field, "no field came");

  GstVideoInfo info = frame_info (field);
  fail_unless (gst_video_frame_map (&frame, &info, gst_sample_get_buffer (field), GST_MAP_READ));
  fail_unless_equals_int (GST_VIDEO_FRAME_COMP_HEIGHT (&frame, 0), 8);
  for (gint row = 0; row < 8; row++)
    fail_unless_equals_int (
        GST_VIDEO_FRAME_COMP_DATA (&frame, 0)[row * GST_VIDEO_FRAME_COMP_STRIDE (&frame, 0)],
        row < 4 ? 16 : 235);
  gst_video_frame_unmap (&frame);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* A sink says that all before one second is late. */
GST_START_TEST (late_frames_are_skipped_unless_qos_is_off)
{
  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) white = scene_flat (16, 16, 0xffffffff);
  g_autoptr (GstSample) frame = frame_encode (white, "format=I420");

  if (__i__)
    rig_set (rig, "qos=false");
  gst_sample_unref (rig_process (rig, frame));
  gst_harness_push_upstream_event (
      rig->harness, gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
  for (gint tenths = 1; tenths <= 15; tenths += 2) {
    GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (frame));

    GST_BUFFER_PTS (buffer) = tenths * GST_SECOND / 10;
    fail_unless_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_OK);
  }
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), __i__ ? 8 : 3);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, a_dmabuf_goes_to_glupload, 0, 2);
  tcase_add_test (tests, a_dmabuf_is_asked_for_as_planes_first);
  tcase_add_test (tests, takes_what_glupload_takes);
  tcase_add_test (tests, an_overlay_passes_to_a_sink_that_draws_it);
  tcase_add_loop_test (tests, takes_one_field_at_a_time, 0, 2);
  tcase_add_loop_test (tests, late_frames_are_skipped_unless_qos_is_off, 0, 2);
}
