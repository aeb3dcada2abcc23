/* Reading and writing every pixel format, and what else of a frame must come through. */
#include "effects.h"
#include "suite.h"

/* Not neutral, so it renders, yet it moves nothing by a visible amount. */
#define UNCHANGING "glfxmotionblur length=0.0001 quality=1"

static const gchar *const formats[] = { "RGBA", "RGBx", "BGRA", "BGRx", "GRAY8", "I420", "YV12",
  "NV12", "Y42B", "Y444", "A420", "YUY2", "UYVY", "P010_10LE" };

/* BT.601, BT.709 and BT.2020, in limited and then in full range. */
static const gchar *const colorimetries[] = { "bt601", "bt709", "bt2020", "1:4:16:4", "1:3:5:1",
  "1:6:11:7" };

static const GstVideoFormatInfo *
format_info (const gchar *format)
{
  return gst_video_format_get_info (gst_video_format_from_string (format));
}

static gchar *
fields_for (const gchar *format, gsize colorimetry)
{
  if (!GST_VIDEO_FORMAT_INFO_IS_YUV (format_info (format)))
    return g_strdup_printf ("format=%s", format);
  return g_strdup_printf ("format=%s,colorimetry=(string)%s", format,
      colorimetries[colorimetry % G_N_ELEMENTS (colorimetries)]);
}

/* GLES cannot download 16-bit planes, so there only glfxbin takes them. */
static gboolean
is_carried (const gchar *format)
{
  return format_info (format)->depth[0] == 8 ||
      gst_gl_context_get_gl_api (context_get ()) != GST_GL_API_GLES2;
}

/* Noise over all the codes there are, most of which lie outside the RGB cube. */
static GstSample *
any_codes (const gchar *format, const gchar *fields, gint width, gint height)
{
  g_autoptr (Picture) codes = scene_translucent_noise (width, height, 1);
  gfloat scale = ((1 << format_info (format)->depth[0]) - 1) / 255.0;

  FOR_EACH_PIXEL (codes, x, y)
    *picture_at (codes, x, y) *= scale;
  return frame_from_codes (codes, fields);
}

static void
assert_same_planes (GstSample *actual, GstSample *expected, gdouble codes, const gchar *name)
{
  GstVideoInfo actual_info = frame_info (actual), expected_info = frame_info (expected);
  g_autofree gchar *caps = gst_caps_to_string (gst_sample_get_caps (actual));

  fail_unless (gst_video_info_is_equal (&actual_info, &expected_info), "%s gave %s", name, caps);

  g_autoptr (Picture) actual_codes = frame_codes (actual);
  g_autoptr (Picture) expected_codes = frame_codes (expected);
  assert_within (actual_codes, expected_codes, codes, "%s", name);
}

static void
check_round_trip (Rig *rig, GstSample *input, gdouble codes, const gchar *name)
{
  g_autoptr (GstSample) output = rig_process (rig, input);

  fail_if (rig->passed_through, "%s was not rendered", name);
  assert_same_planes (output, input, codes, name);
}

GST_START_TEST (every_plane_survives)
{
  const gchar *format = formats[__i__];
  gboolean is_yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (format_info (format));
  gboolean is_packed = is_yuv && format_info (format)->n_planes == 1;
  g_autoptr (Rig) rig = is_carried (format) ? rig_new (UNCHANGING) : rig_new_bin (UNCHANGING);

  for (gsize i = 0; i < (is_yuv ? G_N_ELEMENTS (colorimetries) : 1); i++) {
    g_autofree gchar *fields = fields_for (format, i);

    for (gint odd = 0; odd < 2; odd++) {
      g_autoptr (GstSample) input =
          any_codes (format, fields, 40 - odd * (1 + is_packed), 24 - odd);

      /* Ten bits that are converted to eight come back within one code of those. */
      check_round_trip (rig, input, is_carried (format) ? 1 : 4, fields);
    }
  }
}
GST_END_TEST

/* The transfer function is mirrored below black and extended above white. */
GST_START_TEST (values_outside_the_cube_survive_linear_light)
{
  g_autoptr (Rig) rig = rig_new (UNCHANGING " linear-light=true");
  g_autoptr (GstSample) input = any_codes ("Y444", "format=Y444,colorimetry=bt709", 40, 24);

  check_round_trip (rig, input, 1, "linear light");
}
GST_END_TEST

