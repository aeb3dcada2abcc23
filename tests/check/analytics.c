/* `roi` also matches the labels of GstAnalytics detections. */
#include "suite.h"

#include <gst/analytics/analytics.h>

static const Box face = { -6, 10, 30, 20 }, dog = { 40, 5, 10, 10 };

static void
add_detection (GstAnalyticsRelationMeta *meta, const gchar *label, Box box)
{
  fail_unless (gst_analytics_relation_meta_add_od_mtd (
      meta, g_quark_from_string (label), box.x, box.y, box.width, box.height, 0.9f, NULL));
}

static const struct {
  const gchar *launch;
  gsize n_boxes;
  /* The bin runs its own detector too, whose findings must not replace those on the frame. */
  gboolean detects;
} selections[] = {
  { "glupload ! " BLACKOUT " roi-margin=0 roi=face detect=false ! gldownload", 1 },
  { "glupload ! " BLACKOUT " roi-margin=0 roi=* ! gldownload", 2 },
  { "glfxbin effects=pixelate ! glfxbin detect=false effects=\"" BLACKOUT
    " roi-margin=0 roi=dog,face\"",
      2 },
  { "glfxbin effects=pixelate ! glfxbin effects=\"" BLACKOUT " roi-margin=0 roi=dog,face\"", 2,
      TRUE },
};

GST_START_TEST (detections_are_boxes)
{
  skip_unless (!selections[__i__].detects || has_element ("glfxfaces"), "no glfxvision");
  g_autoptr (Rig) rig = rig_new_launch ("%s", selections[__i__].launch);
  g_autoptr (Picture) white = scene_flat (64, 48, 0xffffffff);
  g_autoptr (GstSample) input = frame_encode (white, "format=RGBA");
  GstAnalyticsRelationMeta *meta =
      gst_buffer_add_analytics_relation_meta (gst_sample_get_buffer (input));

  add_detection (meta, "face", face);
  add_detection (meta, "dog", dog);

  g_autofree gchar *error = NULL;
  g_autoptr (GstSample) output = rig_try (rig, input, &error);

  /* These versions lose detections, which must not leave a face showing. */
  if (GST_CHECK_VERSION (1, 28, 0) && !GST_CHECK_VERSION (1, 28, 3)) {
    fail_if (output, "a frame came out");
    assert_mentions (error, "update to 1.28.3");
    return;
  }
  fail_if (error, "%s", error);

  g_autoptr (Picture) actual = picture_apply (frame_decode (output), pixel_invert);
  g_autoptr (Picture) expected =
      coverage_of_boxes (64, 48, (Box[]){ face, dog }, selections[__i__].n_boxes);
  assert_within (actual, expected, 0, "%s", selections[__i__].launch);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, detections_are_boxes, selections);
}
