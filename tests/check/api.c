/* Effects that an application registers through glfx.h: their callbacks, and their faults. */

#include <gst/glfx/glfx.h>

#include "suite.h"

#define UNCHANGED "vec4 effect (vec2 p, vec4 colour) { return colour; }"
#define PARAMS(...)             \
  .params = (const GlfxParam[]) \
  {                             \
    __VA_ARGS__,                \
    {                           \
      NULL                      \
    }                           \
  }
#define SOUND .description = "A test", .shader = UNCHANGED

static void
add_effect (const GlfxEffectInfo *info)
{
  g_autoptr (GError) error = NULL;

  if (!glfx_effect_register (NULL, info, &error))
    fail ("%s", error->message);
}

static GlfxPlacement
fill_frame (const GlfxEffect *effect, gdouble aspect_ratio, GlfxRect frame)
{
  return (GlfxPlacement){ frame };
}

static const struct {
  GlfxEffectInfo info;
  const gchar *fault;
} refused[] = {
  { { "blur", SOUND }, "already is an element called glfxblur" },
  { { "bin", SOUND }, "already is an element called glfxbin" },
  { { "Two words", SOUND }, "lower-case" },
  { { NULL, SOUND }, "lower-case" },
  { { "mute", .shader = UNCHANGED }, "no description" },
  { { "idle", "A test" }, "neither a shader nor a render" },
  { { "a", SOUND, PARAMS ({ "mix", GLFX_PARAM_SWITCH }) }, "\"mix\" clashes" },
  { { "a", SOUND, PARAMS ({ "name", GLFX_PARAM_TEXT }) }, "\"name\" clashes" },
  { { "a", SOUND, PARAMS ({ "k", GLFX_PARAM_TEXT }, { "k", GLFX_PARAM_TEXT }) }, "two param" },
  { { "a", SOUND, PARAMS ({ "2 k", GLFX_PARAM_TEXT }) }, "\"2 k\" needs a name" },
  { { "a", SOUND, PARAMS ({ "k", GLFX_PARAM_NUMBER, "", 2, 0, 1 }) }, "outside its range" },
  { { "a", SOUND, PARAMS ({ "k", GLFX_PARAM_CHOICE }) }, "needs choices" },
  { { "a", SOUND, PARAMS ({ "k", GLFX_PARAM_CHOICE, "", 2, .choices = "x|y" }) }, "its range" },
  { { "a", SOUND, .place = fill_frame }, "needs the parameters \"width\"" },
  { { "a", SOUND,
        PARAMS ({ "width", GLFX_PARAM_INTEGER }, { "height", GLFX_PARAM_INTEGER },
            { "centre-on", GLFX_PARAM_TEXT }),
        .place = fill_frame },
      "needs the parameters \"centre-x\"" },
};

GST_START_TEST (a_faulty_descriptor_is_refused)
{
  g_autoptr (GError) error = NULL;

  fail_if (glfx_effect_register (NULL, &refused[__i__].info, &error));
  assert_mentions (error->message, refused[__i__].fault);
}
GST_END_TEST

GST_START_TEST (a_name_is_registered_once)
{
  static const GlfxEffectInfo info = { "twice", SOUND };
  g_autoptr (GError) error = NULL;

  add_effect (&info);
  fail_if (glfx_effect_register (NULL, &info, &error));
  assert_mentions (error->message, "already is an element called glfxtwice");
}
GST_END_TEST

static GlfxPicture *
set_unknown_uniform (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *picture = glfx_effect_shade (effect, UNCHANGED, input);

  glfx_picture_set_uniform (picture, "strenght", GLFX_FLOATS (1));
  return picture;
}

static GlfxPicture *
render_nothing (GlfxEffect *effect, GlfxPicture *input)
{
  return NULL;
}

static gboolean
fail_to_load (GlfxEffect *effect, GError **error)
{
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "The model is missing");
  return FALSE;
}

static const struct {
  GlfxEffectInfo info;
  const gchar *words[2];
} failing[] = {
  { { "typo", "A test", .shader = "vec4 effect (vec2 p, vec4 colour)\n{\n  return color;\n}\n" },
      { "The shader of glfxtypo does not compile", "0(:3|\\(3\\))" } },
  { { "headless", "A test", .shader = "void main () {}" }, { "glfxheadless", "\"effect\"" } },
  { { "cubed", "A test", .shader = "\nuniform samplerCube sky;" UNCHANGED },
      { "glfxcubed", "line 2: \"samplerCube\"" } },
  { { "misspelt", "A test", .render = set_unknown_uniform }, { "glfxmisspelt", "\"strenght\"" } },
  { { "blank", "A test", .render = render_nothing }, { "glfxblank", "failed" } },
  { { "unloadable", SOUND, .load = fail_to_load }, { "The model", "is missing" } },
};