GST_START_TEST (a_bt709_colour_comes_back_as_itself)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur");
  g_autoptr (Picture) codes = scene_flat (64, 48, 0xff000000 | 92 << 16 | 105 << 8 | 190);
  g_autoptr (GstSample) input = frame_from_codes (codes, "format=I420,colorimetry=bt709");

  check_round_trip (rig, input, 0, "92,105,190");
}
GST_END_TEST

/* A wrong matrix cancels out in a round trip, but not on the way to another format. */
static void
check_conversion (Rig *rig, const gchar *from, const gchar *to)
{
  g_autoptr (Picture) picture = scene_noise (40, 24, 2);
  g_autoptr (GstSample) input = frame_encode (picture, from);
  g_autoptr (Picture) decoded = frame_decode (input);
  g_autoptr (GstSample) expected = frame_encode (decoded, to);
  g_autofree gchar *name = g_strdup_printf ("%s to %s", from, to);

  rig_demand (rig, to);

  g_autoptr (GstSample) actual = rig_process (rig, input);
  assert_same_planes (actual, expected, 1, name);
}

#define SRGB "format=RGBA,colorimetry=sRGB"

GST_START_TEST (every_format_converts_both_ways)
{
  g_autoptr (Rig) decoder = rig_new (UNCHANGING);
  g_autoptr (Rig) encoder = rig_new (UNCHANGING);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autofree gchar *fields = fields_for (formats[i], i);

    if (!is_carried (formats[i]))
      continue;
    check_conversion (decoder, fields, SRGB);
    /* Which luma grey holds is not specified. */
    if (!GST_VIDEO_FORMAT_INFO_IS_GRAY (format_info (formats[i])))
      check_conversion (encoder, SRGB, fields);
  }
}
GST_END_TEST

GST_START_TEST (every_colorimetry_converts_both_ways)
{
  g_autoptr (Rig) decoder = rig_new (UNCHANGING);
  g_autoptr (Rig) encoder = rig_new (UNCHANGING);

  for (gsize i = 0; i < G_N_ELEMENTS (colorimetries); i++) {
    g_autofree gchar *fields = fields_for ("I420", i);

    check_conversion (decoder, fields, SRGB);
    check_conversion (encoder, SRGB, fields);
  }
}
GST_END_TEST

GST_START_TEST (a_neutral_effect_still_converts)
{
  g_autoptr (Rig) rig = rig_new ("glfxblur radius=0");

  check_conversion (rig, "format=I420,colorimetry=bt709", "format=NV12,colorimetry=bt709");
}
GST_END_TEST

GST_START_TEST (losing_alpha_composites_over_black)
{
  g_autoptr (Rig) rig = rig_new (UNCHANGING);
  g_autoptr (Picture) input = scene_translucent_noise (38, 24, 3);

  rig_demand (rig, "format=BGRx");

  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (Picture) expected = picture_apply (picture_copy (input), pixel_weight);

  FOR_EACH_PIXEL (expected, x, y)
    (*picture_at (expected, x, y))[ALPHA] = 1;
  assert_within (actual, expected, 1, "RGBA to BGRx");
}
GST_END_TEST

/* These read or write the planes in passes of their own making. */
static const struct {
  const gchar *effect;
  gdouble decibels;
} planar_effects[] = {
  { "glfxblur radius=3", 48 },
  { "glfxblur radius=24", 48 },
  { "glfxblur radius=70", 48 },
  { "glfxblur radius=24 mix=0.6 tint=0xffff9040", 48 },
  { "glfxmotionblur angle=30", 42 },
  { "glfxradialblur", 42 },
  { "glfxpixelate size=5", 48 },
};

static void
check_on_planes (
    Rig *rig, const Picture *picture, const gchar *fields, gdouble codes, gdouble decibels)
{
  g_autoptr (GstSample) input = frame_encode (picture, fields);
  g_autoptr (Picture) decoded = frame_decode (input);
  g_autoptr (Picture) treated = reference_render (rig->subject, decoded, 1);
  g_autoptr (GstSample) encoded = frame_encode (treated, fields);
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_codes (output);
  g_autoptr (Picture) expected = frame_codes (encoded);

  g_autofree gchar *settings = effect_describe (rig->subject);
  assert_psnr (actual, expected, decibels, "%s, %s", settings, fields);
  assert_within (actual, expected, codes, "%s, %s", settings, fields);
}

