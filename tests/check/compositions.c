/* Seeded random groups against the same composition worked out on the CPU. The savings that a
 * group makes (fusing, skipping uncovered pixels, dropping alpha) depend on what meets what. */
#include "suite.h"

enum {
  N_SEEDS = 10,
  DEEPEST = 2
};

typedef struct {
  GRand *rand;
  GString *text;
  /* Blends other than `over` have a formula here only for opaque pictures. */
  gboolean translucent;
} Composer;

/* A picture on its way through a branch, and where the branch's effects have applied so far. */
typedef struct {
  Picture *picture, *coverage;
} Branch;

/* The properties that every effect and group has. */
typedef struct {
  Picture *coverage;
  gboolean confined;
  Pixel tint;
  gfloat mix;
} Common;

static gint
pick (Composer *composer, gint least, gint most)
{
  return g_rand_int_range (composer->rand, least, most + 1);
}

static gboolean
one_in (Composer *composer, gint odds)
{
  return pick (composer, 1, odds) == 1;
}

static void
write_number (Composer *composer, const gchar *name, gdouble value)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (
      composer->text, " %s=%s", name, g_ascii_formatd (digits, sizeof digits, "%.7g", value));
}

static Box
write_region (Composer *composer, const Picture *input)
{
  Box box;

  box.x = pick (composer, -4, input->width / 2);
  box.y = pick (composer, -4, input->height / 2);
  box.width = pick (composer, 8, input->width);
  box.height = pick (composer, 8, input->height);
  write_number (composer, "region-x", box.x / input->width);
  write_number (composer, "region-y", box.y / input->height);
  write_number (composer, "region-width", box.width / input->width);
  write_number (composer, "region-height", box.height / input->height);
  return box;
}

static Common
write_common (Composer *composer, const Picture *input, gboolean tinted)
{
  Common common = { .confined = one_in (composer, 2), .tint = { 1, 1, 1, 1 }, .mix = 1 };
  Box box =
      common.confined ? write_region (composer, input) : (Box){ 0, 0, input->width, input->height };

  common.coverage = coverage_of_boxes (input->width, input->height, &box, 1);
  if (common.confined && one_in (composer, 3)) {
    g_string_append (composer->text, " region-invert=true");
    picture_apply (common.coverage, pixel_invert);
  }
  if (tinted || one_in (composer, 3)) {
    guint32 tint = g_rand_int (composer->rand) | (composer->translucent ? 0xc0808080 : 0xff808080);

    g_string_append_printf (composer->text, " tint=0x%08x", tint);
    common.tint = pixel_from_argb (tint);
  }
  if (one_in (composer, 3))
    write_number (composer, "mix", common.mix = 0.75f);
  return common;
}

/* Puts a result, which came about where `applied` is white, into the branch. Frees both. */
static void
apply_common (Branch *branch, Common common, Picture *result, Picture *applied)
{
  FOR_EACH_PIXEL (result, x, y) {
    Pixel *share = picture_at (common.coverage, x, y);

    if ((*share)[0] > 0 && (*picture_at (applied, x, y))[0] > 0)
      *picture_at (branch->coverage, x, y) = pixel_grey (1);
    *picture_at (result, x, y) *= common.tint;
    *share *= common.mix;
  }

  Picture *mixed = coverage_mix (branch->picture, result, common.coverage);

  picture_free (branch->picture);
  branch->picture = mixed;
  picture_free (common.coverage);
  picture_free (result);
  picture_free (applied);
}

/* In a confined group, what a Gaussian leaves outside the coverage is not specified. */
static void
write_effect (Composer *composer, Branch *branch, gboolean confined)
{
  static const gchar *const effects[] = {
    "glfxpixelate size=0",
    "glfxpixelate size=5",
    "glfxpixelate size=8",
    "glfxmotionblur length=12 angle=200 quality=2 centred=false",
    "glfxradialblur strength=0.5 quality=2",
    "glfxblur radius=4",
    "glfxblur radius=20",
  };
  const gint first_gaussian = 5;
  gint choice =
      pick (composer, 0, confined ? first_gaussian - 1 : (gint) G_N_ELEMENTS (effects) - 1);
  const Picture *input = branch->picture;

  g_string_append_printf (composer->text, " %s", effects[choice]);

  Common common = write_common (composer, input, choice == 0);
  Picture *result = choice < first_gaussian
      ? reference_of (effects[choice], input)
      : reference_covered_gaussian (input, choice == first_gaussian ? 2 : 10, common.coverage);

  apply_common (branch, common, result, scene_flat (input->width, input->height, 0xffffffff));
}

static Branch write_branch (
    Composer *composer, const Picture *input, gint depth, gboolean confined);

