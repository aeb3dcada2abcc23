/* glfxshader: snippets, and how they go into a main shader. */

#include "shading.h"
#include "suite.h"

#define HALVE "gl_FragColor.r *= k;"

/* With k=0.5, each halves red. */
static const struct {
  const gchar *name, *modifier;
} halvings[] = {
  { "pragma", "uniform float k;\n#pragma body\n" HALVE "\n" },
  { "spaced pragma", "uniform float k;\n # pragma body\n" HALVE "\n" },
  { "no pragma", "uniform float k;\n" HALVE "\n" },
  { "pragmas in comments",
      "/*\n#pragma body\n*/ // #pragma body\nfloat gain () { return k; }\n#pragma body // here\n"
      "uniform float k;\ngl_FragColor.r *= gain ();" },
  { "several lines", "uniform\n  highp float // the gain;\n  k,\n  unused;\n" HALVE },
  { "shared line", "float a = 2.0; uniform float k; gl_FragColor.r *= k * a / 2.0;" },
  { "inside a block",
      "if (time > 1.0) { discard; } else if (true) { uniform float k; " HALVE " }" },
  { "comments and names",
      "// uniform float no;\n/* uniform vec2 k; */ float uniformity = k, nonuniform = 1.0;\n"
      "uniform float k;\ngl_FragColor.r *= uniformity * nonuniform;" },
  { "define in the header",
      "#define N 1\nfloat gain () { return k[N - 1]; }\n#pragma body\nuniform float k[N];\n"
      "gl_FragColor.r *= gain ();" },
  { "constant in the header",
      "const int ONE = 1;\nconst int N = ONE;\nfloat gain () { return k[0]; }\n#pragma body\n"
      "uniform float k[N];\ngl_FragColor.r *= gain ();" },
  { "defines and constants in the body",
      "#define SIZE (LATER)\n#define LATER N\nconst int N = 1;\nuniform float k[SIZE];\n"
      "gl_FragColor.r *= k[N - 1];" },
  { "a define that changes",
      "#define N 4\nfloat four = float (N);\n#undef N\n#define N 1\nuniform float k[N];\n"
      "gl_FragColor.r *= k[0] * four / 4.0;" },
  { "conditional declarations",
      "#define SCALAR\n#ifndef SCALAR\nuniform vec2 k;\n#else\nuniform float k;\n#endif\n" HALVE },
  { "guarded header",
      "#ifndef LIBRARY\n#define LIBRARY\nconst int N = 1;\nfloat gain () { return k[0]; }\n#endif\n"
      "#pragma body\nuniform float k[N];\ngl_FragColor.r *= gain ();" },
  { "declared again",
      "uniform float k, time;\nuniform sampler2D tex;\n#pragma body\nuniform float width, k;\n"
      "uniform float time;\nvarying vec2 v_texcoord;\n" HALVE },
  { "own use of a built-in name",
      "const float time = 1.0;\n#define width 1.0\nfloat previous () { return time; }\n"
      "#pragma body\nuniform float k;\nfloat height = width;\n"
      "gl_FragColor.r *= k * previous () * height;" },
  { "continued define", "#define GAIN \\\n  k\nuniform float k;\ngl_FragColor.r *= GAIN;" },
  { "derivatives and texture()",
      "#extension GL_OES_standard_derivatives : enable\nuniform float k;\n"
      "gl_FragColor.r = texture (tex, v_texcoord).r * k * dFdx (gl_FragCoord.x);" },
};

GST_START_TEST (every_spelling_gives_the_same_picture)
{
  g_autoptr (Picture) input = scene_translucent_noise (24, 16, 1);
  g_autoptr (Picture) expected = picture_scaled (input, (Pixel){ 0.5, 1, 1, 1 });
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .uniforms = "k=0.5" });

  for (gsize i = 0; i < G_N_ELEMENTS (halvings); i++) {
    g_object_set (rig->subject, "modifier", halvings[i].modifier, NULL);
    rig->time = 0;
    g_autoptr (Picture) actual = rig_render (rig, input);
    g_autofree gchar *warning = rig_warning (rig);

    fail_if (warning, "%s: %s", halvings[i].name, warning);
    assert_within (actual, expected, 1, "%s", halvings[i].name);
  }
}
GST_END_TEST

#define UNMARKED "void main () { gl_FragColor = vec4 (1.0); }"

