/* Redaction never fails open: whatever a secret holds, the frames that come out are the same. */

#include "effects.h"
#include "suite.h"

enum {
  WIDTH = 64,
  HEIGHT = 48
};

/* The same room with other noise in @secret. Where chroma is subsampled, its edge mixes both. */
static GstSample *
frame_with_secret (Box secret, guint32 seed, const gchar *fields)
{
  g_autoptr (Picture) picture = scene_ramps (WIDTH, HEIGHT);
  g_autoptr (Picture) noise = scene_noise (WIDTH, HEIGHT, seed);

  FOR_EACH_PIXEL (picture, x, y) {
    if (box_holds (secret, x, y))
      *picture_at (picture, x, y) = *picture_at (noise, x, y);
  }
  return frame_encode (picture, fields);
}

static void
assert_same_frames (GstSample *first, GstSample *second, const gchar *name)
{
  g_autoptr (Picture) a = frame_codes (first);
  g_autoptr (Picture) b = frame_codes (second);

  assert_within (a, b, 0, "%s", name);
}

static Picture *
zone (Box box, guint32 inside, guint32 outside)
{
  Picture *mask = picture_new (WIDTH, HEIGHT);

  FOR_EACH_PIXEL (mask, x, y)
    *picture_at (mask, x, y) = pixel_from_argb (box_holds (box, x, y) ? inside : outside);
  return mask;
}

/* Each of its edges runs through chroma samples. */
static const Box odd_box = { 13, 9, 26, 22 };
#define ODD_REGION "region-x=0.203125 region-y=0.1875 region-width=0.40625 region-height=0.4583"

static const gchar *const formats[] = { "format=I420", "format=NV12", "format=YUY2", "format=A420",
  "format=P010_10LE", "format=I422_10LE", "format=Y41B", "format=YUV9", "format=RGBA" };

static const gchar *const redactions[] = {
  "redact " ODD_REGION,
  "grade contrast=2 exposure=1 ! redact " ODD_REGION,
  "redact " ODD_REGION " ! blur radius=4",
  "[ " ODD_REGION " redact ]",
  "redact region-feather=0.6 " ODD_REGION,
  "redact style=erase " ODD_REGION,
  "grade contrast=2 exposure=1 ! redact style=erase " ODD_REGION,
  "redact style=erase " ODD_REGION " ! blur radius=4",
  "[ " ODD_REGION " redact style=erase ]",
  "redact style=erase region-feather=0.6 " ODD_REGION,
};

GST_START_TEST (no_sample_depends_on_a_covered_pixel)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", redactions[__i__]);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (GstSample) one = frame_with_secret (odd_box, 1, formats[i]);
    g_autoptr (GstSample) other = frame_with_secret (odd_box, 2, formats[i]);
    g_autoptr (GstSample) first = rig_process (rig, one);
    g_autoptr (GstSample) second = rig_process (rig, other);
    g_autofree gchar *name = g_strjoin (", ", redactions[__i__], formats[i], NULL);

    assert_same_frames (first, second, name);
  }
}
GST_END_TEST

GST_START_TEST (uncovered_pixels_keep_their_luma)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact " ODD_REGION);
  g_autoptr (GstSample) input = frame_with_secret (odd_box, 1, "format=I420");
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_codes (output);
  g_autoptr (Picture) expected = frame_codes (input);

  FOR_EACH_PIXEL (expected, x, y) {
    Pixel *pixel = picture_at (expected, x, y);

    if (box_holds (odd_box, x, y))
      (*pixel)[0] = 16 / 255.0F;
    if (box_holds (box_grow (odd_box, 1, 1), x, y))
      (*pixel)[1] = (*pixel)[2] = 128 / 255.0F;
  }
  assert_within (actual, expected, 0, "a black box");
}
GST_END_TEST

static const struct {
  guint32 inside, outside;
  const gchar *effects;
} soft_masks[] = {
  { 0xfff5f5f5, 0xff000000, "redact mask=%s" },
  { 0xffff0000, 0xff000000, "redact mask=%s" },
  { 0xff0000ff, 0xff070707, "redact mask=%s" },
  { 0xff090909, 0xff000000, "redact mask=%s" },
  { 0x20ffffff, 0x00000000, "redact mask=%s" },
  { 0xfff6f6f6, 0xfff8f8f8, "redact mask=%s region-invert=true" },
  { 0xff808080, 0xff000000, "[ mask=%s [ redact ] ]" },
};

GST_START_TEST (a_soft_mask_covers_fully)
{
  g_autoptr (Picture) mask = zone (odd_box, soft_masks[__i__].inside, soft_masks[__i__].outside);
  g_autoptr (Rig) rig = rig_new_bin (soft_masks[__i__].effects, temp_png ("soft.png", mask));
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, NULL, 0);
  g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, &odd_box, 1);

  assert_within (
      actual, expected, 0, "%08x in %s", soft_masks[__i__].inside, soft_masks[__i__].effects);
}
GST_END_TEST

