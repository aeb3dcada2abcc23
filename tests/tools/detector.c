/* A plugin with the element standindetector, which finds a face in the middle of every frame. */

#include <gst/video/gstvideofilter.h>

#define PACKAGE "glfx"

G_DECLARE_FINAL_TYPE (StandinDetector, standin_detector, STANDIN, DETECTOR, GstVideoFilter)

struct _StandinDetector {
  GstVideoFilter parent;
};

G_DEFINE_TYPE (StandinDetector, standin_detector, GST_TYPE_VIDEO_FILTER)

static GstFlowReturn
detect (GstBaseTransform *transform, GstBuffer *frame)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (transform)->in_info;

  gst_buffer_add_video_region_of_interest_meta (
      frame, "face", info->width / 4, info->height / 4, info->width / 2, info->height / 2);
  return GST_FLOW_OK;
}

static void
standin_detector_class_init (StandinDetectorClass *class)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (class);
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("video/x-raw");

  GST_BASE_TRANSFORM_CLASS (class)->transform = NULL;
  GST_BASE_TRANSFORM_CLASS (class)->transform_ip = detect;
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata (element_class, "Stand-in detector",
      "Filter/Analyzer/Video", "Attaches a box", "The glfx project");
}

static void
standin_detector_init (StandinDetector *self)
{
}

static gboolean
register_detector (GstPlugin *plugin)
{
  return gst_element_register (
      plugin, "standindetector", GST_RANK_NONE, standin_detector_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, standin, "For the tests",
    register_detector, "1", "LGPL", PACKAGE, PACKAGE)
