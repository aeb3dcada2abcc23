/* glfxshader: the `uniforms` property, and `animate` for uniforms. */

#include "shading.h"
#include "suite.h"

/* Black while all are unset. */
static const gchar every_type[] =
    "struct Lamp { float power; vec2 place; };\n#define N 3\n#pragma body\n"
    "uniform float k, unused, weights[N];\nuniform int n;\nuniform bool on;\nuniform ivec2 cell;\n"
    "uniform vec3 shade;\nuniform mat2 turn;\nuniform Lamp lamp;\nuniform sampler2D paper;\n"
    "gl_FragColor = vec4 (shade, 1.0);\n"
    "gl_FragColor.r += k + weights[0] + lamp.power + turn[0][1];\n"
    "gl_FragColor.g += float (n + cell.y) / 5.0 + weights[1] + lamp.place.y;\n"
    "gl_FragColor.b += float (on) + turn[1][1] - 1.0;\n"
    "if (time < 0.0) gl_FragColor = texture2D (paper, v_texcoord);";

static const struct {
  const gchar *uniforms;
  guint32 rgb;
} spellings[] = {
  { "k=0.2,n=2", 0x336600 },
  { "u,k=(float)0.2,n=(int)2", 0x336600 },
  { "uniforms, k=(float)0.2, on=(boolean)true;", 0x3300ff },
  { " k = .2f ; n = 2.0 ", 0x336600 },
  { "k=2e-1 n=2\non=TRUE", 0x3366ff },
  { "k=\"0.2\",on=1,", 0x3300ff },
  { "shade=<1,0.2,0>,n=1", 0xff6600 },
  { "shade=< (float)1, (float)0.2, (float)0 >", 0xff3300 },
  { "shade=(float){1,0.2,0}", 0xff3300 },
  { "shade=vec3(1, 0.2, 0)", 0xff3300 },
  { "shade=1,0.2,0,n=1", 0xff6600 },
  { "shade=0xff102030", 0x102030 },
  { "shade=#A0b0C0", 0xa0b0c0 },
  { "cell=[9,3]", 0x009900 },
  { "weights=<0.2,0.4,9>", 0x336600 },
  { "weights[1]=0.4,weights[2]=9", 0x006600 },
  { "turn=<<9,0.2>,<9,1.4>>", 0x330066 },
  { "lamp.power=0.2,lamp.place=<9,0.4>", 0x336600 },
  { "unused=1", 0x000000 },
  { "", 0x000000 },
};

GST_START_TEST (values_are_read_as_people_type_them)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .modifier = every_type });
  g_autoptr (Picture) input = scene_ramps (8, 8);

  picture_free (rig_render (rig, input));
  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++) {
    g_autoptr (Picture) expected = scene_flat (8, 8, 0xff000000 | spellings[i].rgb);

    g_object_set (rig->subject, "uniforms", spellings[i].uniforms, NULL);
    assert_next_frame (rig, input, expected, "%s", spellings[i].uniforms);
    assert_equals_string (rig_warning (rig), NULL);
    assert_equals_int (rig->calls.programs, 0);
  }
}
GST_END_TEST

static const struct {
  const gchar *uniforms, *message;
} mistakes[] = {
  { "kk=1",
      "no uniform \"kk\"; it has cell, k, lamp, lamp.place, lamp.power, n, on, paper, shade" },
  { "K=1", "no uniform \"K\"" },
  { "lamp.powr=1", "no uniform \"lamp.powr\"" },
  { "k", "expected NAME=VALUE at \"k\"" },
  { "k=", "k has no value" },
  { "k=,n=1", "k has no value" },
  { "k=half", "k has \"half\"" },
  { "k=nan", "not a finite number" },
  { "k=1e39", "not a finite number" },
  { "k=0,5", "k (float) takes 1 number, not 2" },
  { "k=1,k=0", "k is given twice" },
  { "k[0]=1", "k has no element 0" },
  { "k='1", "not closed" },
  { "n=1.5", "n (int) cannot hold 1.5" },
  { "on=2", "on (bool) cannot hold 2" },
  { "shade=<1,0>", "shade (vec3) takes 3 numbers, not 2" },
  { "shade=255", "takes 3 numbers" },
  { "shade=<1,0,0", "brackets" },
  { "weights=<1,2>", "takes 3 numbers, not 2" },
  { "weights=<1,2,3,4>", "takes 3 numbers, not 4" },
  { "weights[3]=1", "weights has no element 3" },
  { "paper=missing.png", "paper: Cannot read the image \"missing.png\"" },
  { "paper=@other", "There is no layer @other" },
};

