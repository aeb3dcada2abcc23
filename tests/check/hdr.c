/* Pictures, colours and layers on HDR video, and back, by the formulas of ITU-R BT.2100 and 2087.
 */
#include "suite.h"

enum {
  SIDE = 16
};

#define SKIN 0xffe0a080

typedef enum {
  PQ,
  HLG,
  WIDE_SDR,
  N_KINDS
} Kind;

static const gchar *const fields[N_KINDS] = { "format=P010_10LE,colorimetry=bt2100-pq",
  "format=P010_10LE,colorimetry=bt2100-hlg", "format=P010_10LE,colorimetry=bt2020-10" };

/* GLES 2 processes deep video at 8 bits, whose chroma rounds by up to two codes of red or blue. */
static gdouble
get_slack (void)
{
  return g_str_equal (context_flavour (context_get ()), "gles2") ? 2 : 0;
}

static gdouble
encode_nits (Kind kind, gdouble nits, gdouble luminance)
{
  const gdouble power = pow (nits / 10000, 2610. / 16384);
  const gdouble scene = nits / 1000 / pow (MAX (luminance / 1000, 1e-12), 0.2 / 1.2);

  if (kind == PQ)
    return pow ((3424. / 4096 + 2413. / 128 * power) / (1 + 2392. / 128 * power), 2523. / 32);
  if (kind == HLG)
    return scene <= 1. / 12 ? sqrt (3 * scene)
                            : 0.17883277 * log (12 * scene - 0.28466892) + 0.55991073;
  return pow (nits / 203, 1 / 2.4);
}

/* An SDR colour, @gain times as bright, in one of the kinds. */
static Picture *
flat_as (Kind kind, guint32 colour, gdouble gain)
{
  static const gdouble to_bt2020[3][3] = { { 0.6274, 0.3293, 0.0433 }, { 0.0691, 0.9195, 0.0114 },
    { 0.0164, 0.0880, 0.8956 } };
  Picture *picture = scene_flat (SIDE, SIDE, colour);
  const Pixel given = picture->pixels[0];
  gdouble nits[3] = { 0 };

  for (gint i = 0; i < 9; i++)
    nits[i / 3] += gain * 203 * to_bt2020[i / 3][i % 3] * pow (given[i % 3], 2.4);
  for (gint i = 0; i < 3 * SIDE * SIDE; i++)
    picture->pixels[i / 3][i % 3] =
        encode_nits (kind, nits[i % 3], 0.2627 * nits[0] + 0.678 * nits[1] + 0.0593 * nits[2]);
  return picture;
}

static Picture *
tone_mapped (guint32 colour, gdouble gain)
{
  Picture *picture = scene_flat (SIDE, SIDE, colour);
  const Pixel given = picture->pixels[0];
  const gdouble peak = gain * pow (MAX (MAX (given[0], given[1]), given[2]), 2.4);
  const gdouble kept = peak > 0.6 ? (1 - 0.4 * 0.4 / (peak - 0.2)) / peak : 1;

  for (gint i = 0; i < 3 * SIDE * SIDE; i++)
    picture->pixels[i / 3][i % 3] *= pow (gain * kept, 1 / 2.4);
  return picture;
}

/* Each shows the colour or the picture everywhere. */
static const gchar *const sources[] = {
  "redact fill-colour=COLOUR",
  "maskmix second='FILE'",
  "overlay image='FILE' x=0 y=0 width=1",
  "overlay image='FILE' x=0.5 y=0.5 width=0.1 outline=32 outline-colour=COLOUR",
  "background subject='' image='FILE'",
  "shader fragment='vec4 transition (vec2 p) { return getToColor (p); }' uniforms='to=FILE'",
};

GST_START_TEST (colours_and_pictures_keep_their_look)
{
  const Kind kind = __i__ % N_KINDS;
  g_autoptr (Picture) input = flat_as (kind, 0xff204060, 1);

  for (const guint32 *colour = (const guint32[]){ 0xffffffff, SKIN, 0xff2040c0, 0 }; *colour;
       colour++) {
    g_autoptr (Picture) file = scene_flat (SIDE, SIDE, *colour);
    g_autoptr (Picture) expected = flat_as (kind, *colour, 1);
    g_autoptr (GString) effects = g_string_new (sources[__i__ / N_KINDS]);
    g_autofree gchar *text = g_strdup_printf ("0x%08x", *colour);

    g_string_replace (effects, "COLOUR", text, 0);
    g_string_replace (effects, "FILE", temp_png ("flat.png", file), 0);

    g_autoptr (Rig) rig = rig_new_bin ("%s", effects->str);
    g_autoptr (Picture) actual = rig_render_as (rig, input, fields[kind]);
    assert_within (actual, expected, 2 + get_slack (), "%s on %s", effects->str, fields[kind]);
  }
}
GST_END_TEST

