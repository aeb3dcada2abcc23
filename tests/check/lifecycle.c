/* Every effect through restarts, under changes from another thread, and beside another pipeline. */
#include "effects.h"
#include "suite.h"

enum {
  TRIPS = 200,
  HASTY_TRIPS = 1500,
  FRAMES = 30,
};

static Rig *
rig_in_or_out_of_a_bin (gint effect, gboolean in_bin)
{
  return in_bin ? rig_new_bin ("%s", effect_launch (effect))
                : rig_new ("%s", effect_launch (effect));
}

static void
check_trips (gint effect, gboolean in_bin, gint trips)
{
  g_autoptr (Rig) rig = rig_in_or_out_of_a_bin (effect, in_bin);
  g_autoptr (Picture) input = scene_noise (16, 8, 1);
  const gint objects = context_count_objects ();
  g_autoptr (Picture) first = rig_render (rig, input);

  fail_unless (context_count_objects () > objects);
  for (gint trip = 1; trip < trips; trip++) {
    rig_restart (rig);

    g_autoptr (Picture) again = rig_render (rig, input);
    assert_within (again, first, 0, "%s on trip %d", effect_name (effect), trip);
  }
  gst_element_set_state (rig->harness->element, GST_STATE_NULL);
  fail_unless (context_count_objects () == objects, "%s leaves %d GL objects behind",
      effect_name (effect), context_count_objects () - objects);
}

/* The short form shares the trips out among the effects. */
GST_START_TEST (restarts_give_the_same_frame_and_leave_nothing)
{
  const gint trips = is_thorough () ? TRIPS : TRIPS / effects_count () + 1;

  check_trips (__i__, FALSE, trips / 2);
  check_trips (__i__, TRUE, trips - trips / 2);
}
GST_END_TEST

/* A pipeline stops from its sink upward, so a source that is just starting may still ask. */
GST_START_TEST (a_stopped_effect_offers_no_pool)
{
  g_autoptr (Rig) rig = rig_new ("glfxvignette");
  g_autoptr (Picture) input = scene_noise (16, 8, 1);
  GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD (rig->subject);

  picture_free (rig_render (rig, input));

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  gst_element_set_state (rig->subject, GST_STATE_NULL);
  fail_if (gst_pad_query (pad, query));
}
GST_END_TEST

static GstPadProbeReturn
note_caps (GstPad *pad, GstPadProbeInfo *info, gpointer arrivals)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS)
    g_async_queue_push (arrivals, pad);
  return GST_PAD_PROBE_OK;
}

/* The bin's pads take caps until after its parts have stopped, each pad in a thread of its own. */
GST_START_TEST (a_bin_may_stop_while_caps_arrive)
{
  const gchar *source = "videotestsrc ! video/x-raw,format=GRAY8,width=16,height=8";
  g_autoptr (GstElement) pipeline =
      pipeline_new ("%s ! glfxbin name=fx effects=\"vignette mask=@m\" ! fakesink %s ! fx.sink_m",
          source, source);
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (bin, "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  for (gint trip = 0; trip < HASTY_TRIPS; trip++) {
    g_autoptr (GAsyncQueue) arrivals = g_async_queue_new ();
    const gulong probe =
        gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_caps, arrivals, NULL);
    GstMessage *error;

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    fail_unless (g_async_queue_timeout_pop (arrivals, GST_TIME_AS_USECONDS (PATIENCE)));
    g_usleep (g_rand_int_range (random, 0, 100));
    gst_element_set_state (pipeline, GST_STATE_READY);
    gst_pad_remove_probe (pad, probe);

    /* Any source may complain when it is stopped between two of its events. */
    while ((error = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR))) {
      const gboolean is_ours = gst_object_has_as_ancestor (error->src, GST_OBJECT (bin));
      g_autofree gchar *text = message_take_text (error);

      fail_if (is_ours, "trip %d: %s", trip, text);
    }
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

typedef struct {
  GstElement *effect;
  GPtrArray *knobs;
  gint stop;
} Meddler;

static gpointer
meddle (gpointer data)
{
  static const gchar *const tracks[] = { "mix:sine(0.2,0.8,1)", "mix:0=0.5,1=0.1", NULL };
  Meddler *meddler = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (guint turn = 0; !g_atomic_int_get (&meddler->stop); turn++) {
    /* This reads every property. */
    g_free (effect_describe (meddler->effect));
    for (guint k = 0; k < meddler->knobs->len; k++)
      knob_turn (meddler->effect, meddler->knobs->pdata[k], g_rand_double_range (random, 0, 0.01));
    g_object_set (meddler->effect, "animate", tracks[turn % 3], "roi", turn % 2 ? "a" : NULL, NULL);
    g_usleep (100);
  }
  for (guint k = 0; k < meddler->knobs->len; k++)
    knob_reset (meddler->effect, meddler->knobs->pdata[k]);
  g_object_set (meddler->effect, "animate", NULL, "roi", NULL, NULL);
  return NULL;
}