static void
lay_branch (Branch *base, const Branch *top, Blend blend)
{
  FOR_EACH_PIXEL (base->picture, x, y) {
    Pixel *below = picture_at (base->picture, x, y);

    if ((*picture_at (top->coverage, x, y))[0] > 0) {
      *below = pixel_blend (*below, *picture_at (top->picture, x, y), blend);
      *picture_at (base->coverage, x, y) = pixel_grey (1);
    }
  }
}

static void
write_group (Composer *composer, Branch *branch, gint depth, gboolean confined)
{
  Blend blend = composer->translucent ? BLEND_OVER : pick (composer, 0, N_BLENDS - 1);

  g_string_append_printf (composer->text, " [ blend=%s", blend_names[blend]);

  Common common = write_common (composer, branch->picture, FALSE);
  Branch base = write_branch (composer, branch->picture, depth, confined || common.confined);

  for (gint more = pick (composer, 0, 2); more > 0; more--) {
    g_string_append (composer->text, " |");

    Branch top = write_branch (composer, branch->picture, depth, confined || common.confined);
    lay_branch (&base, &top, blend);
    picture_free (top.picture);
    picture_free (top.coverage);
  }
  g_string_append (composer->text, " ]");
  apply_common (branch, common, base.picture, base.coverage);
}

static Branch
write_branch (Composer *composer, const Picture *input, gint depth, gboolean confined)
{
  Branch branch = { picture_copy (input), picture_new (input->width, input->height) };

  for (gint left = pick (composer, 1, depth ? 2 : 3); left > 0; left--) {
    if (depth < DEEPEST && one_in (composer, 3 + 2 * depth))
      write_group (composer, &branch, depth + 1, confined);
    else
      write_effect (composer, &branch, confined);
    if (left > 1)
      g_string_append (composer->text, " !");
  }
  return branch;
}

static const struct {
  const gchar *fields;
  gboolean translucent;
} formats[] = {
  { "format=I420,colorimetry=bt709", FALSE },
  { "format=RGBA", TRUE },
  { "format=NV12,colorimetry=bt601", FALSE },
  { "format=BGRx", FALSE },
  { "format=I420,colorimetry=bt601", TRUE },
};

/* Y'CbCr burns out as RGB does: a colour that its codes cannot hold moves toward the one that a
 * display would show, until they can. */
static void
burn_out (Picture *picture, const GstVideoInfo *info)
{
  gdouble red, blue;

  gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &red, &blue);
  FOR_EACH_PIXEL (picture, x, y) {
    Pixel *pixel = picture_at (picture, x, y), step = { 0 };

    for (gint c = 0; c < 3; c++)
      step[c] = (CLAMP ((*pixel)[c], 0, 1) - (*pixel)[c]) / 1000;
    for (gint i = 0; i < 1000; i++, *pixel += step) {
      const gdouble luma = red * (*pixel)[0] + (1 - red - blue) * (*pixel)[1] + blue * (*pixel)[2];
      const gdouble cb = 112 * ((*pixel)[2] - luma) / (1 - blue),
                    cr = 112 * ((*pixel)[0] - luma) / (1 - red);

      if (fabs (16 + 219 * luma - 127.5) <= 127.5 && fabs (cb + 0.5) <= 127.5 &&
          fabs (cr + 0.5) <= 127.5)
        break;
    }
  }
}

/* The codes of a frame in that format, which shows a picture over black if it has no alpha. */
static Picture *
codes_of (const Picture *picture, const gchar *fields, gboolean has_alpha)
{
  g_autoptr (Picture) shown = picture_copy (picture);
  g_autoptr (GstSample) frame =
      frame_encode (has_alpha ? shown : picture_apply (shown, pixel_weight), fields);

  return frame_codes (frame);
}

GST_START_TEST (a_random_group_matches_its_formula)
{
  const gchar *fields = formats[__i__ % G_N_ELEMENTS (formats)].fields;
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (Picture) photo = __i__ % 2 ? scene_photo (67, 45) : scene_photo (64, 48);
  g_autoptr (GstSample) input = frame_encode (photo, fields);
  g_autoptr (Picture) decoded = frame_decode (input);
  GstVideoInfo info = frame_info (input);
  Composer composer = { rand, text, formats[__i__ % G_N_ELEMENTS (formats)].translucent };

  Branch whole = write_branch (&composer, decoded, 0, FALSE);
  if (GST_VIDEO_INFO_IS_YUV (&info))
    burn_out (whole.picture, &info);

  g_autoptr (Picture) expected = codes_of (whole.picture, fields, GST_VIDEO_INFO_HAS_ALPHA (&info));

  picture_free (whole.picture);
  picture_free (whole.coverage);

  g_autoptr (Rig) rig = rig_new_bin ("%s", text->str);
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_codes (output);
  assert_within (actual, expected, 3, "%dx%d %s,%s", info.width, info.height, fields, text->str);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, a_random_group_matches_its_formula, 0, N_SEEDS);
}