GST_START_TEST (effects_work_on_planes)
{
  g_autoptr (Rig) rig = rig_new ("%s", planar_effects[__i__].effect);
  const gdouble decibels = planar_effects[__i__].decibels;
  g_autoptr (Picture) even = scene_photo (160, 96);
  g_autoptr (Picture) odd = scene_photo (161, 91);

  check_on_planes (rig, even, "format=I420,colorimetry=bt709", G_MAXUINT8, decibels);
  check_on_planes (rig, odd, "format=I420,colorimetry=bt709", G_MAXUINT8, decibels);
  check_on_planes (rig, even, "format=NV12,colorimetry=bt601", G_MAXUINT8, decibels);
}
GST_END_TEST

static const gchar *const packed_formats[] = { "I420", "NV12", "YUY2", "Y42B", "Y444", "GRAY8" };

/* A soft picture is written from few points, whose number goes with the radius. The hardest edges
 * show their error, and pass through every pattern of bytes. */
GST_START_TEST (a_blur_is_right_in_every_sample)
{
  static const gint radii[] = { 10, 12, 15, 18, 24, 32, 60, 76, 150 };
  g_autoptr (Rig) rig = rig_new ("glfxblur");
  g_autofree gchar *fields = fields_for (packed_formats[__i__], __i__ + 3);
  /* Rows end in the middle of a texel, near an edge in the picture. */
  g_autoptr (Picture) squares = picture_new (202, 75);

  FOR_EACH_PIXEL (squares, x, y) {
    const gfloat light = (x / 64 + y / 40) % 2;

    *picture_at (squares, x, y) = (Pixel){ light, light, x < 128 ? light : 1 - light, 1 };
  }
  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++) {
    rig_set (rig, "radius=%d", radii[i]);
    check_on_planes (rig, squares, fields, 2, 48);
  }
}
GST_END_TEST

GST_START_TEST (caps_times_and_metadata_are_kept)
{
  g_autoptr (Rig) rig =
      __i__ ? rig_new_bin ("blur ! pixelate") : rig_new ("glfxpixelate roi=face detect=false");
  g_autoptr (GstSample) input = any_codes ("NV12",
      "format=NV12,colorimetry=bt2020,chroma-site=mpeg2,pixel-aspect-ratio=16/11,"
      "framerate=30000/1001",
      40, 24);
  GstBuffer *buffer = gst_sample_get_buffer (input);

  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 3, 4, 10, 12);
  gst_buffer_add_video_time_code_meta_full (buffer, 30, 1, NULL, 0, 1, 2, 3, 4, 0);
  rig->time = 1234567891;

  g_autoptr (GstSample) output = rig_process (rig, input);
  GstBuffer *result = gst_sample_get_buffer (output);
  GstVideoInfo before = frame_info (input), after = frame_info (output);
  GstVideoRegionOfInterestMeta *face = gst_buffer_get_video_region_of_interest_meta (result);
  GstVideoTimeCodeMeta *time_code = gst_buffer_get_video_time_code_meta (result);

  fail_unless (gst_video_info_is_equal (&before, &after), "the caps changed");
  fail_unless_equals_uint64 (GST_BUFFER_PTS (result), 1234567891);
  fail_unless_equals_uint64 (GST_BUFFER_DURATION (result), RIG_FRAME_DURATION);
  fail_unless_equals_int (
      gst_buffer_get_n_meta (result, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
  fail_unless_equals_string (g_quark_to_string (face->roi_type), "face");
  fail_unless (face->x == 3 && face->y == 4 && face->w == 10 && face->h == 12);
  fail_unless (time_code && time_code->tc.seconds == 3 && time_code->tc.frames == 4);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, every_plane_survives, formats);
  tcase_add_test (tests, values_outside_the_cube_survive_linear_light);
  tcase_add_test (tests, a_bt709_colour_comes_back_as_itself);
  tcase_add_test (tests, every_format_converts_both_ways);
  tcase_add_test (tests, every_colorimetry_converts_both_ways);
  tcase_add_test (tests, a_neutral_effect_still_converts);
  tcase_add_test (tests, losing_alpha_composites_over_black);
  add_table_test (tests, effects_work_on_planes, planar_effects);
  add_table_test (tests, a_blur_is_right_in_every_sample, packed_formats);
  tcase_add_loop_test (tests, caps_times_and_metadata_are_kept, 0, 2);
}