static const struct {
  const gchar *effects, *advice;
} idle_requests[] = {
  { "redact region-x=80 region-y=60 region-width=200 region-height=40", "box=80,60,200,40" },
  { "[ region-x=1 redact ]", "off the frame" },
  { "redact roi=face roi=plate", "roi=face,plate" },
  { "redact region-x=0.1 region_x=0.6", "given twice" },
  { "redact roi=face;plate", "roi=face,plate" },
  { "redact roi=!car", "list each label" },
  { "redact roi='face|plate'", "list each label" },
  { "redact roi=fac*", "list each label" },
  { "redact roi=,", "list each label" },
  { "redact fill-colour=#ff000080", "0xAARRGGBB" },
};

GST_START_TEST (a_request_that_hides_nothing_is_refused)
{
  g_autofree gchar *error = effects_error ("%s", idle_requests[__i__].effects);

  assert_mentions (error, idle_requests[__i__].advice);
}
GST_END_TEST

static const gchar *const bare_requests[] = { "roi=face roi=plate", "roi=\"face;plate\"" };

GST_START_TEST (a_bare_element_refuses_them_too)
{
  g_autoptr (Rig) rig = rig_new ("glfxredact %s", bare_requests[__i__]);
  g_autoptr (Picture) input = scene_ramps (8, 8);
  g_autofree gchar *error = rig_error (rig, input);

  assert_mentions (error, "roi=face,plate");
}
GST_END_TEST

GST_START_TEST (a_moving_box_may_leave_the_frame)
{
  g_autoptr (Rig) moved = rig_new ("glfxredact region-x=0.5");
  g_autoptr (Rig) animated = rig_new ("glfxredact animate=region-x:0=2,1=0");
  g_autoptr (Picture) nothing = coverage_of_boxes (WIDTH, HEIGHT, NULL, 0);

  picture_free (coverage_measure (moved, WIDTH, HEIGHT, NULL, 0));
  rig_set (moved, "region-x=2");

  g_autoptr (Picture) left = coverage_measure (moved, WIDTH, HEIGHT, NULL, 0);
  g_autoptr (Picture) coming = coverage_measure (animated, WIDTH, HEIGHT, NULL, 0);
  assert_within (left, nothing, 0, "moved away");
  assert_within (coming, nothing, 0, "yet to come");
}
GST_END_TEST

/* After many frames, or at the end of a few. */
GST_START_TEST (a_label_that_never_matches_gets_one_warning)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact roi=faces ! redact roi=face detect=false");

  for (gint frame = 0; frame < (__i__ ? 1 : 30); frame++)
    picture_free (coverage_measure (rig, WIDTH, HEIGHT, &odd_box, 1));
  if (__i__)
    gst_harness_push_event (rig->harness, gst_event_new_eos ());

  g_autofree gchar *warning = rig_warning (rig);
  assert_mentions (warning, "roi=faces");
  assert_mentions (warning, "are: face");
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  fail_if (rig_warning (rig), "it warned twice");
}
GST_END_TEST

GST_START_TEST (a_label_that_came_before_the_effect_gets_none)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact roi=face detect=false roi-hold=0");
  g_autoptr (Picture) picture = scene_noise (WIDTH, HEIGHT, 1);

  picture_free (coverage_measure (rig, WIDTH, HEIGHT, &odd_box, 1));
  picture_free (coverage_measure (rig, WIDTH, HEIGHT, NULL, 0));
  g_object_set (rig->subject, "effects", "pixelate roi=face detect=false roi-hold=0", NULL);
  for (gint i = 0; i < 30; i++) {
    g_autoptr (GstSample) frame = frame_encode (picture, "format=RGBA");

    frame_add_boxes (frame, "plate", &odd_box, 1);
    gst_sample_unref (rig_process (rig, frame));
  }
  fail_if (rig_warning (rig));
}
GST_END_TEST

static const gchar *const red_fills[] = { "fill-colour=0xff0000", "fill-colour=#FF0000",
  "fill-colour=0xffffff tint=0xff0000", "animate=fill-colour:0=#ff0000,9=0x0000ff" };

GST_START_TEST (six_digits_are_opaque)
{
  g_autoptr (Rig) rig = rig_new_bin ("redact %s", red_fills[__i__]);
  g_autoptr (Picture) input = scene_ramps (8, 8);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) red = scene_flat (8, 8, 0xffff0000);

  assert_within (actual, red, 0, "%s", red_fills[__i__]);
}
GST_END_TEST

static const gchar *const cutters[] = { "key key-colour=0x00ff00", "key key-colour=0x0000ff00",
  "key ! grade exposure=1", "shader modifier='gl_FragColor.a = 0.0;'",
  "shader modifier='gl_FragColor.a = 0.001;'", "blur tint=0x00ffffff" };

