/* glfxshader: files, the places of errors in them, and edits while playing. */

#include "shading.h"
#include "suite.h"

#include <glib/gstdio.h>

#define MARKED "// header modifier here\nvoid main () {\n// body modifier here\n"

/* The fault is on line 3. Some compilers see a missing semicolon only on the line that follows. */
static const struct {
  const gchar *property, *text;
  guint or_line;
} typos[] = {
  { "modifier-location", "float f ()\n{\n  return typo;\n}\n#pragma body\nuniform float k;\n" },
  { "modifier-location", "float f () { return 1.0; }\n#pragma body\ngl_FragColor.r = typo;\n" },
  { "modifier-location", "float a = 1.0;\nuniform float k;\na = k; uniform typo b; a = 2.0;\n" },
  { "modifier-location", "uniform float a,\r\n  b,\r\n  c[typo];\r\n" },
  { "modifier-location", "/* one\r   two */\rfloat a = typo;\r" },
  { "modifier-location", "#define TWO \\\n 2.0\nfloat a = typo;" },
  { "modifier-location", "uniform float k;\n\ngl_FragColor.r = k\n\n" },
  { "modifier-location", "float a = 1.0;\n\nuniform float k\n\ngl_FragColor.r = k;\n", 5 },
  { "modifier-location", "float a = 1.0;\n\na = sin (a)\ngl_FragColor.r = a;\n", 4 },
  { "modifier-location", "float f ()\n{\nreturn 1.0\n}\n#pragma body\n", 4 },
  { "vertex-modifier-location", "uniform float k;\n\ngl_Position.x += typo;\n" },
  { "fragment-location", "#version 100\n#line 50\nvoid main () { typo (); }\n" },
  { "fragment-location", "void mainImage (out vec4 c, vec2 p)\n{\n  c = typo;\n}\n" },
  { "vertex-location", "\nvoid main () {\n  gl_Position = typo;\n}\n" },
};

GST_START_TEST (a_typo_is_reported_with_its_file_and_line)
{
  const gchar *path = temp_text ("naïve typo.glsl", typos[__i__].text);
  g_autofree gchar *place = g_strconcat (path, ":3: ", NULL);
  g_autofree gchar *next = g_strdup_printf ("%s:%u: ", path, MAX (typos[__i__].or_line, 3));
  g_autoptr (Rig) rig = rig_new ("glfxshader");
  g_autoptr (Picture) input = scene_ramps (8, 8);

  g_object_set (rig->subject, typos[__i__].property, path, NULL);
  for (gint frame = 0; frame < 2; frame++) {
    g_autofree gchar *error = rig_error (rig, input);

    fail_unless (g_str_has_prefix (error, place) || g_str_has_prefix (error, next), "%s", error);
  }
}
GST_END_TEST

GST_START_TEST (the_main_shader_and_the_modifier_are_told_apart)
{
  g_autofree gchar *in_main = shading_error (
      &(Shading){ .fragment = MARKED "typo ();\n}", .modifier = "uniform float k;\n;\n;\n;\n;" });
  g_autofree gchar *in_modifier =
      shading_error (&(Shading){ .fragment = MARKED "discard;\n}", .modifier = "float a = 1.0" });

  assert_mentions (in_main, "fragment:4: ");
  assert_mentions (in_main, "    typo ();");
  assert_mentions (in_modifier, "modifier:1: ");
}
GST_END_TEST

static const struct {
  const gchar *modifier, *fragment;
} saved[] = {
  { "uniform float k;\r\n#pragma body\r\n#define K \\\r\n k\r\ngl_FragColor.r *= K;\r\n" },
  { "uniform float k;\r#pragma body\rgl_FragColor.r *= k;\r" },
  { "\xef\xbb\xbfuniform float k;\ngl_FragColor.r *= k; // no final newline" },
  { "// Größe, 明るさ\nuniform float k; /* caf\xe9 in Latin-1 */\ngl_FragColor.r *= k;\n" },
  { "uniform float k;\ngl_FragColor.r *= k;",
      "\xef\xbb\xbf#version 100\r\n// © ünï\r\n// header modifier here\r\nvoid main () {\r\n"
      "gl_FragColor = texture2D (tex, v_texcoord);\r\n// body modifier here\r\n}" },
};

