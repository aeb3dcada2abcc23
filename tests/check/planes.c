/* Blurs and mosaics of Y'CbCr, which may work on the planes, against their formulas in RGB. */
#include "suite.h"

static const struct {
  const gchar *fields;
  gint width, height;
} videos[] = {
  { "format=I420", 160, 96 },
  { "format=I420", 157, 93 },
  { "format=NV12", 154, 90 },
  { "format=Y42B", 150, 91 },
  { "format=Y444", 101, 64 },
  { "format=I420", 14, 10 },
};

typedef struct {
  const gchar *fields;
  GstSample *frame;
  /* What the frame shows. */
  Picture *picture;
} Video;

static Video
video_new (gint index, gboolean noisy)
{
  const gint width = videos[index].width, height = videos[index].height;
  g_autoptr (Picture) scene = noisy ? scene_noise (width, height, 3) : scene_photo (width, height);
  GstSample *frame = frame_encode (scene, videos[index].fields);

  return (Video){ videos[index].fields, frame, frame_decode (frame) };
}

static void
video_clear (Video *video)
{
  gst_sample_unref (video->frame);
  picture_free (video->picture);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Video, video_clear)

/* Compares codes, and takes @exact. */
static void
check (Rig *rig, const gchar *effects, const Video *video, Picture *exact, gdouble codes,
    gdouble decibels)
{
  g_object_set (rig->subject, "effects", effects, NULL);

  g_autoptr (GstSample) output = rig_process (rig, video->frame),
                        ideal = frame_encode (exact, video->fields);
  g_autoptr (Picture) actual = frame_codes (output), expected = frame_codes (ideal);

  assert_pictures_match (
      __FILE__, __LINE__, actual, expected, codes, decibels, "%s in %s", effects, video->fields);
  picture_free (exact);
}

GST_START_TEST (the_gaussian_is_close_to_exact)
{
  static const gdouble radii[] = { 0.5, 1, 2, 4, 4.1, 6, 8, 8.2, 12, 15.9, 16, 28, 100 };
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (radii); i++) {
    g_auto (Video) video = video_new (__i__, i % 2);
    g_autofree gchar *effect = g_strdup_printf ("glfxblur radius=%g", radii[i / 2]);

    check (rig, effect, &video, reference_of (effect, video.picture), 255, 48);
  }
}
GST_END_TEST

GST_START_TEST (only_what_is_covered_feeds_it)
{
  g_auto (Video) video = video_new (__i__, FALSE);
  const gint width = video.picture->width, height = video.picture->height;
  g_autoptr (Picture) mask =
      coverage_of_boxes (width, height, &(Box){ 3, 1, width >> 1, height }, 1);
  g_autoptr (Picture) box = picture_copy (mask);
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  FOR_EACH_PIXEL (mask, x, y) {
    if (y > height / 2)
      *picture_at (mask, x, y) = pixel_round (pixel_grey ((gfloat) x / width));
  }
  for (gint radius = 3; radius < 40; radius *= 3) {
    g_autofree gchar *masked =
        g_strdup_printf ("blur radius=%d mask=%s", radius, temp_png ("mask.png", mask));
    g_autofree gchar *boxed =
        g_strdup_printf ("blur radius=%d box=3,1,%d,%d", radius, width >> 1, height);

    check (rig, masked, &video, reference_covered_gaussian (video.picture, radius / 2., mask), 255,
        48);
    check (
        rig, boxed, &video, reference_covered_gaussian (video.picture, radius / 2., box), 255, 48);
  }
}
GST_END_TEST

static const struct {
  const gchar *effect;
  gdouble codes, decibels;
} others[] = {
  { "glfxpixelate size=16", 1 },
  { "glfxpixelate size=7", 1 },
  { "glfxpixelate size=4.5", 1 },
  { "glfxpixelate size=2.5", 1 },
  { "glfxmotionblur length=3 angle=45", 255, 42 },
  { "glfxmotionblur length=64 angle=-30", 255, 42 },
  { "glfxmotionblur length=21 angle=100 centred=false", 255, 42 },
  { "glfxradialblur", 255, 42 },
  { "glfxradialblur strength=0.5 centre-x=0.3 centre-y=0.61", 255, 42 },
  { "glfxradialblur centre-x=-0.2 centre-y=1", 255, 42 },
};

GST_START_TEST (mosaics_and_streaks_are_close_to_exact)
{
  g_auto (Video) video = video_new (__i__, FALSE);
  g_autoptr (Rig) rig = rig_new_bin ("blur");
  g_autoptr (Picture) box =
      coverage_of_boxes (video.picture->width, video.picture->height, &(Box){ 3, 1, 90, 50 }, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++) {
    Picture *whole = reference_of (others[i].effect, video.picture);
    g_autofree gchar *boxed = g_strconcat (others[i].effect, " box=3,1,90,50", NULL);

    check (rig, boxed, &video, coverage_mix (video.picture, whole, box), others[i].codes,
        others[i].decibels);
    check (rig, others[i].effect, &video, whole, others[i].codes, others[i].decibels);
  }
}
GST_END_TEST

GST_START_TEST (filters_follow_one_another)
{
  static const gchar *const chain[] = { "glfxmotionblur length=9 angle=20", "glfxblur radius=3",
    "glfxblur radius=9", "glfxradialblur", "glfxblur radius=2 tint=0xffff8040", "glfxblur radius=5",
    "glfxpixelate size=6" };
  g_auto (Video) video = video_new (__i__, FALSE);
  g_autoptr (Picture) exact = picture_copy (video.picture);
  g_autoptr (GString) effects = g_string_new ("[ ]");
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  for (gsize i = 0; i < G_N_ELEMENTS (chain); i++) {
    g_autoptr (Picture) before = exact;

    exact = reference_of (chain[i], before);
    g_string_append_printf (effects, " ! %s", chain[i]);
    check (rig, effects->str, &video, picture_copy (exact), 255, 42);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, the_gaussian_is_close_to_exact, videos);
  add_table_test (tests, only_what_is_covered_feeds_it, videos);
  add_table_test (tests, mosaics_and_streaks_are_close_to_exact, videos);
  add_table_test (tests, filters_follow_one_another, videos);
}
