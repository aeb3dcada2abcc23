/* ISF, gl-transitions and Shadertoy's exports, against pictures worked out here. */
#include "shading.h"
#include "suite.h"

#define VIDEO "{ \"NAME\": \"inputImage\", \"TYPE\": \"image\" }"
#define ISF(inputs, more) "/*{ \"INPUTS\": [ " VIDEO inputs " ]" more " }*/\n"
#define COPY "void main () { gl_FragColor = IMG_THIS_PIXEL (inputImage); }"

enum {
  WIDTH = 16,
  HEIGHT = 8
};

static const Pixel half = { 0.5F, 0.5F, 0.5F, 1 };

static gboolean
has_glsl_3 (void)
{
  return gst_gl_context_check_gl_version (context_get (), GST_GL_API_OPENGL3, 3, 3) ||
      gst_gl_context_check_gl_version (context_get (), GST_GL_API_GLES2, 3, 0);
}

/* Rows from @row down come from @lower. */
static Picture *
stack (const Picture *above, const Picture *below, gint row)
{
  Picture *result = picture_copy (above);

  FOR_EACH_PIXEL (result, x, y) {
    if (y >= row)
      *picture_at (result, x, y) = *picture_at (below, x, y);
  }
  return result;
}

static void
assert_gives (const Shading *shading, const Picture *input, const Picture *expected)
{
  g_autoptr (Picture) actual = shading_render (shading, input);

  assert_within (actual, expected, 1, "%s", shading->fragment ? shading->fragment : "the file");
}

static const struct {
  const gchar *uniforms, *animate;
  Pixel gains;
} inputs[] = {
  { NULL, NULL, { 0.5F, 0.25F, 0.5F, 1 } },
  { "gain=1,shade=#ff0080", NULL, { 1, 0, 128 / 255.0F, 1 } },
  { "steps=4,centre=<0,0.5>", NULL, { 0.25F, 0.125F, 0.125F, 1 } },
  { "on=false", NULL, { 0.75F, 0.75F, 0.75F, 1 } },
  { NULL, "steps:0=1,9=1;centre.y:0=0,9=0", { 1, 0.5F, 0, 1 } },
};

GST_START_TEST (isf_inputs_have_defaults_and_can_be_set)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = picture_scaled (input, inputs[__i__].gains);
  const gchar *text =
      ISF (", { \"NAME\": \"gain\", \"TYPE\": \"float\", \"DEFAULT\": 0.5 },"
           "{ \"NAME\": \"on\", \"TYPE\": \"bool\", \"DEFAULT\": true },"
           "{ \"NAME\": \"steps\", \"TYPE\": \"long\", \"DEFAULT\": 2 },"
           "{ \"NAME\": \"centre\", \"TYPE\": \"point2D\", \"DEFAULT\": [0, 1] },"
           "{ \"NAME\": \"shade\", \"TYPE\": \"color\", \"DEFAULT\": [1, 0.5, 1, 1] }",
          "") "void main () {\n"
              "  gl_FragColor = IMG_PIXEL (inputImage, gl_FragCoord.xy);\n"
              "  if (on) gl_FragColor.rgb *= gain * shade.rgb * vec3 (1, 1, centre.y) * 2. / float "
              "(steps);\n"
              "  else gl_FragColor.rgb *= 0.75;\n"
              "}";

  assert_gives (
      &(Shading){
          .fragment = text, .uniforms = inputs[__i__].uniforms, .animate = inputs[__i__].animate },
      input, expected);
}
GST_END_TEST

GST_START_TEST (isf_is_upright_with_its_vertex_shader_and_images)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) paper = scene_noise (WIDTH, HEIGHT, 2);
  g_autoptr (Picture) expected = stack (input, paper, 6);

  temp_png ("paper.png", paper);
  temp_text ("pâte.vs",
      "varying float up;\n"
      "void main () { isf_vertShaderInit (); up = isf_FragNormCoord.y; }");
  const gchar *path = temp_text ("pâte.fs",
      "\xef\xbb\xbf" ISF ("",
          ",\r\n\"IMPORTED\": { \"paper\": { \"PATH\": \"paper.png\" } }") "varying float up;\r\n"
                                                                           "void main () {\r\n"
                                                                           "  gl_FragColor = up > "
                                                                           "0.25 ? IMG_THIS_PIXEL "
                                                                           "(inputImage) : "
                                                                           "IMG_THIS_PIXEL "
                                                                           "(paper);\r\n}");
  assert_gives (&(Shading){ .fragment_location = path }, input, expected);
}
GST_END_TEST