static const struct {
  Shading shading;
  const gchar *message;
} refusals[] = {
  { { .modifier = "#pragma body\n\n# pragma body\n" }, "modifier:3: a second #pragma body" },
  { { .modifier = "#pragma body gl_FragColor.r = 0.0;" }, "modifier:1: #pragma body needs a line" },
  { { .modifier = "\nuniform float k\n#pragma body\n" }, "modifier:2: this declaration has no" },
  { { .modifier = "float one () { return 1.0; }" },
      "modifier:1: a function belongs in the header" },
  { { .modifier = UNMARKED }, "a whole shader" },
  { { .fragment = "gl_FragColor.r = 0.0;" }, "give a snippet as a modifier" },
  { { .modifier = "discard;", .fragment = UNMARKED }, "// body modifier here" },
  { { .modifier = "discard;", .fragment = "/*\n// body modifier here\n*/" UNMARKED },
      "// body modifier here" },
  { { .modifier = "uniform float k;", .fragment = "void main () {\n// body modifier here\n}" },
      "// header modifier here" },
  { { .vertex_modifier = "gl_Position.x = 0.0;", .vertex = "void main () {}" },
      "vertex: the modifier needs one marker" },
  { { .modifier = "discard;", .modifier_location = "a.glsl" }, "not both" },
  { { .modifier = "uniform float k;\nuniform vec2 k;" }, "modifier:2:" },
};

GST_START_TEST (a_modifier_that_cannot_work_is_refused)
{
  g_autofree gchar *error = shading_error (&refusals[__i__].shading);

  assert_mentions (error, refusals[__i__].message);
}
GST_END_TEST

GST_START_TEST (own_main_shaders_take_a_modifier)
{
  const Shading shading = {
    .vertex = "uniform mat4 u_projection, u_modelview;\n"
              "attribute vec4 position;\nattribute vec2 texCoord;\nvarying vec2 along;\n"
              "void main () {\n"
              "  along = texCoord;\n  gl_Position = u_projection * u_modelview * position;\n}\n",
    .fragment = "uniform vec4 u_color;\nvarying vec2 along;\n// header modifier here\n"
                "void main () {\n  gl_FragColor = u_color;\n  //Body  modifier here \n}\n",
    .modifier = "uniform vec4 second, u_color;\ngl_FragColor = mix (u_color, second, along.y);",
    .uniforms = "u_color=<1,0,0,1>,second=<0,0.5,1,1>",
  };
  g_autoptr (Picture) expected = scene_noise (16, 24, 2);
  g_autoptr (Picture) actual = shading_render (&shading, expected);

  FOR_EACH_PIXEL (expected, x, y) {
    const gfloat along = (y + 0.5F) / expected->height;
    *picture_at (expected, x, y) = (Pixel){ 1 - along, 0.5F * along, along, 1 };
  }
  assert_within (actual, expected, 1, "the blend");
}
GST_END_TEST

GST_START_TEST (a_vertex_shader_need_not_pass_the_coordinates_on)
{
  const Shading shading = { .vertex = "attribute vec3 position;\nuniform mat4 u_modelview;\n"
                                      "void main () { gl_Position = u_modelview * vec4 (position, "
                                      "1.0); }" };
  g_autoptr (Picture) input = scene_noise (16, 24, 2);
  g_autoptr (Picture) actual = shading_render (&shading, input);

  assert_within (actual, input, 0, "the frame");
}
GST_END_TEST

GST_START_TEST (what_a_vertex_modifier_uncovers_is_transparent)
{
  const Shading shading = {
    .vertex_modifier = "uniform float shift;\nvarying float shade;\n"
                       "gl_Position.xy += shift; shade = 1.0 - shift;",
    .modifier = "varying float shade;\ngl_FragColor.g *= shade;",
    .animate = "shift:step(0=0,0.1=0.5)",
  };
  g_autoptr (Rig) rig = shading_rig (&shading);
  g_autoptr (Picture) input = scene_noise (32, 16, 3);
  g_autoptr (Picture) expected = picture_new (32, 16);

  FOR_EACH_PIXEL (expected, x, y) {
    if (x >= 8 && y >= 4)
      *picture_at (expected, x, y) = *picture_at (input, x - 8, y - 4) * (Pixel){ 1, 0.5, 1, 1 };
  }
  for (gint frame = 0; frame < 6; frame++) {
    g_autoptr (Picture) actual = rig_render (rig, input);

    assert_within (actual, frame < 3 ? input : expected, 1, "frame %d", frame);
  }
}
GST_END_TEST

GST_START_TEST (a_body_sees_straight_alpha)
{
  g_autoptr (Rig) rig = rig_new_bin ("shader ! shader modifier='gl_FragColor.a = 1.0;'");
  g_autoptr (Picture) input = scene_edge (16, 8, 8, 0x00c08040, 0x204080c0);
  g_autoptr (Picture) expected = scene_edge (16, 8, 8, 0xffc08040, 0xff4080c0);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, expected, 0, "the colours under the alpha");
}
GST_END_TEST

GST_START_TEST (values_beyond_white_pass_between_modifiers)
{
  g_autoptr (Rig) rig = rig_new_bin ("shader modifier='gl_FragColor.rgb *= 4.0;' ! "
                                     "shader modifier='gl_FragColor.rgb /= 8.0;'");
  g_autoptr (Picture) input = scene_noise (16, 8, 4);
  g_autoptr (Picture) expected = picture_scaled (input, (Pixel){ 0.5, 0.5, 0.5, 1 });
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, expected, 1, "half");
}
GST_END_TEST

