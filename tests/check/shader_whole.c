/* glfxshader: whole shaders, written for glshader or Shadertoy, and the examples. */

#include "shading.h"
#include "suite.h"

#define GLSHADER_HEAD \
  "#version 100\n#ifdef GL_ES\nprecision highp float;\n#endif\nvarying vec2 v_texcoord;\n"

static gboolean
has_modern_glsl (void)
{
  const gchar *flavour = context_flavour (context_get ());

  return g_str_equal (flavour, "gl-core") || g_str_equal (flavour, "gles3");
}

static gchar *
read_example (const gchar *name)
{
  g_autofree gchar *path = g_strconcat ("shaders/examples/", name, NULL);
  gchar *text = NULL;

  fail_unless (g_file_get_contents (source_path (path), &text, NULL, NULL));
  return text;
}

static void
assert_same_as_glshader (const Shading *shading)
{
  g_autoptr (Rig) ours = shading_rig (shading);
  g_autoptr (Rig) theirs = rig_new ("glshader");
  g_autoptr (Picture) input = scene_translucent_noise (33, 21, 1);
  g_autoptr (GstStructure) uniforms =
      gst_structure_from_string (shading->uniforms ? shading->uniforms : "none", NULL);

  g_object_set (theirs->subject, "fragment", shading->fragment, "vertex", shading->vertex,
      "uniforms", uniforms, NULL);
  ours->time = theirs->time = GST_SECOND / 2;

  g_autoptr (GstSample) frame = frame_encode (input, "format=RGBA");
  g_autofree gchar *refusal = NULL;
  g_autoptr (GstSample) output = rig_try (theirs, frame, &refusal);
  skip_unless (output || context_is_llvmpipe (), "this driver refuses the shader in glshader too");
  fail_unless (output, "%s", refusal);

  g_autoptr (Picture) expected = frame_decode (output);
  fail_unless (picture_difference (input, expected).worst > 50);

  assert_next_frame (ours, input, expected, "%s", shading->fragment);
}

/* On GL 2.1, glshader's own vertex shader does not link with these. */
static const gchar glshader_vertex[] =
    GLSHADER_HEAD "attribute vec4 a_position;\nattribute vec2 a_texcoord;\n"
                  "void main () { gl_Position = a_position; v_texcoord = a_texcoord; }";

static const Shading glshader_shaders[] = {
  { .vertex = glshader_vertex,
      .fragment = GLSHADER_HEAD
      "uniform sampler2D tex;\nuniform float time;\nuniform float width;\nuniform float height;\n"
      "uniform float k;\nuniform int n;\nvoid main () {\n"
      "  vec4 near = texture2D (tex, v_texcoord + vec2 (1.5 / width, float (n) / height));\n"
      "  gl_FragColor = vec4 (near.r * 3.0 - 1.0, near.g * k + time, gl_FragCoord.y / height, "
      "near.a);\n}",
      .uniforms = "u,k=(float)0.25,n=(int)2" },
  { .vertex =
          GLSHADER_HEAD "attribute vec4 a_position;\nattribute vec2 a_texcoord;\nvoid main () {\n"
                        "  gl_Position = a_position * vec4 (1.0, -1.0, 1.0, 1.0);\n"
                        "  v_texcoord = a_texcoord * (1.0 - 0.5 * a_texcoord.yx);\n}",
      .fragment = GLSHADER_HEAD "uniform sampler2D texture;\nvoid main () { gl_FragColor = "
                                "texture2D (texture, v_texcoord); }" },
  { .vertex = glshader_vertex,
      .fragment = GLSHADER_HEAD "void main () { gl_FragColor = vec4 (v_texcoord, 0.25, 1.0); }" },
};

GST_START_TEST (whole_shaders_match_glshader)
{
  assert_same_as_glshader (&glshader_shaders[__i__]);
}
GST_END_TEST

GST_START_TEST (a_whole_shader_is_clipped_in_yuv_too)
{
  g_autoptr (Rig) rig = shading_rig (
      &(Shading){ .fragment = "void main () { gl_FragColor = vec4 (5.0, 0.5, -2.0, 1.0); }" });
  g_autoptr (Picture) input = scene_ramps (16, 8);
  g_autoptr (Picture) expected = scene_flat (16, 8, 0xffff8000);
  g_autoptr (Picture) actual = rig_render_as (rig, input, "format=I420");

  assert_within (actual, expected, 2, "orange");
}
GST_END_TEST