GST_START_TEST (isf_targets_have_their_own_size)
{
  g_autoptr (Picture) input = scene_edge (WIDTH, HEIGHT, WIDTH / 2, 0xff204060, 0xffffffff);
  g_autoptr (Picture) expected = scene_flat (WIDTH, HEIGHT, 0xff040260);
  const gchar *text = ISF ("",
      ", \"PASSES\": [ { \"TARGET\": \"little\", \"WIDTH\": \"floor($WIDTH / 3.9)\","
      "\"HEIGHT\": 2 }, {} ]") "void main () {\n"
                               "  if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL (inputImage);\n"
                               "  else gl_FragColor = vec4 (IMG_SIZE (little) / 255., "
                               "IMG_NORM_PIXEL (little, 0.125).ba);\n"
                               "}";

  assert_gives (&(Shading){ .fragment = text }, input, expected);
}
GST_END_TEST

/* Each adds a quarter of the video to its buffer at every frame. */
static const gchar *const accumulators[] = {
  ISF ("",
      ", \"PASSES\": [ { \"TARGET\": \"sum\", \"PERSISTENT\": true, \"FLOAT\": true }, {} "
      "]") "void main () {\n"
           "  vec4 more = PASSINDEX == 0 ? IMG_THIS_PIXEL (inputImage) / 4. : vec4 (0);\n"
           "  gl_FragColor = vec4 ((IMG_THIS_PIXEL (sum) + more).rgb, 1);\n}",
  "{ \"renderpass\": ["
  "{ \"type\": \"image\", \"inputs\": [ { \"channel\": 0, \"type\": \"buffer\", \"id\": "
  "\"a\" } ],"
  "  \"code\": \"void mainImage (out vec4 c, vec2 p) { c = AT (iChannel0); }\" },"
  "{ \"type\": \"common\", \"code\": \"#define AT(s) texture (s, p / iResolution.xy)\" },"
  "{ \"type\": \"buffer\", \"name\": \"Buffer A\", \"outputs\": [ { \"id\": \"a\" } ],"
  "  \"inputs\": [ { \"channel\": 0, \"type\": \"buffer\", \"id\": \"a\" },"
  "    { \"channel\": 2, \"type\": \"webcam\" } ],"
  "  \"code\": \"void mainImage (out vec4 c, vec2 p) { c = AT (iChannel0) + AT (iChannel2) "
  "/ 4.; }\""
  "} ] }",
};

GST_START_TEST (buffers_persist_until_a_flush)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = accumulators[__i__] });
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);

  for (gint frame = 0; frame < 6; frame++) {
    const gfloat gain = 0.25F * (frame % 3 + 1);
    g_autoptr (Picture) expected = picture_scaled (input, (Pixel){ gain, gain, gain, 1 });

    if (frame == 3)
      rig_seek (rig, 0);
    assert_next_frame (rig, input, expected, "frame %d", frame);
  }
}
GST_END_TEST

GST_START_TEST (isf_1_has_its_own_names)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = picture_scaled (input, half);
  const gchar *text = ISF ("",
      ", \"PERSISTENT_BUFFERS\": [ \"kept\" ], \"PASSES\": [ { \"TARGET\": \"kept\" } "
      "]") "void main () {\n"
           "  vec4 sum = IMG_NORM_PIXEL (inputImage, vv_FragNormCoord) / 4. + "
           "IMG_THIS_PIXEL (kept);\n"
           "  gl_FragColor = vec4 (sum.rgb, 1);\n}";
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = text });

  picture_free (rig_render (rig, input));
  assert_next_frame (rig, input, expected, "the second frame");
}
GST_END_TEST

#define EXPORT(channel, code)                                                                   \
  "{ \"renderpass\": [ { \"type\": \"image\", \"inputs\": [ { \"channel\": 1, " channel " } ]," \
  "\"code\": \"void mainImage (out vec4 c, vec2 p) { c = " code "; }\" } ] }"
#define SAMPLED(filter, wrap, x)                                                              \
  EXPORT ("\"type\": \"video\", \"sampler\": { \"filter\": \"" filter "\", \"wrap\": \"" wrap \
          "\" }",                                                                             \
      "texture (iChannel1, vec2 (" x " / 16., 0.5))")

