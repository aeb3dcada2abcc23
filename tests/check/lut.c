/* glfxgrade's lookup tables, and the files that they come in. */
#include "suite.h"

typedef Pixel (*Look) (Pixel);

static Pixel
identity (Pixel pixel)
{
  return pixel;
}

/* Teal shadows and orange highlights. Its products tell tetrahedral from trilinear interpolation.
 */
static Pixel
film (Pixel p)
{
  const gfloat grey = (p[0] + p[1] + p[2]) / 3;

  return (Pixel){ p[0] * (0.3F + 0.7F * grey), sqrtf (p[1]) * (1 - 0.6F * p[0] * p[2]),
    0.2F + 0.8F * p[2] * p[2] * (1 - p[1]), p[ALPHA] };
}

static Pixel
curves (Pixel p)
{
  return (Pixel){ p[0] * p[0], 1 - p[1], sinf (p[2]), p[ALPHA] };
}

static Pixel
swap (Pixel p)
{
  return (Pixel){ p[1], p[2], p[0], p[ALPHA] };
}

static void
append_points (GString *text, gint size, gint dimensions, Look look)
{
  for (gint i = 0; i < pow (size, dimensions); i++) {
    const gint row = i / size, layer = row / size;
    const Pixel index =
        dimensions == 1 ? (Pixel){ i, i, i } : (Pixel){ i % size, row % size, layer };
    const Pixel point = look (index / (size - 1.0F));

    g_string_append_printf (text, "%f %f %f\n", point[0], point[1], point[2]);
  }
}

static const gchar *
write_cube (const gchar *name, const gchar *header, gint size, gint dimensions, Look look)
{
  g_autoptr (GString) text = g_string_new (header);

  g_string_append_printf (text, "LUT_%dD_SIZE %d\n", dimensions, size);
  append_points (text, size, dimensions, look);
  return temp_text (name, text->str);
}

static void
assert_applies (const gchar *path, Look look, gdouble codes)
{
  g_autoptr (Rig) rig = rig_new ("glfxgrade lut=\"%s\"", path);
  g_autoptr (Picture) input = scene_translucent_noise (48, 32, 1);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, picture_apply (input, look), codes, "%s", path);
}

static const struct {
  gint size, dimensions;
  Look look;
} tables[] = {
  { 2, 3, identity },
  { 33, 3, identity },
  { 17, 3, swap },
  { 2, 1, identity },
  { 100, 1, curves },
  { 65536, 1, curves },
};

GST_START_TEST (tables_match_the_function_they_were_made_from)
{
  assert_applies (write_cube ("table.cube", "", tables[__i__].size, tables[__i__].dimensions,
                      tables[__i__].look),
      tables[__i__].look, 1);
}
GST_END_TEST

static const gint film_sizes[] = { 3, 33 };

GST_START_TEST (a_look_agrees_with_ffmpeg)
{
  g_autoptr (Rig) rig =
      rig_new ("glfxgrade lut=\"%s\"", write_cube ("film.cube", "", film_sizes[__i__], 3, film));
  g_autoptr (Picture) expected = scene_noise (48, 32, 2);
  g_autoptr (Picture) actual = rig_render (rig, expected);
  const gchar *command[] = { "ffmpeg", "-nostdin", "-v", "error", "-y", "-i",
    temp_png ("in.png", expected), "-vf", "lut3d=film.cube:interp=tetrahedral", "-pix_fmt", "rgba",
    "-f", "rawvideo", "out.raw", NULL };
  g_autofree gchar *bytes = NULL;
  gsize size;

  run_program (command);
  fail_unless (g_file_get_contents (temp_path ("out.raw"), &bytes, &size, NULL));
  fail_unless_equals_int (size, 48 * 32 * N_CHANNELS);
  for (gsize i = 0; i < size; i++)
    expected->pixels[i / N_CHANNELS][i % N_CHANNELS] = (guint8) bytes[i] / 255.0F;
  assert_within (actual, expected, 2, "%d points a side", film_sizes[__i__]);
}
GST_END_TEST

static Pixel
stretch (Pixel p)
{
  return (Pixel){ CLAMP (2 * p[0] - 0.5F, 0, 1), p[1] / 2, (p[2] + 1) / 2, p[ALPHA] };
}

GST_START_TEST (the_domain_maps_the_input)
{
  static const gchar domain[] = "DOMAIN_MIN 0.25 0 -1\nDOMAIN_MAX 0.75 2 1\n";

  assert_applies (write_cube ("domain3.cube", domain, 5, 3, identity), stretch, 1);
  assert_applies (write_cube ("domain1.cube", domain, 5, 1, identity), stretch, 1);
}
GST_END_TEST

static Pixel
to_video_range (Pixel p)
{
  return (p * (Pixel){ 876, 876, 876, 1023 } + (Pixel){ 64, 64, 64, 0 }) / 1023;
}