/* The neighbours share the faulty effect's pass, and must not get the blame. */
GST_START_TEST (a_fault_in_use_stops_the_stream)
{
  add_effect (&failing[__i__].info);

  g_autoptr (Rig) rig = rig_new_bin ("vignette ! %s ! key", failing[__i__].info.name);
  g_autoptr (Picture) input = scene_noise (16, 16, 1);
  g_autofree gchar *message = rig_error (rig, input);

  assert_mentions (message, failing[__i__].words[0]);
  /* Drivers write a line's number in different ways. */
  fail_unless (g_regex_match_simple (failing[__i__].words[1], message, 0, 0), "%s", message);
}
GST_END_TEST

static GString *diary;

static gboolean
note_load (GlfxEffect *effect, GError **error)
{
  gint *state = glfx_effect_get_state (effect);

  g_string_append_printf (diary, "load %d;", (*state)++);
  return TRUE;
}

static gboolean
note_update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  g_string_append_printf (diary, "%.0f+%.0f;", time * 1000, delta * 1000);
  return TRUE;
}

static void
note_unload (GlfxEffect *effect)
{
  g_string_append (diary, "unload;");
}

static gboolean
is_resting (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "resting");
}

GST_START_TEST (callbacks_come_in_order)
{
  static const GlfxParam params[] = { { "resting", GLFX_PARAM_SWITCH, "" }, { NULL } };
  static const GlfxEffectInfo info = { "noted", SOUND, .params = params,
    .state_size = sizeof (gint), .load = note_load, .update = note_update, .unload = note_unload,
    .is_neutral = is_resting };
  g_autoptr (GString) notes = diary = g_string_new (NULL);
  g_autoptr (Picture) input = scene_noise (16, 16, 1);

  add_effect (&info);
  Rig *rig = rig_new ("glfxnoted");
  for (guint frame = 0; frame < 5; frame++) {
    if (frame == 4)
      rig_seek (rig, GST_SECOND);
    rig_set (rig, "resting=%d", frame == 2);
    picture_free (rig_render (rig, input));
    fail_unless_equals_int (rig->passed_through, frame == 2);
  }
  rig_free (rig);
  fail_unless_equals_string (notes->str, "load 0;0+0;40+40;120+80;1000+0;unload;");
}
GST_END_TEST

/* Two instances in one pass must each keep their own names and values. */
GST_START_TEST (parameters_reach_the_shader)
{
  static const GlfxParam params[] = {
    { "red-gain", GLFX_PARAM_NUMBER, "", 1, 0, 2 },
    { "steps", GLFX_PARAM_INTEGER, "", 0, 0, 9 },
    { "wash", GLFX_PARAM_COLOUR, "", 0 },
    { "swap", GLFX_PARAM_SWITCH, "" },
    { "side", GLFX_PARAM_CHOICE, "", .choices = "none|left" },
    { NULL },
  };
  static const GlfxEffectInfo info = { "typed", "A test", params,
    "#define CODE (1.0 / 255.0)\n"
    "uniform float red_gain; uniform int steps, side; uniform vec4 wash; uniform bool swap;\n"
    "struct Paint { vec3 rgb; };\n"
    "Paint scaled (vec4 c) { return Paint (vec3 (c.r * red_gain, c.gb)); }\n"
    "vec4 effect (vec2 p, vec4 c) {\n"
    "  c.rgb = scaled (c).rgb + wash.rgb + vec3 (0, steps, side * 10) * CODE;\n"
    "  return swap ? c.bgra : c;\n"
    "}" };

  add_effect (&info);
  g_autoptr (Rig) rig =
      rig_new_bin ("typed red-gain=0.5 steps=3 swap=true ! typed wash=0x80400000 side=left");
  g_autoptr (Picture) input = scene_flat (8, 8, 0xffc86432);
  g_autoptr (Picture) expected = scene_flat (8, 8, 0xff52676e);
  g_autoptr (Picture) actual = rig_render (rig, input);

  assert_within (actual, expected, 0, "two instances");
}
GST_END_TEST

