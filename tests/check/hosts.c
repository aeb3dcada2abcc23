/* glfxbin inside other programs' pipelines. Each finds its own display, as it would for a user. */
#include "suite.h"

#include <gio/gio.h>
#include <gst/gl/gstglfuncs.h>
#ifdef HAVE_GES
#include <ges/ges.h>
#endif

/* The tint comes by a child property, so a host that cannot reach one leaves the picture alone. */
#define BIN "glfxbin effects=\"blur name=b radius=0\""
#define TINTED BIN " b::tint=0xffff8040"
#define TINT 0xffff8040
#define SIZE "width=64,height=48"
#define SINK "appsink name=sink sync=false caps=video/x-raw,format=RGBA"

static GstElement *
parse (const gchar *launch)
{
  g_autoptr (GError) error = NULL;
  GstElement *element = gst_parse_launch (launch, &error);

  g_assert_no_error (error);
  return gst_object_ref_sink (element);
}

static Picture *
pull_picture (GstElement *sink)
{
  g_autoptr (GstSample) frame = NULL;

  g_signal_emit_by_name (sink, "try-pull-sample", PATIENCE, &frame);
  fail_unless (frame, "no frame came");
  return frame_decode (frame);
}

static void
assert_plays_tinted_white (GstElement *pipeline, GstElement *sink, gdouble codes)
{
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, PATIENCE), GST_STATE_CHANGE_SUCCESS);

  g_autoptr (Picture) actual = pull_picture (sink);
  g_autoptr (Picture) expected = scene_flat (actual->width, actual->height, TINT);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  assert_within (actual, expected, codes, "%s", GST_OBJECT_NAME (pipeline));
}

static const gchar *const players[] = { "playbin", "playbin3" };

GST_START_TEST (filters_a_player)
{
  g_autoptr (Picture) white = scene_flat (64, 48, 0xffffffff);
  g_autofree gchar *uri = gst_filename_to_uri (temp_png ("white.png", white), NULL);
  g_autoptr (GstElement) player = parse (players[__i__]);
  g_autoptr (GstElement) sink = parse (SINK);
  g_autoptr (GstElement) filter = parse (TINTED);

  g_object_set (player, "uri", uri, "video-filter", filter, "video-sink", sink, NULL);
  assert_plays_tinted_white (player, sink, 1);
}
GST_END_TEST

GST_START_TEST (follows_gltestsrc)
{
  g_autoptr (GstElement) pipeline =
      parse ("gltestsrc pattern=white ! " TINTED " ! video/x-raw," SIZE " ! " SINK);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  assert_plays_tinted_white (pipeline, sink, 1);
}
GST_END_TEST

#ifdef HAVE_GES
GST_START_TEST (is_an_effect_in_ges)
{
  skip_unless (has_element ("nlecomposition"), "no nlecomposition");
  fail_unless (ges_init ());

  GESTimeline *timeline = ges_timeline_new ();
  GESTestClip *clip = ges_test_clip_new ();
  GESEffect *effect = ges_effect_new (BIN);
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (ges_pipeline_new ());
  g_autoptr (GstElement) sink = parse (SINK);

  ges_timeline_add_track (timeline, GES_TRACK (ges_video_track_new ()));
  g_object_set (clip, "duration", GST_SECOND, "vpattern", GES_VIDEO_TEST_PATTERN_WHITE, NULL);
  fail_unless (ges_layer_add_clip (ges_timeline_append_layer (timeline), GES_CLIP (clip)));
  fail_unless (ges_container_add (GES_CONTAINER (clip), GES_TIMELINE_ELEMENT (effect)));
  ges_timeline_element_set_child_properties (GES_TIMELINE_ELEMENT (effect), "radius", 1.0, NULL);

  g_autoptr (GObject) child = NULL;

  fail_unless (
      ges_timeline_element_lookup_child (GES_TIMELINE_ELEMENT (effect), "radius", &child, NULL));
  fail_unless_equals_string (GST_OBJECT_NAME (child), "b");
  ges_timeline_element_set_child_properties (GES_TIMELINE_ELEMENT (effect), "tint", TINT, NULL);

  ges_pipeline_preview_set_video_sink (GES_PIPELINE (pipeline), sink);
  fail_unless (ges_pipeline_set_timeline (GES_PIPELINE (pipeline), timeline));
  /* GES may take the picture through Y'CbCr with videoconvert. */
  assert_plays_tinted_white (pipeline, sink, 4);
}
GST_END_TEST