static const Shading passing[] = {
  { NULL },
  { .modifier = ";" },
  { .fragment = "void main () { gl_FragColor = texture2D (tex, v_texcoord); }" },
};

GST_START_TEST (what_is_left_alone_keeps_its_codes)
{
  static const gchar *const formats[] = { "format=Y444", "format=RGBA" };
  g_autoptr (Rig) rig = shading_rig (&passing[__i__]);
  g_autoptr (Picture) codes = scene_noise (16, 8, 2);

  /* Most such YUV lies outside the RGB cube, and the RGBA has colour under alpha 0. */
  FOR_EACH_PIXEL (codes, x, y)
    (*picture_at (codes, x, y))[ALPHA] = x % 3 / 2.0F;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (GstSample) input = frame_from_codes (codes, formats[i]);
    g_autoptr (GstSample) output = rig_process (rig, input);
    g_autoptr (Picture) expected = frame_codes (input);
    g_autoptr (Picture) actual = frame_codes (output);

    fail_if (rig->passed_through);
    assert_within (actual, expected, 0, "%s", formats[i]);
  }
}
GST_END_TEST

#define MODERN_BODY                                                                       \
  "in vec2 v_texcoord;\nuniform sampler2D tex;\nlayout (location = 0) out vec4 result;\n" \
  "// header modifier here\nvoid main () {\n"                                             \
  "  result = texelFetch (tex, ivec2 (gl_FragCoord.xy), 0);\n"                            \
  "  result.g = texture (tex, v_texcoord).g * float (1 << 1) / 4.0;\n// body modifier here\n}\n"

static const Shading modern[] = {
  { .fragment = "#version 330\n" MODERN_BODY },
  { .fragment = "// A note.\n#version 300 es\nprecision mediump float;\n" MODERN_BODY },
  { .fragment = "#version 330 core\n" MODERN_BODY,
      .modifier = "uniform uint n;\nuniform mat2x3 m;\n"
                  "gl_FragColor.r = texture2D (tex, v_texcoord).r * float (n) * m[1][2];",
      .uniforms = "n=4,m=<0,0,0,0,0,0.25>" },
  { .modifier = "#version 330\ngl_FragColor.g *= round (1.2) / 2.0;" },
};

GST_START_TEST (modern_glsl_runs_where_the_context_can)
{
  g_autoptr (Picture) input = scene_noise (16, 8, 3);
  g_autoptr (Picture) expected = picture_scaled (input, (Pixel){ 1, 0.5, 1, 1 });
  g_autoptr (Rig) rig = shading_rig (&modern[__i__]);

  if (has_modern_glsl ()) {
    assert_next_frame (rig, input, expected, "case %d", __i__);
  } else {
    g_autofree gchar *error = rig_error (rig, input);
    assert_mentions (error, "is more than this GL context has");
  }
}
GST_END_TEST

GST_START_TEST (shadertoy_has_y_up_and_the_video_upright)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){
      .fragment = "#define time iTime\nvoid mainImage (out vec4 colour, in vec2 at) {\n"
                  "  vec2 uv = at / iResolution.xy;\n"
                  "  colour = vec4 (uv.y, texture (iChannel0, uv).g, time + float (iFrame) / 50.0, "
                  "0.0);\n}" });
  g_autoptr (Picture) input = scene_noise (16, 24, 4);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) =
        (Pixel){ 1 - (y + 0.5F) / 24, (*picture_at (input, x, y))[1], 0.2 + 5 / 50.0, 1 };
  rig->time = 5 * RIG_FRAME_DURATION;
  assert_next_frame (rig, input, expected, "the gradient and the video");
}
GST_END_TEST

GST_START_TEST (shadertoy_variables_start_at_zero)
{
  g_autoptr (Rig) rig = shading_rig (
      &(Shading){ .fragment = "#define STEP s = 0.1\nstruct Pair { float a, b; };\nfloat total;\n"
                              "float sum (float a, float b) { return a + b; }\n"
                              "void mainImage (out vec4 O, vec2 u) {\n"
                              "  vec2 v, w = vec2 (sum (u.x, u.y), 0), z;\n  float STEP;\n"
                              "  for (int i; i < 4; i++) { O.r += s; v += 0.05; total += 0.2; }\n"
                              "  O.gb += vec2 (v.x + z.y + w.y, total);\n}" });
  g_autoptr (Picture) input = scene_ramps (8, 8);
  g_autoptr (Picture) expected = scene_flat (8, 8, 0xff6633cc);

  assert_next_frame (rig, input, expected, "the sums");
}
GST_END_TEST