GST_START_TEST (files_work_as_people_save_them)
{
  const gchar *fragment = saved[__i__].fragment;
  g_autoptr (Rig) rig = shading_rig (&(Shading){
      .modifier_location = temp_text ("saved.glsl", saved[__i__].modifier),
      .fragment_location = fragment ? temp_text ("saved.frag", fragment) : NULL,
      .uniforms = "k=0.5",
  });
  g_autoptr (Picture) input = scene_noise (8, 8, 1);
  g_autoptr (Picture) expected = picture_scaled (input, (Pixel){ 0.5, 1, 1, 1 });

  assert_next_frame (rig, input, expected, "case %d", __i__);
}
GST_END_TEST

static void
assert_file_is_refused (const gchar *path, const gchar *cause)
{
  g_autofree gchar *error = shading_error (&(Shading){ .modifier_location = path });

  assert_mentions (error, path);
  assert_mentions (error, cause);
}

GST_START_TEST (a_file_that_is_no_shader_is_refused)
{
  g_autofree gchar *huge = g_strnfill ((1 << 20) + 1, ' ');
  const gchar *utf16 = temp_path ("utf16.glsl");

  fail_unless (g_file_set_contents (utf16, "\xff\xfe;\0", 4, NULL));
  assert_file_is_refused (utf16, "UTF-16");
  assert_file_is_refused (temp_text ("huge.glsl", huge), "1 MiB");
  assert_file_is_refused (temp_text ("empty.glsl", ""), "empty");
  assert_file_is_refused (temp_text ("pasted.glsl", "float a = 1.0 − 0.5;"), "only ASCII");
  assert_file_is_refused (temp_path ("missing.glsl"), "No such file");
  assert_file_is_refused (temp_path (""), "not a regular file");

  g_autofree gchar *mixed_up = shading_error (&(Shading){ .fragment = utf16 });
  assert_mentions (mixed_up, "give a file as fragment-location");
  g_autofree gchar *error = shading_error (&(Shading){ .fragment = huge });
  assert_mentions (error, "fragment: a shader is limited to 1 MiB");
}
GST_END_TEST

/* Well within the second that an edit may take to show. */
static void
let_edit_settle (void)
{
  g_usleep (130 * G_TIME_SPAN_MILLISECOND);
}

static void
write_in_place (const gchar *path, const gchar *text)
{
  FILE *file = fopen (path, "w");

  fail_unless (file && fputs (text, file) >= 0 && fclose (file) == 0);
  let_edit_settle ();
}

static void
assert_shows (Rig *rig, guint32 argb, const gchar *warning_part)
{
  g_autoptr (Picture) input = scene_flat (8, 8, 0xffffffff);
  g_autoptr (Picture) expected = scene_flat (8, 8, argb);

  assert_next_frame (rig, input, expected, "0x%08x", argb);

  g_autofree gchar *warning = rig_warning (rig);
  if (warning_part)
    assert_mentions (warning, warning_part);
  else
    assert_equals_string (warning, NULL);
}

GST_START_TEST (a_watched_file_is_reloaded)
{
  const gchar *path = temp_text ("live.glsl", "gl_FragColor.r = 0.0;");
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .modifier_location = path });

  assert_shows (rig, 0xff00ffff, NULL);
  write_in_place (path, "gl_FragColor.g = 0.0;");
  assert_shows (rig, 0xff00ffff, NULL);
  rig_set (rig, "watch=true");
  assert_shows (rig, 0xffff00ff, NULL);

  fail_if (g_rename (temp_text ("live.glsl~", "gl_FragColor.b = 0.0;"), path));
  let_edit_settle ();
  assert_shows (rig, 0xffffff00, NULL);

  write_in_place (path, "\n\ngl_FragColor.b = typo;");
  assert_shows (rig, 0xffffff00, "live.glsl:3: ");
  assert_shows (rig, 0xffffff00, NULL);
  write_in_place (path, "");
  assert_shows (rig, 0xffffff00, "empty");

  fail_if (g_unlink (path));
  assert_shows (rig, 0xffffff00, NULL);
  let_edit_settle ();
  assert_shows (rig, 0xffffff00, "No such file");

  write_in_place (path, "gl_FragColor.r = 0.0;");
  assert_shows (rig, 0xff00ffff, NULL);
}
GST_END_TEST