static Pixel
from_video_range (Pixel p)
{
  return pixel_round ((p * 1023 - (Pixel){ 64, 64, 64, 0 }) / (Pixel){ 876, 876, 876, 1023 });
}

GST_START_TEST (video_range_is_honoured)
{
  assert_applies (
      write_cube ("in.cube", "LUT_IN_VIDEO_RANGE\n", 5, 3, identity), to_video_range, 1);
  assert_applies (
      write_cube ("out.cube", "LUT_OUT_VIDEO_RANGE\n", 5, 1, identity), from_video_range, 1);
  assert_applies (
      write_cube ("both.cube", "LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n", 5, 3, swap), swap, 1);
}
GST_END_TEST

static const gchar *const halds[] = {
  "haldclutsrc=2,format=rgb24",
  "haldclutsrc=4,format=rgb24",
  "haldclutsrc=8,format=rgb48le",
  "haldclutsrc=4,pad=100:64,format=rgba",
};

GST_START_TEST (a_hald_image_from_ffmpeg_applies)
{
  g_autofree gchar *graph =
      g_strconcat (halds[__i__], ",colorchannelmixer=0:1:0:0:0:0:1:0:1:0:0:0", NULL);
  const gchar *command[] = { "ffmpeg", "-nostdin", "-v", "error", "-y", "-f", "lavfi", "-i", graph,
    "-frames:v", "1", "hald.png", NULL };

  run_program (command);
  assert_applies (temp_path ("hald.png"), swap, 1);
}
GST_END_TEST

static const struct {
  gint size, columns;
  gboolean is_upside_down;
} tilings[] = { { 64, 8 }, { 16, 4 }, { 32, 8 }, { 16, 16 }, { 64, 64 }, { 32, 32, TRUE },
  { 16, 1 } };

GST_START_TEST (an_image_of_tiles_applies)
{
  const gint size = tilings[__i__].size, columns = tilings[__i__].columns;
  g_autoptr (Picture) table = picture_new (size * columns, size * size / columns);

  FOR_EACH_PIXEL (table, x, y) {
    const gint green = tilings[__i__].is_upside_down ? size - 1 - y % size : y % size;
    const gint blue = y / size * columns + x / size;

    *picture_at (table, x, y) =
        swap ((Pixel){ x % size, green, blue, size - 1 } / (gfloat) (size - 1));
  }
  assert_applies (temp_png ("tiles.png", table), swap, 1);
}
GST_END_TEST

static Pixel
shape_and_swap (Pixel p)
{
  return swap (curves (p) * (Pixel){ 0.5F, 0.5F, 0.5F, 1 });
}

GST_START_TEST (curves_apply_before_the_lattice)
{
  g_autoptr (GString) text = g_string_new (
      "LUT_1D_SIZE 64\nLUT_1D_INPUT_RANGE 0 1\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n");

  append_points (text, 64, 1, curves);
  append_points (text, 2, 3, swap);
  assert_applies (temp_text ("both.cube", text->str), shape_and_swap, 1);
}
GST_END_TEST

GST_START_TEST (an_identity_keeps_values_beyond_white)
{
  g_autoptr (Rig) rig =
      rig_new ("glfxgrade lut=\"%s\"", write_cube ("same.cube", "", 9, 3, identity));
  g_autoptr (Picture) codes = scene_edge (8, 4, 4, 0x00fa7090, 0x00088878);
  g_autoptr (GstSample) frame = frame_from_codes (codes, "format=I420,colorimetry=bt709");
  g_autoptr (GstSample) graded = rig_process (rig, frame);
  g_autoptr (Picture) actual = frame_codes (graded);

  assert_within (actual, codes, 1, "luma 250 and 8");
}
GST_END_TEST

GST_START_TEST (the_table_applies_last_and_may_change_while_playing)
{
  g_autoptr (Rig) rig =
      rig_new ("glfxgrade saturation=0 lut=\"%s\"", write_cube ("a.cube", "", 64, 1, curves));
  g_autoptr (Picture) input = scene_flat (4, 4, 0xff00ff00);
  g_autoptr (Picture) grey = scene_flat (4, 4, 0xffb6b6b6);
  g_autoptr (Picture) first = rig_render (rig, input);

  g_object_set (
      rig->subject, "lut", write_cube ("b.cube", "", 2, 3, swap), "saturation", 1.0, NULL);
  g_autoptr (Picture) second = rig_render (rig, input);
  g_object_set (rig->subject, "lut", NULL, "contrast", 1.001, NULL);
  g_autoptr (Picture) third = rig_render (rig, input);

  assert_within (first, picture_apply (grey, curves), 1, "the first table");
  assert_within (third, input, 1, "no table");
  assert_within (second, picture_apply (input, swap), 1, "the second table");
}
GST_END_TEST