/* Each declares something with no value, and names a float in it. */
static const struct {
  const gchar *global, *local, *part;
} unset[] = {
  { "", "highp float x;", "x" },
  { "#define V vec3\n", "V v;", "v.y" },
  { "#define N 2\n", "float k = 0.0, a[N + 1], b;", "a[2]" },
  { "vec2 a[4];", "", "a[3].y" },
  { "struct Ray { vec3 at; float t[2]; };\nstruct Path { Ray rays[2]; };", "Path path;",
      "path.rays[1].t[1]" },
  { "struct Ray { mediump float t; } one, many[2];", "", "many[1].t" },
  { "", "struct Own { float t; } own;", "own.t" },
  { "#define MANY (2 + 1)\n#if MANY > 9\nfloat b[2];\n#else\nfloat a[2];\n#endif\n", "", "a[1]" },
};

/* If the part were undefined, a compiler would be free to give it the only value that it may get.
 */
GST_START_TEST (shadertoy_arrays_and_structs_start_at_zero)
{
  g_autofree gchar *text = g_strdup_printf ("%s\nvoid mainImage (out vec4 c, vec2 p) {\n  %s\n"
                                            "  if (p.x < 0.0) %s = 0.7;\n  c = vec4 (0.2 + %s);\n}",
      unset[__i__].global, unset[__i__].local, unset[__i__].part, unset[__i__].part);
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = text });
  g_autoptr (Picture) input = scene_ramps (8, 8);
  g_autoptr (Picture) expected = scene_flat (8, 8, 0xff333333);

  assert_next_frame (rig, input, expected, "%s", text);
}
GST_END_TEST

GST_START_TEST (shadertoy_images_are_upright_and_repeat)
{
  g_autoptr (Picture) tile = scene_noise (8, 4, 5);
  g_autofree gchar *uniforms = g_strdup_printf ("iChannel1=%s", temp_png ("tile.png", tile));
  const Shading shading = {
    .fragment = "void mainImage (out vec4 colour, vec2 at) {\n"
                "  colour = texture (iChannel1, at / iChannelResolution[1].xy) + "
                "texture (iChannel2, at);\n}",
    .uniforms = uniforms,
  };
  g_autoptr (Picture) expected = scene_ramps (24, 12);
  g_autoptr (Picture) actual = shading_render (&shading, expected);

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) = *picture_at (tile, x % 8, y % 4);
  assert_within (actual, expected, 1, "the tiles");
}
GST_END_TEST

GST_START_TEST (example_gradient)
{
  g_autofree gchar *modifier = read_example ("gradient.glsl");
  g_autoptr (Rig) rig =
      shading_rig (&(Shading){ .modifier = modifier, .uniforms = "top=<1,1,0>,bottom=<0,1,1>" });
  g_autoptr (Picture) input = scene_photo (32, 24);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) *= (Pixel){ 1 - (y + 0.5F) / 24, 1, (y + 0.5F) / 24, 1 };
  assert_next_frame (rig, input, expected, "the gradient");
}
GST_END_TEST

GST_START_TEST (example_wobble)
{
  g_autofree gchar *modifier = read_example ("wobble.glsl");
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .vertex_modifier = modifier });
  g_autoptr (Picture) input = scene_flat (200, 200, 0xffffffff);

  for (gint second = 0; second < 2; second++) {
    rig->time = second * GST_SECOND;
    g_autoptr (Picture) actual = rig_render (rig, input);
    gdouble covered = 0, area = 0, x[4], y[4];

    FOR_EACH_PIXEL (actual, column, row)
      covered += (*picture_at (actual, column, row))[ALPHA];
    for (gint i = 0; i < 4; i++) {
      const gdouble across = i == 1 || i == 2 ? 1 : -1, down = i < 2 ? -1 : 1;
      const gdouble phase = 3 * second + across + 2 * down;

      x[i] = 100 * (0.92 * across + 0.08 * sin (phase));
      y[i] = 100 * (0.92 * down + 0.08 * cos (1.3 * phase));
    }
    for (gint i = 0; i < 4; i++)
      area += (x[i] * y[(i + 1) % 4] - x[(i + 1) % 4] * y[i]) / 2;
    fail_unless (fabs (covered - area) < 40, "%g pixels are covered, not %g", covered, area);
  }
}
GST_END_TEST