/* On a frame that is grey up to column 8, and then white. */
static const struct {
  const gchar *text;
  guint32 colour;
} channels[] = {
  { SAMPLED ("linear", "clamp", "7.75"), 0xff707070 },
  { SAMPLED ("nearest", "clamp", "7.75"), 0xff404040 },
  { SAMPLED ("linear", "clamp", "20."), 0xffffffff },
  { SAMPLED ("linear", "repeat", "20."), 0xff404040 },
};

GST_START_TEST (a_channel_has_its_filter_and_wrap)
{
  g_autoptr (Picture) input = scene_edge (WIDTH, HEIGHT, 8, 0xff404040, 0xffffffff);
  g_autoptr (Picture) expected = scene_flat (WIDTH, HEIGHT, channels[__i__].colour);

  assert_gives (&(Shading){ .fragment = channels[__i__].text }, input, expected);
}
GST_END_TEST

GST_START_TEST (a_stock_texture_is_black_and_named)
{
  g_autoptr (Rig) rig = shading_rig (
      &(Shading){ .fragment = EXPORT ("\"type\": \"texture\", \"filepath\": \"/media/a/rust.jpg\"",
                      "texture (iChannel1, p) + 0.2") });
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = scene_flat (WIDTH, HEIGHT, 0xff333333);

  assert_next_frame (rig, input, expected, "no texture");

  g_autofree gchar *warning = rig_warning (rig);
  assert_mentions (warning, "rust.jpg");
}
GST_END_TEST

GST_START_TEST (a_transition_wipes_upwards)
{
  g_autoptr (Picture) from = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) to = scene_noise (WIDTH, HEIGHT, 2);
  g_autoptr (Picture) expected = stack (from, to, HEIGHT - 2 * __i__);
  g_autofree gchar *uniforms =
      g_strdup_printf ("to=%s,progress=%de-2", temp_png ("to.png", to), 25 * __i__);
  const gchar *text =
      "uniform vec2 towards; // = vec2(0.0, 1.0)\n"
      "vec4 transition (vec2 uv) {\n"
      "  return dot (uv, towards) < progress ? getToColor (uv) : getFromColor (uv);\n}";

  assert_gives (&(Shading){ .fragment = text, .uniforms = uniforms }, from, expected);
}
GST_END_TEST

/* Each has the defaults a = 0.25 and b = 0.5. */
static const gchar *const declarations[] = {
  "uniform vec2 a /* = vec2 (0.25) */, b /* = vec2 (0.5, 0.5) */;",
  "uniform vec2 a, // = vec2 (0.25)\n  b; // = vec2 (0.5)",
  "uniform vec2 c, a; // = vec2 (0.25)\nuniform vec2 b /* the second */; /* = vec2 (0.5) */",
};

GST_START_TEST (each_name_of_a_transition_has_its_default)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = scene_flat (WIDTH, HEIGHT, 0xff408080);
  g_autofree gchar *uniforms = g_strconcat ("to=", temp_png ("to.png", input), NULL);
  g_autofree gchar *text = g_strconcat (
      declarations[__i__], "\nvec4 transition (vec2 uv) { return vec4 (a.x, b, 1.0); }", NULL);

  assert_gives (&(Shading){ .fragment = text, .uniforms = uniforms }, input, expected);
}
GST_END_TEST

#define BUFFER(name, id, reads, code)                                              \
  "{ \"type\": \"buffer\", \"name\": \"" name "\", \"outputs\": [ { \"id\": \"" id \
  "\" } ]," READING (reads, code) "},"
#define IMAGE(reads) "{ \"type\": \"image\", " READING (reads, "c = before;") "}"
#define READING(id, code)                                                                    \
  "\"inputs\": [ { \"channel\": 0, \"type\": \"buffer\", \"id\": \"" id "\" } ], \"code\": " \
  "\"void mainImage (out vec4 c, vec2 p) { vec4 before = texture (iChannel0, p / "           \
  "iResolution.xy); " code " }\""

/* Each is a grey of 0.25 from its first frame on. */
static const gchar *const steady[] = {
  "{ \"renderpass\": [" BUFFER ("Buffer A", "a", "a", "if (iFrame > 0) discard; c = vec4 (0.25);")
      IMAGE ("a") "] }",
  "{ \"renderpass\": [" BUFFER ("Buf D", "d", "a", "c = before / 2.;")
      BUFFER ("Buffer A", "a", "a", "c = vec4 (0.5);") IMAGE ("d") "] }",
  "{ \"shaders\": [ { \"renderpass\": [" BUFFER ("Buf A", "a", "a", "c = vec4 (0.25);")
      IMAGE ("a") "] } ] }",
  "/* A licence. */\n// More of it.\n" ISF (
      ", { \"NAME\": \"k\", \"TYPE\": \"float\", \"DEFAULT\": 0.25 }",
      "") "void main () { gl_FragColor = vec4 (k, k, k, 1); }",
};

