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
video_of (const Picture *scene, const gchar *fields)
{
  GstSample *frame = frame_encode (scene, fields);

  return (Video){ fields, frame, frame_decode (frame) };
}

static Video
video_new (gint index, gboolean noisy)
{
  const gint width = videos[index].width, height = videos[index].height;
  g_autoptr (Picture) scene = noisy ? scene_noise (width, height, 3) : scene_photo (width, height);

  return video_of (scene, videos[index].fields);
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

static const gchar *const layouts[] = { "format=I420", "format=NV12", "format=Y444" };

/* Luma and chroma each change their method at radii of their own. */
GST_START_TEST (the_gaussian_grows_without_jumps)
{
  g_autoptr (Picture) scene = scene_edge (83, 59, 37, 0xff1020c0, 0xfff0e030);
  g_auto (Video) video = video_of (scene, layouts[__i__]);
  g_autoptr (Rig) rig = rig_new ("glfxblur");
  g_autoptr (Picture) last_error = NULL;

  for (gint step = 0; step < 200; step++) {
    const gdouble radius = 0.5 * pow (1.025, step);
    g_autoptr (Picture) exact = reference_gaussian (video.picture, radius / 2, radius / 2);

    g_object_set (rig->subject, "radius", radius, NULL);

    g_autoptr (GstSample) output = rig_process (rig, video.frame),
                          ideal = frame_encode (exact, video.fields);
    g_autoptr (Picture) expected = frame_codes (ideal), before = last_error;
    last_error = frame_codes (output);
    FOR_EACH_PIXEL (expected, x, y)
      *picture_at (last_error, x, y) += 128 / 255.F - *picture_at (expected, x, y);
    if (before)
      assert_within (last_error, before, 2, "radius %g in %s", radius, video.fields);
  }
}
GST_END_TEST

/* A row's last cell may hold any number of samples, and a large blur mirrors it many times. */
GST_START_TEST (a_row_may_end_anywhere)
{
  static const gint radii[] = { 5, 9, 16, 300 };
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  for (gint width = 33; width <= 64; width += 3) {
    g_autoptr (Picture) edge = scene_edge (width, 6, width - 5, 0xff000040, 0xffffffc0);
    g_auto (Video) video = video_of (edge, layouts[__i__]);

    for (gsize i = 0; i < G_N_ELEMENTS (radii); i++) {
      g_autofree gchar *effect = g_strdup_printf ("glfxblur radius=%d", radii[i]);

      check (rig, effect, &video, reference_of (effect, video.picture), 2, 48);
    }
  }
}
GST_END_TEST

/* As floats, some of them are not numbers and some are too small to be. */
GST_START_TEST (any_bytes_beside_a_box_stay)
{
  static const gchar *const effects[] = { "blur", "pixelate", "grade contrast=2" };
  static const guint8 bytes[] = { 0, 1, 0x7f, 0x80, 0xc0, 0xff };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (Picture) codes = picture_new (150, 40);

  FOR_EACH_PIXEL (codes, x, y) {
    for (gint c = 0; c < 3; c++)
      (*picture_at (codes, x, y))[c] = bytes[g_rand_int_range (random, 0, sizeof bytes)] / 255.F;
  }

  g_autoptr (GstSample) input = frame_from_codes (codes, layouts[__i__]);
  for (gsize i = 0; i < G_N_ELEMENTS (effects); i++) {
    g_autoptr (Rig) rig = rig_new_bin ("%s box=38,10,28,20", effects[i]);
    g_autoptr (GstSample) output = rig_process (rig, input);
    g_autoptr (Picture) actual = frame_codes (output), expected = frame_codes (input);
    gint n_changed = 0;

    FOR_EACH_PIXEL (actual, x, y) {
      if (x >= 38 && x < 66 && y >= 10 && y < 30) {
        n_changed += (*picture_at (actual, x, y))[0] != (*picture_at (expected, x, y))[0];
        *picture_at (expected, x, y) = *picture_at (actual, x, y);
      }
    }
    assert_within (actual, expected, 0, "%s in %s", effects[i], layouts[__i__]);
    fail_unless (n_changed > 28 * 20 / 4);
  }
}
GST_END_TEST

/* Then it is not the planes that are blurred, and the CPU only enlarges the result. */
GST_START_TEST (a_blur_may_follow_an_effect_in_rgb)
{
  static const gchar *const formats[] = { "format=I420", "format=NV12", "format=Y444",
    "format=YUY2" };
  g_autoptr (Picture) photo = scene_photo (154, 91);
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_auto (Video) video = video_of (photo, formats[i]);
    g_autoptr (Picture) tinted =
        reference_of ("glfxpixelate size=3 tint=0xffff8040", video.picture);

    for (gint radius = 7; radius < 40; radius *= 2) {
      g_autofree gchar *effects =
          g_strdup_printf ("pixelate size=3 tint=0xffff8040 ! blur radius=%d", radius);

      check (rig, effects, &video, reference_gaussian (tinted, radius / 2., radius / 2.), 2, 48);
    }
  }
}
GST_END_TEST