/* The effect's own numbers, where they are at their defaults. Switches would cost programs. */
static GPtrArray *
list_free_numbers (GstElement *effect)
{
  GPtrArray *knobs = effect_knobs (effect);

  for (guint k = knobs->len; k-- > 0;) {
    GParamSpec *knob = knobs->pdata[k];
    g_auto (GValue) value = G_VALUE_INIT;

    g_object_get_property (G_OBJECT (effect), knob->name, &value);
    if (knob_is_common (knob) || !G_IS_PARAM_SPEC_DOUBLE (knob) ||
        !g_param_value_defaults (knob, &value))
      g_ptr_array_remove_index (knobs, k);
  }
  return knobs;
}

GST_START_TEST (another_thread_may_set_properties)
{
  g_autoptr (Rig) rig = rig_new ("%s region-width=0.5 mix=0.99 roi=a", effect_launch (__i__));
  g_autoptr (GPtrArray) knobs = list_free_numbers (rig->subject);
  g_autoptr (Picture) input = scene_noise (16, 8, 2);
  g_autoptr (Picture) first = rig_render (rig, input);
  g_autoptr (Picture) right = coverage_of_boxes (16, 8, &(Box){ 8, 0, 8, 8 }, 1);
  g_autoptr (GPtrArray) outputs = g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);
  static Meddler meddler;

  meddler = (Meddler){ rig->subject, knobs };
  GThread *thread = g_thread_new ("meddler", meddle, &meddler);
  for (gint frame = 0; frame < FRAMES; frame++)
    g_ptr_array_add (outputs, rig_render (rig, input));
  g_atomic_int_set (&meddler.stop, TRUE);
  g_thread_join (thread);

  for (guint i = 0; i < outputs->len; i++) {
    g_autoptr (Picture) expected = coverage_mix (outputs->pdata[i], input, right);

    assert_within (outputs->pdata[i], expected, 0, "%s, outside its box", effect_name (__i__));
  }
  rig_seek (rig, 0);

  g_autoptr (Picture) last = rig_render (rig, input);
  assert_within (last, first, 0, "%s, with its first settings", effect_name (__i__));
}
GST_END_TEST

static GstPadProbeReturn
add_to_checksum (GstPad *pad, GstPadProbeInfo *info, gpointer checksum)
{
  GstMapInfo map;

  g_assert_true (gst_buffer_map (info->data, &map, GST_MAP_READ));
  g_checksum_update (checksum, map.data, map.size);
  gst_buffer_unmap (info->data, &map);
  return GST_PAD_PROBE_OK;
}

static GstElement *
summing_pipeline (gint effect, const gchar *pattern, GChecksum *checksum)
{
  GstElement *pipeline =
      pipeline_new ("videotestsrc pattern=%s num-buffers=%d ! video/x-raw,format=RGBA,width=16,"
                    "height=8 ! glfxbin name=fx ! fakesink",
          pattern, FRAMES);
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (bin, "src");

  g_object_set (bin, "effects", effect_launch (effect), NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, add_to_checksum, checksum, NULL);
  return pipeline;
}

/* They share the GL context, so their frames take turns on it. */
GST_START_TEST (two_pipelines_do_not_disturb_each_other)
{
  GChecksum *sums[2][2];

  for (gint together = FALSE; together <= TRUE; together++) {
    GChecksum *sum = sums[together][0] = g_checksum_new (G_CHECKSUM_MD5);
    GChecksum *next_sum = sums[together][1] = g_checksum_new (G_CHECKSUM_MD5);
    g_autoptr (GstElement) one = summing_pipeline (__i__, "ball", sum);
    g_autoptr (GstElement) next =
        summing_pipeline ((__i__ + 1) % effects_count (), "colors", next_sum);

    if (together)
      gst_element_set_state (next, GST_STATE_PLAYING);

    g_autofree gchar *error = pipeline_error (one);
    g_autofree gchar *next_error = pipeline_error (next);
    fail_if (error || next_error, "%s", error ? error : next_error);
  }

  for (gint i = 0; i < 2; i++) {
    g_autoptr (GChecksum) alone = sums[FALSE][i];
    g_autoptr (GChecksum) together = sums[TRUE][i];

    fail_unless_equals_string (g_checksum_get_string (together), g_checksum_get_string (alone));
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_effects_test (tests, restarts_give_the_same_frame_and_leave_nothing);
  tcase_add_test (tests, a_stopped_effect_offers_no_pool);
  tcase_add_test (tests, a_bin_may_stop_while_caps_arrive);
  add_mixable_effects_test (tests, another_thread_may_set_properties);
  add_effects_test (tests, two_pipelines_do_not_disturb_each_other);
}