GST_START_TEST (a_mistake_is_named_and_changes_nothing)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .modifier = every_type, .uniforms = "k=0.2" });
  g_autoptr (Picture) input = scene_ramps (8, 8);
  g_autoptr (Picture) expected = scene_flat (8, 8, 0xff330000);

  picture_free (rig_render (rig, input));
  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++) {
    g_object_set (rig->subject, "uniforms", mistakes[i].uniforms, NULL);
    assert_next_frame (rig, input, expected, "%s", mistakes[i].uniforms);

    g_autofree gchar *warning = rig_warning (rig);
    assert_mentions (warning, mistakes[i].message);
  }
}
GST_END_TEST

static const struct {
  Shading shading;
  const gchar *message;
} refusals[] = {
  { { .modifier = "uniform float gain;", .uniforms = "gian=1" }, "\"gian\"; it has gain, tex" },
  { { .uniforms = "k=1" }, "no uniform \"k\"" },
  { { .modifier = every_type, .animate = "kk:0=0,1=1" }, "the track \"kk\"" },
  { { .modifier = every_type, .animate = "shade:0=0,1=1" }, "shade is not a single float" },
  { { .vertex = "attribute vec4 corner;\nvoid main () { gl_Position = corner; }" },
      "reads corner, but the attributes are a_position" },
};

GST_START_TEST (at_the_start_a_mistake_is_an_error)
{
  g_autofree gchar *error = shading_error (&refusals[__i__].shading);

  assert_mentions (error, refusals[__i__].message);
}
GST_END_TEST

GST_START_TEST (animate_reaches_floats)
{
  g_autoptr (Rig) rig = shading_rig (&(Shading){
      .modifier = every_type, .uniforms = "k=1,n=1", .animate = "k:0=0,2=0.8;mix:0=1" });
  g_autoptr (Picture) input = scene_ramps (8, 8);
  g_autoptr (Picture) halfway = scene_flat (8, 8, 0xff663300);
  g_autoptr (Picture) given = scene_flat (8, 8, 0xffff3300);

  rig->time = GST_SECOND;
  assert_next_frame (rig, input, halfway, "animated");
  g_object_set (rig->subject, "animate", NULL, NULL);
  assert_next_frame (rig, input, given, "no longer animated");
}
GST_END_TEST

#define SHOW_PAPER "uniform sampler2D paper; gl_FragColor = texture2D (paper, v_texcoord);"

GST_START_TEST (an_image_keeps_its_straight_alpha)
{
  g_autoptr (Picture) paper = scene_edge (16, 8, 8, 0x04c08040, 0x80123456);
  g_autofree gchar *uniforms = g_strdup_printf ("paper=\"%s\"", temp_png ("a,b=c.png", paper));
  g_autoptr (Rig) rig = shading_rig (&(Shading){ .modifier = SHOW_PAPER, .uniforms = uniforms });
  g_autoptr (Picture) input = scene_ramps (16, 8);

  assert_next_frame (rig, input, paper, "the image");
}
GST_END_TEST

static const gchar *const layer_readers[] = {
  "modifier='" SHOW_PAPER "' uniforms=paper=@other",
  "fragment='void mainImage (out vec4 c, vec2 p) { c = texture (iChannel1, p / iResolution.xy); }' "
  "uniforms=iChannel1=@other",
};

GST_START_TEST (a_sampler_takes_a_layer)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=24,height=12 ! "
                    "glfxbin name=fx effects=\"shader %s\" ! appsink name=out "
                    "appsrc name=layer format=time ! fx.sink_other",
          layer_readers[__i__]);
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "layer");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (Picture) layer = scene_noise (24, 12, 1);
  g_autoptr (GstSample) frame = frame_encode (layer, "format=BGRx");
  g_autoptr (GstSample) output = NULL;
  GstFlowReturn flow;

  GST_BUFFER_PTS (gst_sample_get_buffer (frame)) = 0;
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (source, "push-sample", frame, &flow);
  g_signal_emit_by_name (source, "end-of-stream", &flow);
  g_signal_emit_by_name (sink, "try-pull-sample", PATIENCE, &output);
  fail_unless (output);

  g_autoptr (Picture) actual = frame_decode (output);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  assert_within (actual, layer, 1, "the layer");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, values_are_read_as_people_type_them);
  tcase_add_test (tests, a_mistake_is_named_and_changes_nothing);
  add_table_test (tests, at_the_start_a_mistake_is_an_error, refusals);
  tcase_add_test (tests, animate_reaches_floats);
  tcase_add_test (tests, an_image_keeps_its_straight_alpha);
  add_table_test (tests, a_sampler_takes_a_layer, layer_readers);
}