GST_START_TEST (a_blur_may_be_scaled)
{
  g_auto (Video) video = video_new (0, FALSE);
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  for (gint radius = 16; radius < 100; radius *= 2) {
    g_autofree gchar *effects = g_strdup_printf ("blur radius=%d ! fit width=120", radius);
    g_autoptr (Picture) soft = reference_gaussian (video.picture, radius / 2., radius / 2.);

    check (rig, effects, &video, reference_scale (soft, 120, 72), 2, 48);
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
  for (gint radius = 3; radius < 90; radius *= 3) {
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

static gfloat
ramp (gfloat value, gfloat from, gfloat to)
{
  const gfloat t = CLAMP ((value - from) / (to - from), 0, 1);

  return t * t * (3 - 2 * t);
}

GST_START_TEST (a_background_fades_into_a_soft_subject)
{
  g_auto (Video) video = video_new (__i__, FALSE);
  const gint width = video.picture->width;
  g_autoptr (Picture) mask = picture_copy (video.picture), weight = picture_copy (mask),
                      amount = picture_copy (mask), fed = picture_copy (mask);
  g_autoptr (Rig) rig = rig_new_bin ("blur");

  FOR_EACH_PIXEL (mask, x, y) {
    const gfloat value = roundf (255.F * (x + y % 32) / (width + 32)) / 255;

    *picture_at (mask, x, y) = pixel_grey (value);
    *picture_at (amount, x, y) = pixel_grey (ramp (value, 0.2F, 0.7F));
    *picture_at (weight, x, y) = pixel_grey (ramp (value, 0.5F, 0.1F) + 1e-4F);
    *picture_at (fed, x, y) *= (*picture_at (weight, x, y))[0];
  }
  for (gint radius = 20; radius <= 40; radius *= 2) {
    g_autofree gchar *effect =
        g_strdup_printf ("background radius=%d subject=%s", radius, temp_png ("subject.png", mask));
    g_autoptr (Picture) behind = reference_gaussian (fed, radius / 2., radius / 2.),
                        weights = reference_gaussian (weight, radius / 2., radius / 2.);

    FOR_EACH_PIXEL (behind, x, y)
      *picture_at (behind, x, y) /= (*picture_at (weights, x, y))[0];
    check (rig, effect, &video, coverage_mix (behind, video.picture, amount), 2, 48);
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
  add_table_test (tests, the_gaussian_grows_without_jumps, layouts);
  add_table_test (tests, a_row_may_end_anywhere, layouts);
  add_table_test (tests, any_bytes_beside_a_box_stay, layouts);
  tcase_add_test (tests, a_blur_may_follow_an_effect_in_rgb);
  tcase_add_test (tests, a_blur_may_be_scaled);
  add_table_test (tests, only_what_is_covered_feeds_it, videos);
  add_table_test (tests, a_background_fades_into_a_soft_subject, videos);
  add_table_test (tests, mosaics_and_streaks_are_close_to_exact, videos);
  add_table_test (tests, filters_follow_one_another, videos);
}