GST_START_TEST (what_is_made_transparent_has_no_colour)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", cutters[__i__]);
  g_autoptr (Picture) written_on = scene_edge (16, 8, 6, 0xff00ff00, 0xff10d018);
  g_autoptr (Picture) nothing = picture_new (16, 8);
  g_autoptr (Picture) rgba = rig_render (rig, written_on);
  g_autoptr (Picture) planar = rig_render_as (rig, written_on, "format=A420");

  assert_within (rgba, nothing, 0, "%s", cutters[__i__]);
  assert_within (planar, nothing, 0, "%s, in A420", cutters[__i__]);
}
GST_END_TEST

/* A stream of a moving secret, as a camera and a container would time it. */
typedef struct {
  gdouble rate;
  gboolean uneven;
  const gchar *fields;
  Box first;
  gdouble step[2];
} Clip;

enum {
  N_FRAMES = 12
};

static Clip
random_clip (GRand *random)
{
  static const gdouble rates[] = { 2, 4, 15, 24000. / 1001, 25, 30000. / 1001, 30, 60000. / 1001,
    120 };

  return (Clip){
    .rate = rates[g_rand_int_range (random, 0, G_N_ELEMENTS (rates))],
    .uneven = g_rand_int_range (random, 0, 3) == 0,
    .fields = formats[g_rand_int_range (random, 0, G_N_ELEMENTS (formats))],
    .first = { g_rand_int_range (random, 16, 32), g_rand_int_range (random, 12, 24),
        g_rand_int_range (random, 6, 16), g_rand_int_range (random, 6, 12) },
    .step = { g_rand_int_range (random, 1, 4) * (g_rand_boolean (random) ? 1 : -1),
        g_rand_int_range (random, -1, 2) },
  };
}

/* In frames of the nominal rate. */
static gdouble
progress_at (const Clip *clip, gint frame)
{
  return frame + (clip->uneven ? frame % 3 * 0.3 : 0);
}

static Box
secret_at (const Clip *clip, gint frame)
{
  const gdouble progress = progress_at (clip, frame);

  return (Box){ round (clip->first.x + clip->step[0] * progress),
    round (clip->first.y + clip->step[1] * progress), clip->first.width, clip->first.height };
}

/* Rounded to a container's @ticks a second. */
static GstClockTime
time_at (const Clip *clip, gint frame, gdouble ticks)
{
  return round (progress_at (clip, frame) / clip->rate * ticks) / ticks * GST_SECOND;
}

static GstBuffer *
stamp (GstSample *frame, GstClockTime time, GstClockTime duration)
{
  GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (frame));

  GST_BUFFER_PTS (buffer) = time;
  GST_BUFFER_DURATION (buffer) = duration;
  return buffer;
}

/* One stream of frames: the video, or its mask. */
typedef struct {
  const Clip *clip;
  GstHarness *harness;
  gdouble ticks;
  GstClockTime offset;
  gboolean reversed;
  /* 0 for the mask. */
  guint32 seed;
} Feed;

static gpointer
feed (gpointer data)
{
  const Feed *self = data;
  const Clip *clip = self->clip;
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.rate = self->reversed ? -1 : 1;
  segment.start = self->offset;
  segment.stop = self->offset + time_at (clip, N_FRAMES, 1e9);
  for (gint i = 0; i < N_FRAMES; i++) {
    const gint index = self->reversed ? N_FRAMES - 1 - i : i;
    g_autoptr (Picture) mask = zone (secret_at (clip, index), 0xffebebeb, 0xff000000);
    g_autoptr (GstSample) frame = self->seed
        ? frame_with_secret (secret_at (clip, index), self->seed, clip->fields)
        : frame_encode (mask, "format=GRAY8");

    if (i == 0) {
      gst_harness_push_event (self->harness, gst_event_new_caps (gst_sample_get_caps (frame)));
      gst_harness_push_event (self->harness, gst_event_new_segment (&segment));
    }
    /* Containers give every frame the nominal duration. A mask may be slow to come. */
    gst_harness_push (self->harness,
        stamp (frame, self->offset + time_at (clip, index, self->ticks), GST_SECOND / clip->rate));
    g_usleep (self->seed ? 0 : 2000);
  }
  gst_harness_push_event (self->harness, gst_event_new_eos ());
  return NULL;
}

static const gchar *const safe_styles[] = { "fill", "erase" };

static Rig *
render_masked (Feed video, Feed mask, const gchar *style)
{
  Rig *rig = rig_new_bin ("redact mask=@m style=%s", style);

  video.harness = rig->harness;
  mask.harness = gst_harness_new_with_element (rig->subject, "sink_m", NULL);
  gst_harness_set_live (mask.harness, FALSE);

  GThread *thread = g_thread_new ("mask", feed, &mask);
  feed (&video);
  g_thread_join (thread);
  gst_harness_teardown (mask.harness);
  return rig;
}