GST_START_TEST (example_edges)
{
  g_autofree gchar *fragment = read_example ("edges.frag");
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = fragment });
  g_autoptr (Picture) input = scene_edge (16, 8, 8, 0xff202020, 0xff404040);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) = pixel_from_argb (x == 7 || x == 8 ? 0xff808080 : 0xff000000);
  assert_next_frame (rig, input, expected, "the line");
  assert_same_as_glshader (&(Shading){ .fragment = fragment, .vertex = glshader_vertex });
}
GST_END_TEST

GST_START_TEST (example_trails)
{
  g_autofree gchar *modifier = read_example ("trails.glsl");
  g_autoptr (Rig) rig =
      shading_rig (&(Shading){ .modifier = modifier, .uniforms = "persistence=0.5" });
  g_autoptr (Picture) flash = scene_photo (32, 24);
  g_autoptr (Picture) black = scene_flat (32, 24, 0xff000000);

  for (gint frame = 0; frame < 4; frame++) {
    const gfloat left = powf (0.5F, frame);
    g_autoptr (Picture) expected = picture_scaled (flash, (Pixel){ left, left, left, 1 });

    assert_next_frame (rig, frame == 0 ? flash : black, expected, "frame %d", frame);
  }
}
GST_END_TEST

GST_START_TEST (example_stencil)
{
  g_autofree gchar *modifier = read_example ("stencil.glsl");
  g_autoptr (Picture) input = scene_photo (32, 24);
  g_autoptr (Picture) paper = scene_noise (32, 24, 6);
  g_autoptr (Picture) stencil = scene_edge (32, 24, 10, 0xff000000, 0xffffffff);
  g_autofree gchar *uniforms = g_strdup_printf (
      "paper=%s,stencil=%s", temp_png ("café au lait.png", paper), temp_png ("s.png", stencil));
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .modifier = modifier, .uniforms = uniforms });

  FOR_EACH_PIXEL (paper, x, y) {
    if (x >= 10)
      *picture_at (paper, x, y) *= *picture_at (input, x, y);
  }
  assert_next_frame (rig, input, paper, "the print");
}
GST_END_TEST

GST_START_TEST (example_ripples)
{
  g_autofree gchar *fragment = read_example ("ripples.frag");
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = fragment });
  g_autoptr (Picture) input = scene_ramps (64, 48);
  g_autoptr (Picture) expected = picture_copy (input);

  picture_free (rig_render (rig, input));
  gst_harness_push_upstream_event (rig->harness, gst_navigation_event_new_mouse_move (20, 10, 0));
  FOR_EACH_PIXEL (expected, x, y) {
    const gdouble across = (x + 0.5 - 20) / 48, down = (y + 0.5 - 10) / 48;
    const gdouble reach = hypot (across, down);
    const gdouble wave = sin (50 * reach - 6 * 0.04) * exp (-2.5 * reach);
    const gdouble bend = 0.012 * 48 * wave / (reach + 0.05);
    Pixel colour = picture_sample (input, x + 0.5 + bend * across, y + 0.5 + bend * down);

    colour *= (gfloat) (1 + 0.15 * wave);
    colour[ALPHA] = 1;
    *picture_at (expected, x, y) = pixel_round (colour);
  }
  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, expected, 2, "the rings about the mouse");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, whole_shaders_match_glshader, glshader_shaders);
  tcase_add_test (tests, a_whole_shader_is_clipped_in_yuv_too);
  add_table_test (tests, what_is_left_alone_keeps_its_codes, passing);
  add_table_test (tests, modern_glsl_runs_where_the_context_can, modern);
  tcase_add_test (tests, shadertoy_has_y_up_and_the_video_upright);
  tcase_add_test (tests, shadertoy_variables_start_at_zero);
  add_table_test (tests, shadertoy_arrays_and_structs_start_at_zero, unset);
  tcase_add_test (tests, shadertoy_images_are_upright_and_repeat);
  tcase_add_test (tests, example_gradient);
  tcase_add_test (tests, example_wobble);
  tcase_add_test (tests, example_edges);
  tcase_add_test (tests, example_trails);
  tcase_add_test (tests, example_stencil);
  tcase_add_test (tests, example_ripples);
}
