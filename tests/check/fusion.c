/* What a group costs in draws, and that saving some does not change the picture. */
#include "suite.h"

typedef struct {
  Picture *codes;
  gint draws;
} Drawing;

/* An element reads GLFX_DEBUG when it starts. */
static Drawing
draw (const gchar *effects, const gchar *fields, gboolean fused)
{
  g_autofree gchar *usual = g_strdup (g_getenv ("GLFX_DEBUG"));
  g_autofree gchar *debug = g_strconcat (fused ? "" : "no-fusion,", usual, NULL);

  g_setenv ("GLFX_DEBUG", debug, TRUE);

  g_autoptr (Rig) rig = rig_new ("glfxgroup effects=\"%s\"", effects);
  g_autoptr (Picture) photo = scene_photo (96, 64);
  g_autoptr (GstSample) input = frame_encode (photo, fields);

  gst_sample_unref (rig_process (rig, input));

  g_autoptr (GstSample) output = rig_process (rig, input);
  g_setenv ("GLFX_DEBUG", usual ? usual : "", TRUE);
  return (Drawing){ frame_codes (output), rig->calls.draws };
}

static void
drawing_clear (Drawing *drawing)
{
  picture_free (drawing->codes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Drawing, drawing_clear)

#define FOUR_LOOKS "grade exposure=0.2 ! vignette ! grade saturation=0.5 ! vignette amount=0.2"

GST_START_TEST (per_pixel_effects_are_one_draw)
{
  g_auto (Drawing) fused = draw (FOUR_LOOKS, "format=RGBA", TRUE);
  g_auto (Drawing) apart = draw (FOUR_LOOKS, "format=RGBA", FALSE);
  g_auto (Drawing) plain = draw ("", "format=RGBA", TRUE);

  fail_unless_equals_int (fused.draws, 1);
  fail_unless (apart.draws >= 4, "%d draws without fusion", apart.draws);
  fail_unless (picture_difference (fused.codes, plain.codes).worst > 20, "nothing was done");
  assert_within (fused.codes, apart.codes, 1, FOUR_LOOKS);
}
GST_END_TEST

GST_START_TEST (tint_mix_and_a_look_add_no_draw_to_a_blur)
{
  g_auto (Drawing) bare = draw ("blur", "format=RGBA", TRUE);
  g_auto (Drawing) dressed = draw ("blur mix=0.5 tint=0xffff8080 ! vignette", "format=RGBA", TRUE);

  fail_unless_equals_int (dressed.draws, bare.draws);
}
GST_END_TEST

static const struct {
  const gchar *effects, *fields;
} groups[] = {
  { FOUR_LOOKS, "format=I420" },
  { "grade contrast=1.3 ! blur radius=9 mix=0.8 ! vignette tint=0xffffc080", "format=RGBA" },
  { "vignette ! blur radius=24 ! grade saturation=0.5", "format=NV12" },
  { "grade exposure=-1 region-x=0.5 ! pixelate size=5 ! motionblur length=9", "format=I420" },
  { "[ blend=screen vignette ! key softness=0.25 | pixelate region-y=0.5 region-feather=6 ]",
      "format=BGRx" },
};

GST_START_TEST (fusion_changes_no_picture)
{
  g_auto (Drawing) fused = draw (groups[__i__].effects, groups[__i__].fields, TRUE);
  g_auto (Drawing) apart = draw (groups[__i__].effects, groups[__i__].fields, FALSE);

  fail_unless (fused.draws <= apart.draws, "%d draws, and %d apart", fused.draws, apart.draws);
  assert_within (fused.codes, apart.codes, 1, "%s", groups[__i__].effects);
}
GST_END_TEST

#define TINT "gl_FragColor.rgb *= "

/* Each gives the pixel its colour times x as a fraction of the width. */
static const struct {
  const gchar *modifier, *uniforms;
  gboolean shares;
} modifiers[] = {
  { TINT "v_texcoord.x;", "", TRUE },
  { TINT "gl_FragCoord.x / width;", "", TRUE },
  { "uniform vec2 k[2]; gl_FragColor.rgb = texture2D (tex, v_texcoord).rgb * k[1].y * "
    "v_texcoord.x;",
      "k[1]=<0,1>", TRUE },
  { "#define X v_texcoord.x\nfloat luma (float p) { return p * X; }\n#pragma body\n" TINT
    "luma (1.0); return;",
      "", TRUE },
  { "float sum = 0.0;\n#pragma body\nsum += v_texcoord.x;" TINT "sum;", "", FALSE },
  { "gl_FragColor.rgb = texture2D (tex, v_texcoord + 0.0).rgb * v_texcoord.x;", "", FALSE },
};

GST_START_TEST (a_modifier_shares_a_pass_if_it_keeps_to_its_pixel)
{
  g_autoptr (Rig) rig = rig_new_bin ("grade saturation=0 ! shader name=mine ! grade contrast=0.5");
  g_autoptr (Picture) input = scene_flat (32, 4, 0xffc0c0c0);
  g_autoptr (Picture) expected = picture_copy (input);

  gst_child_proxy_set (GST_CHILD_PROXY (rig->subject), "mine::modifier", modifiers[__i__].modifier,
      "mine::uniforms", modifiers[__i__].uniforms, NULL);
  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) = pixel_grey (0.25 + 0xc0 / 255. * (x + 0.5) / 32 / 2);
  picture_free (rig_render (rig, input));

  g_autoptr (Picture) actual = rig_render (rig, input);
  fail_unless_equals_int (rig->calls.draws == 1, modifiers[__i__].shares);

  g_autoptr (Picture) planar = rig_render_as (rig, input, "format=I420");
  assert_within (actual, expected, 1, "%s", modifiers[__i__].modifier);
  assert_within (planar, expected, 2, "%s", modifiers[__i__].modifier);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_modifier_shares_a_pass_if_it_keeps_to_its_pixel, modifiers);
  tcase_add_test (tests, per_pixel_effects_are_one_draw);
  tcase_add_test (tests, tint_mix_and_a_look_add_no_draw_to_a_blur);
  add_table_test (tests, fusion_changes_no_picture, groups);
}