GST_START_TEST (files_run_as_on_their_site)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = steady[__i__] });
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = scene_flat (WIDTH, HEIGHT, 0xff404040);

  for (gint frame = 0; frame < 4; frame++)
    assert_next_frame (rig, input, expected, "frame %d", frame);
}
GST_END_TEST

GST_START_TEST (a_channel_without_vflip_is_upside_down)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = picture_new (WIDTH, HEIGHT);
  const gboolean is_flipped = __i__ % 2, is_file = __i__ / 2;
  g_autofree gchar *uniforms = g_strconcat ("iChannel1=", temp_png ("own.png", input), NULL);
  g_autofree gchar *text =
      g_strdup_printf (EXPORT ("\"type\": \"%s\", \"sampler\": { \"vflip\": \"%s\" }",
                           "texture (iChannel1, p / iResolution.xy)"),
          is_file ? "texture" : "video", is_flipped ? "true" : "false");

  FOR_EACH_PIXEL (expected, x, y)
    *picture_at (expected, x, y) = *picture_at (input, x, is_flipped ? y : HEIGHT - 1 - y);
  assert_gives (
      &(Shading){ .fragment = text, .uniforms = is_file ? uniforms : NULL }, input, expected);
}
GST_END_TEST

/* The stream starts at its frame 50, and the first frame still lets the shader set itself up. */
GST_START_TEST (isf_counts_frames_from_the_start_of_the_stream)
{
  g_autoptr (Rig) rig =
      shading_rig (&(Shading){ .fragment = ISF ("",
                                   ", \"PASSES\": [ { \"TARGET\": \"kept\", \"PERSISTENT\": true } "
                                   "]") "void main () { gl_FragColor = vec4 (float (FRAMEINDEX) / "
                                        "255., TIMEDELTA * 5., 1, 1); }" });
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) first = scene_flat (WIDTH, HEIGHT, 0xff0000ff);
  g_autoptr (Picture) second = scene_flat (WIDTH, HEIGHT, 0xff3333ff);

  rig->time = 50 * RIG_FRAME_DURATION;
  assert_next_frame (rig, input, first, "the first frame");
  assert_next_frame (rig, input, second, "the second frame");
}
GST_END_TEST

GST_START_TEST (passes_that_take_too_much_memory_are_not_drawn)
{
  g_autoptr (GString) text = g_string_new ("/*{ \"PASSES\": [");
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);

  for (gint i = 0; i < 31; i++)
    g_string_append_printf (
        text, "{ \"TARGET\": \"t%d\", \"FLOAT\": true, \"WIDTH\": 4096, \"HEIGHT\": 4096 },", i);
  g_string_append (text, "{} ] }*/ void main () { gl_FragColor = vec4 (1); }");

  g_autoptr (Rig) rig = shading_rig (&(Shading){ .fragment = text->str });
  const GlCalls before = gl_calls_since ((GlCalls){ 0 });
  g_autofree gchar *error = rig_error (rig, input);
  assert_mentions (error, "7936 MiB, which is beyond the limit of 1024 MiB");
  fail_unless (gl_calls_since (before).textures < 16);
}
GST_END_TEST

#define DIM(amount)                                                                             \
  "void mainImage (out vec4 c, vec2 p) { c = texture (iChannel0, p / iResolution.xy) * " amount \
  "; }"

static const gchar *const halving[] = {
  "#ifdef OTHER_HOST\n#define iTime seconds\n#endif\n" DIM ("(0.5 + iTime)"),
  "#if 0\nuniform vec3 iResolution;\nvoid main () {}\n#endif\n" DIM ("0.5"),
  "#define HOST 2\n#if HOST == 1\nvoid main () {}\n#elif HOST > 1\n" DIM ("0.5") "\n#endif",
  DIM ("(0.5 + iGlobalTime)"),
  "#define iTime (1.5 * iTime + 0.5)\n" DIM ("iTime"),
  "#define main() mainImage (out vec4 c, vec2 p)\n#define gl_FragColor c\n#define gl_FragCoord p\n"
  "void main () { gl_FragColor += texture (iChannel0, gl_FragCoord / iResolution.xy) * 0.5; }",
  "#define mainImage(c, p) c = texture (iChannel0, p / iResolution.xy) * 0.5",
  "#define mainImage inner (out vec4 c, vec2 p); void mainImage (out vec4 c, vec2 p) {"
  " inner (c, p); c *= 0.5; } void inner\n" DIM ("1.0"),
  DIM ("0.5") "\n#define xy x\n#define rgb r",
  "#define WEB 0\n#define HOST WEB\n#if HOST != WEB\nvoid main () {}\n#endif\n" DIM ("0.5"),
  "float char (float packed) { return packed / 2.0; }\n" DIM ("char (1.0)"),
};