/* `time` is 0, which the compiler cannot know. */
#define POISON \
  "if (gl_FragCoord.x < 4.0) gl_FragColor = vec4 (time / time, 1.0 / time, -1.0 / time, 9.0);"

GST_START_TEST (nan_and_infinity_do_not_spread)
{
  g_autoptr (Rig) rig = rig_new_bin ("shader modifier='" POISON "' ! blur radius=4");
  g_autoptr (Picture) input = scene_flat (32, 16, 0xff808080);
  g_autoptr (Picture) tamed = scene_edge (32, 16, 4, 0xff00ff00, 0xff808080);
  g_autoptr (Picture) expected = reference_gaussian (tamed, 2, 2);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, expected, 2, "the blur");
}
GST_END_TEST

GST_START_TEST (nan_and_infinity_do_not_last)
{
  g_autoptr (Rig) rig = shading_rig (
      &(Shading){ .modifier = "gl_FragColor += 0.25 * texture2D (previous, v_texcoord);\n"
                              "if (time == 0.0) " POISON });
  g_autoptr (Picture) input = scene_flat (8, 8, 0xff404040);
  g_autoptr (Picture) expected = scene_edge (8, 8, 4, 0xff408040, 0xff505050);

  picture_free (rig_render (rig, input));
  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, expected, 1, "the next frame");
}
GST_END_TEST

GST_START_TEST (previous_is_the_last_output)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){
      .modifier = "if (v_texcoord.x > 0.5) gl_FragColor = texture2D (previous, v_texcoord - "
                  "vec2 (0.5, 0.0));" });
  g_autoptr (Picture) red = scene_flat (16, 8, 0x80ff0000);
  g_autoptr (Picture) white = scene_flat (16, 8, 0xffffffff);
  g_autoptr (Picture) red_alone = scene_edge (16, 8, 8, 0x80ff0000, 0);
  g_autoptr (Picture) white_red = scene_edge (16, 8, 8, 0xffffffff, 0x80ff0000);
  g_autoptr (Picture) grey_grey = scene_flat (16, 8, 0xff808080);
  g_autoptr (Picture) white_grey = scene_edge (16, 8, 8, 0xffffffff, 0xff808080);

  assert_next_frame (rig, red, red_alone, "at the start");
  assert_next_frame (rig, white, white_red, "the second frame");
  rig_set (rig, "tint=0xff808080");
  assert_next_frame (rig, white, grey_grey, "tinted");
  rig_set (rig, "tint=0xffffffff");
  assert_next_frame (rig, white, white_grey, "after a tinted frame");
  rig_seek (rig, GST_SECOND);
  assert_next_frame (rig, red, red_alone, "after a flush");
  rig_set (rig, "enabled=false");
  assert_next_frame (rig, white, white, "switched off");
  rig_set (rig, "enabled=true");
  assert_next_frame (rig, red, red_alone, "switched on again");
}
GST_END_TEST

GST_START_TEST (the_built_in_uniforms_follow_the_stream)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){
      .modifier = "gl_FragColor = gl_FragCoord.x < 8.0 ? vec4 (vec2 (width, height) / 255.0, time, "
                  "1.0) : vec4 (pointer, 0.0, 1.0);" });
  g_autoptr (Picture) input = scene_noise (16, 8, 5);
  g_autoptr (Picture) at_rest = scene_edge (16, 8, 8, 0xff100800, 0xff808000);
  g_autoptr (Picture) later = scene_edge (16, 8, 8, 0xff100833, 0xff40bf00);

  assert_next_frame (rig, input, at_rest, "at the start");
  gst_harness_push_upstream_event (rig->harness, gst_navigation_event_new_mouse_move (4, 6, 0));
  rig_seek (rig, GST_SECOND / 5);
  assert_next_frame (rig, input, later, "after a seek and a move");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, every_spelling_gives_the_same_picture);
  add_table_test (tests, a_modifier_that_cannot_work_is_refused, refusals);
  tcase_add_test (tests, own_main_shaders_take_a_modifier);
  tcase_add_test (tests, a_vertex_shader_need_not_pass_the_coordinates_on);
  tcase_add_test (tests, what_a_vertex_modifier_uncovers_is_transparent);
  tcase_add_test (tests, a_body_sees_straight_alpha);
  tcase_add_test (tests, values_beyond_white_pass_between_modifiers);
  tcase_add_test (tests, nan_and_infinity_do_not_spread);
  tcase_add_test (tests, nan_and_infinity_do_not_last);
  tcase_add_test (tests, previous_is_the_last_output);
  tcase_add_test (tests, the_built_in_uniforms_follow_the_stream);
}
