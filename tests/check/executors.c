/* The CPU and GL give the same picture, at random sizes, strides and formats. */
#include "suite.h"

#define CASES 13

static const gchar *const formats[] = { "I420", "YV12", "NV12", "Y42B", "Y444", "YUY2", "UYVY",
  "GRAY8", "RGBA", "BGRx", "AYUV", "A420", "P010_10LE" };

/* Each takes one number, from 2 to 40. */
static const gchar *const effects[] = {
  "blur radius=%d",
  "blur radius=%d box=20%%,10%%,55%%,70%% region-feather=5",
  "blur radius=%d region-shape=ellipse region-invert=true mix=0.8",
  "blur radius=%d mask=MASK",
  "background radius=%d subject=MASK",
  "pixelate size=%d.5",
  "pixelate size=%d box=31%%,23%%,50%%,50%%",
  "redact box=%d%%,17%%,33%%,41%% fill-colour=0xff40a060 ! blur radius=3",
  "redact style=blur box=%d%%,17%%,50%%,60%%",
  "fit width=%d0 height=50 fill=crop",
  "fit width=40 height=%d",
  "motionblur length=%d angle=25",
  "radialblur strength=0.%d centre-x=0.4",
  "spinblur angle=%d",
  "blur radius=%d ! sharpen",
  "vignette ! blur radius=%d region-x=0.2",
  "vignette ! pixelate size=%d.5",
  "[ region-width=0.7 blur radius=%d ! pixelate size=5 ] ! blur radius=7 region-y=0.3",
};

/* An element reads GLFX_DEBUG when it starts. */
static Picture *
run (const gchar *description, GstSample *input, const gchar *debug)
{
  g_setenv ("GLFX_DEBUG", debug, TRUE);

  g_autoptr (Rig) rig = rig_new_bin ("%s", description);
  g_autoptr (GstSample) output = rig_process (rig, input);
  return frame_codes (output);
}

GST_START_TEST (both_agree)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  g_autoptr (Picture) mask = scene_ramps (40, 30);

  for (gint i = 0; i < CASES; i++) {
    const gchar *format = formats[(i + __i__) % G_N_ELEMENTS (formats)];
    const gint width = g_rand_int_range (random, 40, i % 6 ? 200 : 900) &
        (strchr (format, 'Y') && strchr (format, 'U') ? ~1 : ~0);
    g_autoptr (Picture) photo = scene_photo (width, g_rand_int_range (random, 40, 120));
    g_autofree gchar *fields = g_strconcat ("format=", format, NULL);
    g_autoptr (GstSample) frame = frame_encode (photo, fields),
                          input = frame_pad_rows (frame, 2 * g_rand_int_range (random, 0, 20));
    g_autoptr (GString) description = g_string_new (NULL);

    g_string_printf (description, effects[__i__], g_rand_int_range (random, 2, 41));
    g_string_replace (description, "MASK", temp_png ("mask.png", mask), 1);

    g_autoptr (Picture) on_cpu = run (description->str, input, "poison"),
                        on_gl = run (description->str, input, "poison,no-cpu");
    g_autoptr (Picture) given = frame_codes (frame);
    fail_unless (on_cpu->height != given->height || on_cpu->width != given->width ||
            picture_difference (on_cpu, given).worst > 0,
        "%s did nothing", description->str);

    const GstVideoFormatInfo *layout = frame_info (frame).finfo;
    FOR_EACH_PIXEL (on_cpu, x, y) {
      *picture_at (on_cpu, x, y) /= (gfloat) (1 << (layout->depth[0] - 8));
      *picture_at (on_gl, x, y) /= (gfloat) (1 << (layout->depth[0] - 8));
    }
    /* GL filters each pixel's chroma and then takes their mean, and the CPU filters the samples.
     * That differs at a sharp edge inside one sample. */
    assert_pictures_match (__FILE__, __LINE__, on_cpu, on_gl, layout->w_sub[1] > 0 ? 8 : 2, 48,
        "%s in %s at %dx%d", description->str, format, photo->width, photo->height);
  }
}
GST_END_TEST

GST_START_TEST (filters_and_fills_need_no_gl)
{
  g_setenv ("GLFX_DEBUG", "poison", TRUE);

  g_autoptr (Picture) photo = scene_photo (64, 48);
  g_autofree gchar *fields = g_strconcat ("format=", formats[__i__], NULL);
  g_autoptr (GstSample) input = frame_encode (photo, fields);
  g_autoptr (Rig) rig = rig_new_bin (
      "redact mix=0.5 ! blur ! pixelate ! motionblur ! radialblur ! spinblur ! fit width=32");

  gst_sample_unref (rig_process (rig, input));
  gst_sample_unref (rig_process (rig, input));
  fail_if (rig->passed_through);
  fail_unless_equals_int (rig->calls.draws, 0);
}
GST_END_TEST

/* A turn among long pixels reaches far beyond the frame. Any sample from outside its margins would
 * show in a flat picture. */
GST_START_TEST (a_turn_reads_only_its_margins)
{
  g_autoptr (Picture) flat = scene_flat (98, 4, 0xffc08050);
  g_autofree gchar *fields = g_strdup_printf ("format=%s,pixel-aspect-ratio=16/1", formats[__i__]);
  g_autoptr (GstSample) input = frame_encode (flat, fields);
  g_autoptr (Picture) given = frame_codes (input),
                      turned = run ("spinblur angle=360 centre-x=2 centre-y=-1", input, "poison");
  assert_pictures_match (__FILE__, __LINE__, turned, given, 1, 48, "%s", fields);
}
GST_END_TEST

/* Both sides of each of these mixes are the same picture, which must not be worked out twice. */
GST_START_TEST (a_chain_of_idle_mixes_keeps_the_picture)
{
  g_autoptr (Picture) photo = scene_photo (320, 180), mask = scene_ramps (40, 30);
  g_autoptr (GstSample) input = frame_encode (photo, "format=NV12");
  g_autoptr (GString) chain = g_string_new ("blur");
  const gchar *path = temp_png ("mask.png", mask);

  for (gint i = 0; i < 15; i++)
    g_string_append_printf (chain, " ! background radius=0 subject=%s", path);

  g_autoptr (Picture) once = run ("blur", input, "poison"),
                      mixed = run (chain->str, input, "poison");
  assert_pictures_match (__FILE__, __LINE__, mixed, once, 1, 48, "%s", "15 mixes");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, both_agree, effects);
  add_table_test (tests, filters_and_fills_need_no_gl, formats);
  add_table_test (tests, a_turn_reads_only_its_margins, formats);
  tcase_add_test (tests, a_chain_of_idle_mixes_keeps_the_picture);
}