static GstSample *
pull (Rig *rig)
{
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (rig->harness);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);

  fail_unless (buffer, "a frame is missing");
  return gst_sample_new (buffer, caps, NULL, NULL);
}

/* Covering everything would hide the secret too. */
static void
assert_room_shows (GstSample *frame, const gchar *name)
{
  g_autoptr (Picture) picture = frame_decode (frame);
  gint n_black = 0;

  FOR_EACH_PIXEL (picture, x, y)
    n_black += (*picture_at (picture, x, y))[0] + (*picture_at (picture, x, y))[2] < 0.05;
  fail_unless (n_black < WIDTH * HEIGHT * 0.95, "%s: nearly all is covered", name);
}

GST_START_TEST (a_moving_mask_hides_every_frame)
{
  static const gdouble time_bases[] = { 600, 1000, 2997, 90000, 1e9 };
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__ / 2);
  const Clip clip = random_clip (random);
  const gboolean reversed = g_rand_int_range (random, 0, 3) == 0;
  Feed feeds[2];

  for (gsize i = 0; i < G_N_ELEMENTS (feeds); i++) {
    feeds[i] = (Feed){ &clip, .reversed = reversed,
      .ticks = time_bases[g_rand_int_range (random, 0, G_N_ELEMENTS (time_bases))],
      .offset = g_rand_int_range (random, 0, 3) * 67 * GST_MSECOND };
  }
  feeds[0].seed = 1;
  g_autoptr (Rig) one = render_masked (feeds[0], feeds[1], safe_styles[__i__ % 2]);
  feeds[0].seed = 2;
  g_autoptr (Rig) other = render_masked (feeds[0], feeds[1], safe_styles[__i__ % 2]);

  for (gint i = 0; i < N_FRAMES; i++) {
    g_autofree gchar *name =
        g_strdup_printf ("frame %d of %s at %g fps", i, clip.fields, clip.rate);
    g_autoptr (GstSample) first = pull (one);
    g_autoptr (GstSample) second = pull (other);

    assert_same_frames (first, second, name);
    assert_room_shows (first, name);
  }
}
GST_END_TEST

/* The detector misses as many frames as the hold promises to bridge. */
GST_START_TEST (a_missed_box_hides_every_frame)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1000 + __i__ / 2);
  const Clip clip = random_clip (random);
  const gint first_miss = g_rand_int_range (random, 2, 5);
  const gint n_misses = clip.rate >= 24 ? 3 : 2;
  g_autoptr (Rig) one =
      rig_new_bin ("redact roi=face detect=false style=%s", safe_styles[__i__ % 2]);
  g_autoptr (Rig) other =
      rig_new_bin ("redact roi=face detect=false style=%s", safe_styles[__i__ % 2]);

  for (gint i = 0; i <= first_miss + n_misses; i++) {
    g_autofree gchar *name =
        g_strdup_printf ("frame %d of %s at %g fps", i, clip.fields, clip.rate);
    const Box face = secret_at (&clip, i);
    g_autoptr (GstSample) a = frame_with_secret (face, 1, clip.fields);
    g_autoptr (GstSample) b = frame_with_secret (face, 2, clip.fields);
    const gboolean found = i < first_miss || i == first_miss + n_misses;

    frame_add_boxes (a, "face", &face, found);
    frame_add_boxes (b, "face", &face, found);
    one->time = other->time = time_at (&clip, i, 1000);

    g_autoptr (GstSample) first = rig_process (one, a);
    g_autoptr (GstSample) second = rig_process (other, b);
    assert_same_frames (first, second, name);
    assert_room_shows (first, name);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, no_sample_depends_on_a_covered_pixel, redactions);
  tcase_add_test (tests, uncovered_pixels_keep_their_luma);
  add_table_test (tests, a_soft_mask_covers_fully, soft_masks);
  add_table_test (tests, a_request_that_hides_nothing_is_refused, idle_requests);
  add_table_test (tests, a_bare_element_refuses_them_too, bare_requests);
  tcase_add_test (tests, a_moving_box_may_leave_the_frame);
  tcase_add_loop_test (tests, a_label_that_never_matches_gets_one_warning, 0, 2);
  tcase_add_test (tests, a_label_that_came_before_the_effect_gets_none);
  add_table_test (tests, six_digits_are_opaque, red_fills);
  add_table_test (tests, what_is_made_transparent_has_no_colour, cutters);
  tcase_add_loop_test (tests, a_moving_mask_hides_every_frame, 0, is_thorough () ? 400 : 48);
  tcase_add_loop_test (tests, a_missed_box_hides_every_frame, 0, is_thorough () ? 400 : 32);
}