GST_START_TEST (white_is_reference_white)
{
  skip_unless (get_slack () == 0, "GLES 2 has 8 bits");

  g_autoptr (Rig) rig = rig_new_bin ("redact fill-colour=#ffffff");
  g_autoptr (Picture) input = flat_as (__i__, SKIN, 1);
  g_autoptr (GstSample) frame = frame_encode (input, fields[__i__]);
  g_autoptr (GstSample) filled = rig_process (rig, frame);
  g_autoptr (Picture) codes = frame_codes (filled);

  fail_unless_equals_int (lroundf (codes->pixels[0][0] * 255), __i__ == PQ ? 573 : 721);
}
GST_END_TEST

GST_START_TEST (a_tint_and_a_mask_are_no_colours)
{
  g_autoptr (Picture) white = scene_flat (SIDE, SIDE, 0xffffffff);
  g_autoptr (Rig) rig = rig_new_bin ("grade tint=#ff80ff mask='%s'", temp_png ("mask.png", white));
  g_autoptr (Picture) input = flat_as (PQ, SKIN, 1);
  g_autoptr (Picture) actual = rig_render_as (rig, input, fields[PQ]);

  for (gint i = 0; i < SIDE * SIDE; i++)
    input->pixels[i][1] *= 0x80 / 255.F;
  assert_within (actual, input, 2 + get_slack (), "green at half");
}
GST_END_TEST

GST_START_TEST (a_layer_takes_the_colour_space_of_the_video)
{
  const Kind kind = __i__ % 2, other = 1 - kind;
  const gboolean video_is_sdr = __i__ / 2 == 1, layer_is_sdr = __i__ / 2 == 2;
  g_autoptr (Rig) rig = rig_new_bin ("maskmix second=@m");
  GstHarness *layer = gst_harness_new_with_element (rig->subject, "sink_m", NULL);
  g_autoptr (Picture) shown =
      layer_is_sdr ? scene_flat (SIDE, SIDE, SKIN) : flat_as (other, SKIN, 1);
  g_autoptr (GstSample) frame = frame_encode (shown, layer_is_sdr ? "format=RGBx" : fields[other]);
  g_autoptr (Picture) input = scene_flat (SIDE, SIDE, 0xff204060);
  g_autoptr (Picture) expected = video_is_sdr ? tone_mapped (SKIN, 1) : flat_as (kind, SKIN, 1);

  gst_harness_set_src_caps (layer, gst_caps_ref (gst_sample_get_caps (frame)));
  gst_harness_push (layer, gst_buffer_copy (gst_sample_get_buffer (frame)));

  g_autoptr (Picture) actual =
      rig_render_as (rig, input, video_is_sdr ? "format=RGBx" : fields[kind]);
  assert_within (actual, expected, 3 + get_slack (), "a layer");
  gst_harness_teardown (layer);
}
GST_END_TEST

#define HDR10                                                                                \
  ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:10000000:1," \
  "content-light-level=(string)1000:400"

static void
assert_is_bt709 (GstSample *frame)
{
  const GstStructure *caps = gst_caps_get_structure (gst_sample_get_caps (frame), 0);
  const GstVideoColorimetry colorimetry = frame_info (frame).colorimetry;

  fail_unless (colorimetry.transfer == GST_VIDEO_TRANSFER_BT709 &&
          colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT709 &&
          colorimetry.matrix != GST_VIDEO_COLOR_MATRIX_BT2020 &&
          !gst_structure_has_field (caps, "mastering-display-info") &&
          !gst_structure_has_field (caps, "content-light-level"),
      "%s", gst_structure_to_string (caps));
}

