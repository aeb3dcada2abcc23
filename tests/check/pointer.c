/* follow-pointer, with a real mouse over glimagesink's window on a virtual X server. */
#include "suite.h"
#include "xserver.h"

#include <gio/gio.h>

static const struct {
  const gchar *effect;
  /* The window's size, and the mouse in it. It is always a quarter across and three quarters down
   * the picture, which keeps its shape between black bars. */
  const gchar *width, *height, *x, *y;
  const gchar *settings;
} cases[] = {
  { "glfxradialblur strength=0.5", "160", "120", "40", "90", "centre-x=0.25 centre-y=0.75" },
  { "glfxmotionblur", "480", "360", "120", "270", "length=50 angle=-36.87" },
  { "glfxtheatre intensity=1 view=light", "480", "240", "160", "180",
      "centre-x=0.25 centre-y=0.75" },
  { "glfxbin effects=\"theatre intensity=1 view=light %s\"", "320", "240", "80", "180",
      "centre-x=0.25 centre-y=0.75" },
};

static GstElement *
show (const gchar *effect, const gchar *settings)
{
  g_autoptr (GString) line = g_string_new (effect);

  if (!g_string_replace (line, "%s", settings, 1))
    g_string_append_printf (line, " %s", settings);
  g_string_prepend (line,
      "videotestsrc pattern=checkers-8 ! "
      "video/x-raw,format=RGBA,width=160,height=120,framerate=20/1 ! glupload ! ");
  g_string_append (line, " ! glimagesink name=sink");

  GstElement *pipeline = gst_parse_launch (line->str, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, PATIENCE), GST_STATE_CHANGE_SUCCESS);
  return pipeline;
}

static Picture *
grab (GstElement *pipeline)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstSample) frame = NULL;

  g_object_get (sink, "last-sample", &frame, NULL);
  return frame_decode (frame);
}

GST_START_TEST (the_mouse_steers)
{
  const gchar *park[] = { "xdotool", "mousemove", "639", "479", NULL };
  const gchar *resize[] = { "xdotool", "search", "--sync", "--name", "OpenGL", "windowsize",
    "--sync", cases[__i__].width, cases[__i__].height, NULL };
  const gint64 deadline = g_get_monotonic_time () + PATIENCE / GST_USECOND;

  run_program (park);
  g_autoptr (GstElement) fixed = show (cases[__i__].effect, cases[__i__].settings);
  g_autoptr (Picture) expected = grab (fixed);
  gst_element_set_state (fixed, GST_STATE_NULL);

  g_autoptr (GstElement) steered = show (cases[__i__].effect, "follow-pointer=true");
  g_autoptr (Picture) actual = grab (steered);
  fail_unless (picture_difference (actual, expected).worst > 30);

  /* The sink learns its new size in its own time, so keep moving until it has. */
  run_program (resize);
  while (picture_difference (actual, expected).worst > 2 && g_get_monotonic_time () < deadline) {
    const gchar *move[] = { "xdotool", "mousemove", "639", "479", "mousemove", cases[__i__].x,
      cases[__i__].y, "sleep", "0.15", NULL };

    run_program (move);
    picture_free (actual);
    actual = grab (steered);
  }
  gst_element_set_state (steered, GST_STATE_NULL);
  assert_within (actual, expected, 2, "%s", cases[__i__].effect);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  isolate_tests ();
  tcase_add_unchecked_fixture (tests, x_server_start, x_server_stop);
  add_table_test (tests, the_mouse_steers, cases);
}