static GlfxPicture *
render_echo (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *last = glfx_effect_recall (effect, "input");

  glfx_effect_keep (effect, "input", input);
  return last ? last : glfx_effect_get_colour (effect, "first");
}

GST_START_TEST (history_holds_the_last_frame_until_a_flush_or_a_gap)
{
  static const GlfxParam params[] = { { "first", GLFX_PARAM_COLOUR, "", 0xff0080ff }, { NULL } };
  static const GlfxEffectInfo info = { "echo", "A test", params, .render = render_echo };
  g_autoptr (Picture) first = scene_flat (24, 16, 0xff0080ff);

  add_effect (&info);
  g_autoptr (Rig) rig = rig_new ("glfxecho");
  for (guint frame = 0; frame < 9; frame++) {
    g_autoptr (Picture) input = scene_noise (24, 16, frame);
    g_autoptr (Picture) last = scene_noise (24, 16, frame - 1);

    if (frame == 3)
      rig_seek (rig, GST_SECOND);
    rig_set (rig, "enabled=%d", frame != 6);

    g_autoptr (Picture) actual = rig_render (rig, input);
    assert_within (actual,
        frame == 6                                   ? input
            : frame == 0 || frame == 3 || frame == 7 ? first
                                                     : last,
        0, "frame %u", frame);
  }
}
GST_END_TEST

/* Draws what it has been told, as codes. */
static GlfxPicture *
render_facts (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *facts = glfx_effect_shade (effect,
      "uniform vec3 codes; vec4 effect (vec2 p) { return vec4 (codes / 255.0, 1.0); }", NULL);
  gsize n_boxes;
  const GlfxRect *boxes = glfx_effect_get_boxes (effect, &n_boxes);

  glfx_picture_set_uniform (facts, "codes",
      GLFX_FLOATS (
          glfx_picture_get_frame (input).max[GLFX_X] * glfx_picture_get_pixel_aspect (input),
          glfx_effect_get_area (effect).max[GLFX_Y], n_boxes * boxes[0].max[GLFX_X]));
  return facts;
}

GST_START_TEST (an_effect_learns_the_frame_and_its_boxes)
{
  static const GlfxEffectInfo info = { "facts", "A test", .render = render_facts };
  g_autoptr (Picture) black = scene_flat (40, 16, 0xff000000);
  g_autoptr (Picture) expected = scene_edge (40, 16, 30, 0xff50101e, 0xff000000);
  g_autoptr (GstSample) input = frame_encode (black, "format=RGBA,pixel-aspect-ratio=2/1");

  add_effect (&info);
  g_autoptr (Rig) rig = rig_new ("glfxfacts region-width=0.75");
  g_autoptr (GstSample) output = rig_process (rig, input);
  g_autoptr (Picture) actual = frame_decode (output);
  assert_within (actual, expected, 0, "80, 16 and 30");
}
GST_END_TEST

/* Every effect has since been given properties of these names. */
GST_START_TEST (an_effect_of_the_first_release_keeps_its_own_start_and_box)
{
  static const GlfxParam params[] = { { "start", GLFX_PARAM_NUMBER, "", 0, 0, 9 },
    { "box", GLFX_PARAM_INTEGER, "", 0, 0, 255 }, { NULL } };
  static const GlfxEffectInfo info = { "elder", "A test", params,
    "uniform float start, box; vec4 effect (vec2 p) { return vec4 (start / 9.0, box / 255.0, 0.0, "
    "1.0); }" };
  g_autoptr (Picture) input = scene_noise (8, 8, 1), expected = scene_flat (8, 8, 0xffff4000);

  add_effect (&info);
  g_autoptr (Rig) rig = rig_new_bin ("elder start=9 animate=box:0=64");
  g_autoptr (Picture) actual = rig_render (rig, input);
  assert_within (actual, expected, 0, "its own properties");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, a_faulty_descriptor_is_refused, refused);
  tcase_add_test (tests, a_name_is_registered_once);
  add_table_test (tests, a_fault_in_use_stops_the_stream, failing);
  tcase_add_test (tests, callbacks_come_in_order);
  tcase_add_test (tests, an_effect_of_the_first_release_keeps_its_own_start_and_box);
  tcase_add_test (tests, history_holds_the_last_frame_until_a_flush_or_a_gap);
  tcase_add_test (tests, an_effect_learns_the_frame_and_its_boxes);
  tcase_add_test (tests, parameters_reach_the_shader);
}