GST_START_TEST (a_watched_image_is_reloaded)
{
  g_autoptr (Picture) red = scene_flat (2, 2, 0xffff0000);
  g_autoptr (Picture) blue = scene_flat (3, 3, 0xff0000ff);
  const gchar *path = temp_png ("live.png", red);
  g_autofree gchar *uniforms = g_strconcat ("tex=", path, NULL);
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .uniforms = uniforms });

  rig_set (rig, "watch=true");
  assert_shows (rig, 0xffff0000, NULL);
  write_in_place (path, "no picture");
  assert_shows (rig, 0xffff0000, "live.png");
  assert_shows (rig, 0xffff0000, NULL);
  temp_png ("live.png", blue);
  let_edit_settle ();
  assert_shows (rig, 0xff0000ff, NULL);
}
GST_END_TEST

#define SHIFT_TO(x) "varying float at; void main () { isf_vertShaderInit (); at = " x "; }"

GST_START_TEST (the_other_files_of_an_isf_shader_are_watched)
{
  g_autoptr (Picture) first = scene_edge (2, 1, 1, 0xffff0000, 0xff00ff00);
  g_autoptr (Picture) second = scene_edge (2, 1, 1, 0xffff0000, 0xff0000ff);
  const gchar *vertex = temp_text ("pick.vs", SHIFT_TO ("0.0"));
  const gchar *path = temp_text ("pick.fs",
      "/*{ \"IMPORTED\": { \"inks\": { \"PATH\": \"inks.png\" } } }*/\n"
      "varying float at; void main () { gl_FragColor = IMG_NORM_PIXEL (inks, vec2 (at)); }");
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment_location = path });

  temp_png ("inks.png", first);
  rig_set (rig, "watch=true");
  assert_shows (rig, 0xffff0000, NULL);
  write_in_place (vertex, SHIFT_TO ("1.0"));
  assert_shows (rig, 0xff00ff00, NULL);
  temp_png ("inks.png", second);
  let_edit_settle ();
  assert_shows (rig, 0xff0000ff, NULL);
}
GST_END_TEST

GST_START_TEST (a_change_is_taken_whole_or_not_at_all)
{
  g_autoptr (Rig) rig = shading_rig (
      &(Shading){ .modifier = "uniform float a; gl_FragColor.r = a;", .uniforms = "a=0.2" });

  assert_shows (rig, 0xff33ffff, NULL);
  g_object_set (rig->subject, "modifier", "typo;", "uniforms", "a=0.4", NULL);
  assert_shows (rig, 0xff66ffff, "modifier:1: ");
  g_object_set (rig->subject, "modifier", "uniform float b; gl_FragColor.g = b;", NULL);
  assert_shows (rig, 0xff66ffff, "no uniform \"a\"");
  g_object_set (rig->subject, "uniforms", "b=0.6", NULL);
  assert_shows (rig, 0xffff99ff, NULL);
  g_object_set (rig->subject, "modifier", NULL, "uniforms", NULL, NULL);
  assert_shows (rig, 0xffffffff, NULL);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_typo_is_reported_with_its_file_and_line, typos);
  tcase_add_test (tests, the_main_shader_and_the_modifier_are_told_apart);
  add_table_test (tests, files_work_as_people_save_them, saved);
  tcase_add_test (tests, a_file_that_is_no_shader_is_refused);
  tcase_add_test (tests, a_watched_file_is_reloaded);
  tcase_add_test (tests, a_watched_image_is_reloaded);
  tcase_add_test (tests, the_other_files_of_an_isf_shader_are_watched);
  tcase_add_test (tests, a_change_is_taken_whole_or_not_at_all);
}