static Picture *
preview (GESTimeline *timeline)
{
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (ges_pipeline_new ());
  g_autoptr (GstElement) sink = parse (SINK);

  ges_pipeline_preview_set_video_sink (GES_PIPELINE (pipeline), sink);
  fail_unless (ges_pipeline_set_timeline (GES_PIPELINE (pipeline), timeline));
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_element_get_state (pipeline, NULL, NULL, PATIENCE);

  Picture *picture = pull_picture (sink);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return picture;
}

/* GES saves every property, and sets them all again when it loads. There is no face in the clip, so
 * only the tint of the second effect may show. */
GST_START_TEST (a_saved_ges_project_renders_the_same)
{
  skip_unless (has_element ("nlecomposition"), "no nlecomposition");
  fail_unless (ges_init ());

  g_autofree gchar *uri = gst_filename_to_uri (temp_path ("project.xges"), NULL);
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  GESTimeline *timeline = ges_timeline_new ();
  GESTestClip *clip = ges_test_clip_new ();
  GESEffect *effect = ges_effect_new (
      "glfxbin effects=\"redact name=r roi=face detect=false ! blur radius=0 tint=#ff8040\"");

  ges_timeline_add_track (timeline, GES_TRACK (ges_video_track_new ()));
  g_object_set (clip, "duration", GST_SECOND, "vpattern", GES_VIDEO_TEST_PATTERN_WHITE, NULL);
  fail_unless (ges_layer_add_clip (ges_timeline_append_layer (timeline), GES_CLIP (clip)));
  fail_unless (ges_container_add (GES_CONTAINER (clip), GES_TIMELINE_ELEMENT (effect)));
  fail_unless (ges_timeline_save_to_uri (timeline, uri, NULL, TRUE, NULL));

  g_autoptr (Picture) before = preview (timeline);
  g_autoptr (Picture) expected = scene_flat (before->width, before->height, TINT);
  GESProject *project = ges_project_new (uri);

  g_signal_connect_swapped (project, "loaded", G_CALLBACK (g_main_loop_quit), loop);
  timeline = GES_TIMELINE (ges_asset_extract (GES_ASSET (project), NULL));
  g_main_loop_run (loop);

  g_autoptr (Picture) after = preview (timeline);
  assert_within (before, expected, 4, "before saving");
  assert_within (after, before, 0, "after loading");
}
GST_END_TEST
#else
GST_START_TEST (ges_is_missing)
{
  skip_unless (FALSE, "built without GES");
}
GST_END_TEST
#endif

typedef struct {
  GLuint texture;
  guint8 texel[4];
} Reading;

static void
read_texel (GstGLContext *context, gpointer data)
{
  const GstGLFuncs *gl = context->gl_vtable;
  Reading *reading = data;
  GLuint framebuffer;

  gl->GenFramebuffers (1, &framebuffer);
  gl->BindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  gl->FramebufferTexture2D (
      GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, reading->texture, 0);
  gl->ReadPixels (160, 120, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, reading->texel);
  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->DeleteFramebuffers (1, &framebuffer);
}

/* The first sample of the first plane is all that they need to differ from an undrawn texture. */
static const struct {
  const gchar *filter, *format;
  guint8 sample;
} shared[] = {
  { TINTED, "RGBA", 255 },
  { "glfxbin effects=vignette", "I420", 235 },
  { "glfxbin", "RGBA", 255 },
  { "glupload ! glfxvignette", "RGBA", 255 },
  { "glupload ! glfxvignette", "NV12", 235 },
  { "glupload ! glfxvignette enabled=false", "RGBA", 255 },
};