static Pixel
invert (Pixel p)
{
  return (Pixel){ 1 - p[0], 1 - p[1], 1 - p[2], p[ALPHA] };
}

static const gchar *const spellings[] = {
  "TITLE \"Caf\xe9 # 2\"\n# A comment\n\nLUT_1D_SIZE 2 # two\n\n1 1 1 # white\n# more\n0 0 0\n\n\n",
  "\xef\xbb\xbfLUT_1D_SIZE 2\r\nDOMAIN_MIN 0 0 0\r\nDOMAIN_MAX 1 1 1\r\n1 1 1\r\n0 0 0\r\n",
  "LUT_1D_SIZE 2\nGAMMA 2.2\nMADE_BY \"a tool\"\n1 1 1\n0 0 0\n",
  "lut_1d_size\t2\r\t1\t1  1 \r0 0 0",
  "LUT_1D_SIZE 2\n1e0 +1.0 10E-1\n-0.0 .0 1e-50\n",
};

GST_START_TEST (files_load_as_people_save_them)
{
  assert_applies (temp_text ("mon café.CUBE", spellings[__i__]), invert, 1);
}
GST_END_TEST

static const struct {
  const gchar *text, *message;
} faults[] = {
  { "", ":1: expected LUT_3D_SIZE" },
  { "# only\n0 0 0\n", ":2: expected LUT_3D_SIZE" },
  { "LUT_3D_SIZE 2\r\n0 0 0\r\n1 0 0\r\n", ":3: the file ends after 2 of its 8 points" },
  { "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", ":4: there are more points" },
  { "LUT_1D_SIZE 2\n0 0\n1 1 1\n", ":2: expected 3 numbers, found 2" },
  { "LUT_1D_SIZE 2\n0 0 0 0\n1 1 1\n", ":2: expected 3 numbers, found 4" },
  { "LUT_1D_SIZE 2\n0 0 0\n0,5 1 1\n", ":3: '0,5' is not a number (write decimals with a point" },
  { "LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", ":3: 'nan' is not a number" },
  { "LUT_1D_SIZE 2\n0 0 0\n1 1e300 1\n", ":3: a value is past the limit" },
  { "LUT_1D_SIZE 2\n0 0 0\nDOMAIN_MAX 2 2 2\n", ":3: expected three numbers" },
  { "LUT_3D_SIZE 130\n", ":1: the size must be a whole number from 2 to the limit of 129" },
  { "LUT_1D_SIZE 65537\n", "the limit of 65536" },
  { "LUT_3D_SIZE 1\n0 0 0\n", ":1: the size must be" },
  { "LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n", ":2: the size is given twice" },
  { "LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1\n", ":3: the domain" },
  { "CSPLUTV100\n3D\n", "a .cube file, or a Hald, tiled or strip image" },
  { "0 64 128 192\n0 0 0\n", "a .cube file, or a Hald, tiled or strip image" },
  { "<?xml version=\"1.0\"?>\n", "a .cube file, or a Hald, tiled or strip image" },
};

GST_START_TEST (a_bad_file_gives_its_name_and_line)
{
  g_autofree gchar *error =
      effects_error ("grade lut='%s'", temp_text ("bad.cube", faults[__i__].text));

  assert_mentions (error, "bad.cube:");
  assert_mentions (error, faults[__i__].message);
}
GST_END_TEST

GST_START_TEST (what_is_no_table_is_named)
{
  g_autoptr (Picture) picture = scene_noise (4, 4, 1);
  g_autofree gchar *missing = effects_error ("grade lut='%s'", temp_path ("absent.cube"));
  g_autofree gchar *folder = effects_error ("grade lut='%s'", temp_path ("."));
  g_autofree gchar *image = effects_error ("grade lut='%s'", temp_png ("hald.png", picture));

  assert_mentions (missing, "absent.cube");
  assert_mentions (folder, "regular file");
  assert_mentions (image, "hald.png: this image is 4x4");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, tables_match_the_function_they_were_made_from, tables);
  add_table_test (tests, a_look_agrees_with_ffmpeg, film_sizes);
  tcase_add_test (tests, the_domain_maps_the_input);
  tcase_add_test (tests, video_range_is_honoured);
  add_table_test (tests, a_hald_image_from_ffmpeg_applies, halds);
  add_table_test (tests, an_image_of_tiles_applies, tilings);
  tcase_add_test (tests, curves_apply_before_the_lattice);
  tcase_add_test (tests, an_identity_keeps_values_beyond_white);
  tcase_add_test (tests, the_table_applies_last_and_may_change_while_playing);
  add_table_test (tests, files_load_as_people_save_them, spellings);
  add_table_test (tests, a_bad_file_gives_its_name_and_line, faults);
  tcase_add_test (tests, what_is_no_table_is_named);
}