GST_START_TEST (macros_and_dead_code_count_as_for_the_compiler)
{
  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = picture_scaled (input, half);

  assert_gives (&(Shading){ .fragment = halving[__i__] }, input, expected);
}
GST_END_TEST

GST_START_TEST (desktop_habits_need_no_version)
{
  skip_unless (
      gst_gl_context_check_gl_version (context_get (), GST_GL_API_OPENGL3, 4, 2), "no GLSL 4.20");

  g_autoptr (Picture) input = scene_noise (WIDTH, HEIGHT, 1);
  g_autoptr (Picture) expected = picture_scaled (input, half);

  assert_gives (
      &(Shading){ .fragment = "float k[2] = { 1, 2 };\n" DIM ("k[0] / 2") }, input, expected);
}
GST_END_TEST

GST_START_TEST (a_level_is_a_mean)
{
  skip_unless (has_glsl_3 (), "no textureLod");

  g_autoptr (Picture) input = scene_edge (16, 16, 4, 0xff000000, 0xffc08040);
  g_autoptr (Picture) expected = scene_flat (16, 16, 0xff906030);

  assert_gives (&(Shading){ .fragment = "void mainImage (out vec4 c, vec2 p) {"
                                        "c = textureLod (iChannel0, p / iResolution.xy, 4.); }" },
      input, expected);
}
GST_END_TEST

static const struct {
  const gchar *text, *message;
} faults[] = {
  { ISF (", { \"NAME\": \"song\", \"TYPE\": \"audioFFT\" }", "") COPY, "song is audio" },
  { ISF ("", ", \"IMPORTED\": { \"a\": { \"PATH\": \"../a.png\" } }") COPY,
      "outside the shader's folder" },
  { ISF ("", ", \"PASSES\": [ { \"TARGET\": \"a\", \"WIDTH\": 1e5, \"HEIGHT\": 1e5 }, {} ]") COPY,
      "limit" },
  { ISF ("", "") "\nvoid main () { gl_FragColor = nothing; }", "faulty.fs:3:" },
  { "vec4 transition (vec2 uv) { return getToColor (uv); }", "to=" },
  { "{ \"renderpass\": [] }", "no Image pass" },
  { "{ \"renderpass\": [ { \"type\": \"bufer\" } ] }", "pass 1 has an unknown type" },
};

GST_START_TEST (a_fault_is_named)
{
  g_autofree gchar *error = shading_error (
      &(Shading){ .fragment_location = temp_text ("faulty.fs", faults[__i__].text) });

  assert_mentions (error, faults[__i__].message);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, isf_inputs_have_defaults_and_can_be_set, inputs);
  tcase_add_test (tests, isf_is_upright_with_its_vertex_shader_and_images);
  tcase_add_test (tests, isf_targets_have_their_own_size);
  add_table_test (tests, buffers_persist_until_a_flush, accumulators);
  tcase_add_test (tests, isf_1_has_its_own_names);
  add_table_test (tests, a_channel_has_its_filter_and_wrap, channels);
  tcase_add_test (tests, a_stock_texture_is_black_and_named);
  tcase_add_loop_test (tests, a_transition_wipes_upwards, 0, 5);
  add_table_test (tests, each_name_of_a_transition_has_its_default, declarations);
  add_table_test (tests, files_run_as_on_their_site, steady);
  tcase_add_loop_test (tests, a_channel_without_vflip_is_upside_down, 0, 4);
  tcase_add_test (tests, isf_counts_frames_from_the_start_of_the_stream);
  tcase_add_test (tests, passes_that_take_too_much_memory_are_not_drawn);
  add_table_test (tests, macros_and_dead_code_count_as_for_the_compiler, halving);
  tcase_add_test (tests, desktop_habits_need_no_version);
  tcase_add_test (tests, a_level_is_a_mean);
  add_table_test (tests, a_fault_is_named, faults);
}