/* The application reads each frame in a context of its own, after waiting for its fence. */
GST_START_TEST (shares_the_application_s_context)
{
  g_autoptr (GstGLDisplay) display = gst_gl_display_new ();
  g_autoptr (GstGLContext) own = gst_gl_context_new (display);
  g_autoptr (GstContext) offer = gst_context_new ("gst.gl.app_context", TRUE);
  g_autofree gchar *launch =
      g_strdup_printf ("videotestsrc pattern=white ! video/x-raw,format=%s ! %s ! appsink "
                       "name=sink sync=false max-buffers=1 caps=video/x-raw(memory:GLMemory)",
          shared[__i__].format, shared[__i__].filter);
  g_autoptr (GstElement) pipeline = parse (launch);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  /* While they are kept, each frame has a new texture. */
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  fail_unless (gst_gl_context_create (own, NULL, NULL));
  gst_structure_set (
      gst_context_writable_structure (offer), "context", GST_TYPE_GL_CONTEXT, own, NULL);
  gst_element_set_context (pipeline, offer);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (frames->len < 10) {
    GstSample *frame = NULL;

    g_signal_emit_by_name (sink, "try-pull-sample", PATIENCE, &frame);
    fail_unless (frame, "no frame came");
    g_ptr_array_add (frames, frame);

    GstBuffer *buffer = gst_sample_get_buffer (frame);
    GstGLSyncMeta *fence = gst_buffer_get_gl_sync_meta (buffer);
    Reading reading = { GST_GL_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0))->tex_id };

    fail_unless (fence && fence->data, "%s sets no fence", launch);
    gst_gl_sync_meta_wait (fence, own);
    gst_gl_context_thread_add (own, read_texel, &reading);
    fail_unless_equals_int (reading.texel[0], shared[__i__].sample);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* Starts an X server, which ends with its last client, and points DISPLAY at it. */
static void
start_x_server (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) server = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error, "Xvfb",
      "-displayfd", "1", "-nolisten", "tcp", "-terminate", "-screen", "0", "64x48x24", NULL);

  g_assert_no_error (error);

  g_autoptr (GDataInputStream) output =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree gchar *number = g_data_input_stream_read_line (output, NULL, NULL, NULL);
  g_autofree gchar *name = g_strconcat (":", number, NULL);

  fail_unless (number, "Xvfb did not start");
  g_setenv ("DISPLAY", name, TRUE);
  g_unsetenv ("GST_GL_WINDOW");
  g_unsetenv ("GST_GL_PLATFORM");
}

static const gchar *const shown[] = {
  "videotestsrc pattern=white ! video/x-raw,format=RGBA," SIZE " ! " TINTED " ! glimagesink",
  "gltestsrc pattern=white ! video/x-raw(memory:GLMemory)," SIZE " ! " TINTED " ! glimagesink",
};

GST_START_TEST (shows_in_glimagesink)
{
  skip_unless (has_element ("ximagesrc"), "no ximagesrc");

  start_x_server ();

  g_autoptr (GstElement) window = parse (shown[__i__]);
  g_autoptr (GstElement) camera = parse ("ximagesrc show-pointer=false use-damage=false ! appsink "
                                         "name=sink max-buffers=1 drop=true");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (camera), "sink");
  g_autoptr (Picture) expected = scene_flat (64, 48, TINT);
  g_autoptr (Picture) screen = NULL;
  GstClockTime deadline = gst_util_get_timestamp () + PATIENCE;

  gst_element_set_state (camera, GST_STATE_PLAYING);
  gst_element_set_state (window, GST_STATE_PLAYING);
  do {
    g_clear_pointer (&screen, picture_free);
    screen = pull_picture (sink);
  } while (picture_difference (screen, expected).worst > 1 && gst_util_get_timestamp () < deadline);
  gst_element_set_state (camera, GST_STATE_NULL);
  gst_element_set_state (window, GST_STATE_NULL);
  assert_within (screen, expected, 1, "the screen");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  isolate_tests ();
  add_table_test (tests, filters_a_player, players);
  tcase_add_test (tests, follows_gltestsrc);
#ifdef HAVE_GES
  tcase_add_test (tests, is_an_effect_in_ges);
  tcase_add_test (tests, a_saved_ges_project_renders_the_same);
#else
  tcase_add_loop_test (tests, ges_is_missing, 0, 2);
#endif
  add_table_test (tests, shares_the_application_s_context, shared);
  add_table_test (tests, shows_in_glimagesink, shown);
}