GST_START_TEST (tonemap_gives_bt709_and_says_so)
{
  const Kind kind = __i__ % 2;
  const gboolean is_bare = __i__ / 2 == 2;

  skip_unless (!is_bare || g_str_has_prefix (context_flavour (context_get ()), "gl-"), "no P010");

  g_autoptr (Rig) rig = is_bare ? rig_new ("glfxtonemap") : rig_new_bin ("tonemap");
  g_autofree gchar *tagged = g_strconcat (fields[kind], HDR10, NULL);

  if (__i__ / 2 == 1)
    rig_demand (rig, "format=I420");
  for (gint stops = -2; stops <= 2; stops++) {
    g_autoptr (Picture) input = flat_as (kind, SKIN, exp2 (stops));
    g_autoptr (Picture) expected = tone_mapped (SKIN, exp2 (stops));
    g_autoptr (GstSample) frame = frame_encode (input, tagged);
    g_autoptr (GstSample) mapped = rig_process (rig, frame);
    g_autoptr (Picture) actual = frame_decode (mapped);

    assert_is_bt709 (mapped);
    assert_within (actual, expected, 4 + get_slack (), "%d stops", stops);
  }
}
GST_END_TEST

GST_START_TEST (tonemap_can_be_switched_while_playing)
{
  g_autoptr (Rig) rig = rig_new_bin ("tonemap name=map ! redact fill-colour=#e0a080");
  g_autoptr (Picture) input = flat_as (PQ, 0xff204060, 1);

  for (gint frame = 0; frame < 4; frame++) {
    g_autoptr (Picture) expected =
        frame % 2 ? flat_as (PQ, SKIN, 1) : scene_flat (SIDE, SIDE, SKIN);
    g_autoptr (GstSample) given = frame_encode (input, fields[PQ]);

    rig_set (rig, "map::enabled=%s", frame % 2 ? "false" : "true");

    g_autoptr (GstSample) made = rig_process (rig, given);
    g_autoptr (Picture) actual = frame_decode (made);
    fail_unless_equals_int (frame_info (made).colorimetry.transfer,
        frame % 2 ? GST_VIDEO_TRANSFER_SMPTE2084 : GST_VIDEO_TRANSFER_BT709);
    assert_within (actual, expected, 2 + get_slack (), "frame %d", frame);
  }
}
GST_END_TEST

GST_START_TEST (tonemap_leaves_sdr_alone_and_cannot_do_half_a_frame)
{
  g_autoptr (Rig) rig = rig_new_bin ("tonemap box=0,0,8,8");
  g_autoptr (Picture) input = scene_noise (SIDE, SIDE, 1);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (GstSample) hdr = frame_encode (input, fields[PQ]);
  g_autofree gchar *error = NULL;

  assert_within (actual, input, 0, "SDR");
  fail_if (rig_try (rig, hdr, &error));
  assert_mentions (error, "colour space");
}
GST_END_TEST

/* None of them may go far past reference white, which is 0.58. */
static const gchar *const lights[] = { "fireflies count=200 size=8", "bloom threshold=0",
  "theatre intensity=4", "fog density=1" };

GST_START_TEST (light_ends_at_reference_white)
{
  g_autoptr (Rig) rig = rig_new_bin ("%s", lights[__i__]);
  g_autoptr (Picture) input = flat_as (PQ, 0xff606060, 1);
  g_autoptr (Picture) actual = rig_render_as (rig, input, fields[PQ]);
  gfloat peak = 0;

  for (gint i = 0; i < SIDE * SIDE; i++)
    peak = MAX (peak, actual->pixels[i][1]);
  fail_unless (peak > input->pixels[0][1] + 0.02 && peak < 0.61, "%s: %g", lights[__i__], peak);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, colours_and_pictures_keep_their_look, 0, N_KINDS * G_N_ELEMENTS (sources));
  tcase_add_loop_test (tests, white_is_reference_white, PQ, HLG + 1);
  tcase_add_test (tests, a_tint_and_a_mask_are_no_colours);
  tcase_add_loop_test (tests, a_layer_takes_the_colour_space_of_the_video, 0, 6);
  tcase_add_loop_test (tests, tonemap_gives_bt709_and_says_so, 0, 6);
  tcase_add_test (tests, tonemap_can_be_switched_while_playing);
  tcase_add_test (tests, tonemap_leaves_sdr_alone_and_cannot_do_half_a_frame);
  add_table_test (tests, light_ends_at_reference_white, lights);
}
