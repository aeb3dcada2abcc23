/* A slow effect between a camera and a sink that shows frames by the clock. All three are played by
 * the test, on a clock that only it moves, so the host's speed plays no part. */

#include <gst/check/gsttestclock.h>
#include <gst/glfx/glfx.h>

#include "suite.h"

#define N_FRAMES 300
/* A video sink's defaults. */
#define MAX_LATENESS (5 * GST_MSECOND)
#define DEADLINE (15 * GST_MSECOND)

static struct {
  GstTestClock *clock;
  GRand *noise;
  gdouble cost;
} world;

static gboolean
take_time (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  /* The first frame compiles shaders. */
  const GstClockTime cost =
      time == 0 ? GST_SECOND : world.cost * g_rand_double_range (world.noise, 0.85, 1.15);

  gst_test_clock_advance_time (world.clock, cost);
  return TRUE;
}

static GstClockTime
wait_until (GstClockTime time)
{
  const GstClockTime now = gst_clock_get_time (GST_CLOCK (world.clock));

  gst_test_clock_set_time (world.clock, MAX (now, time));
  return now;
}

typedef struct {
  guint n_shown;
  GstClockTime latency;
} Showing;

/* The camera has a frame ready one period after its timestamp. */
static Showing
play (Rig *rig, GstClockTime period, guint from, guint end)
{
  g_autoptr (Picture) picture = scene_noise (8, 8, 1);
  g_autoptr (GstSample) sample = frame_encode (picture, "format=RGBA");
  Showing showing = { 0 };

  gst_harness_set_upstream_latency (rig->harness, period);
  gst_harness_set_src_caps (rig->harness, gst_caps_ref (gst_sample_get_caps (sample)));
  for (guint i = from; i < end; i++) {
    GstBuffer *frame = gst_buffer_copy (gst_sample_get_buffer (sample));

    frame->pts = i * period;
    frame->duration = period;
    wait_until ((i + 1) * period);
    fail_unless_equals_int (gst_harness_push (rig->harness, frame), GST_FLOW_OK);
    showing.latency = gst_harness_query_latency (rig->harness);

    g_autoptr (GstBuffer) output = gst_harness_try_pull (rig->harness);
    if (!output)
      continue;

    const GstClockTime due = output->pts + showing.latency + DEADLINE;
    const GstClockTimeDiff jitter = GST_CLOCK_DIFF (due, wait_until (due));
    fail_unless (output->pts == i * period && output->duration == period);
    showing.n_shown += jitter <= (GstClockTimeDiff) (period + MAX_LATENESS);
    gst_harness_push_upstream_event (rig->harness,
        gst_event_new_qos (
            GST_QOS_TYPE_UNDERFLOW, 1, MAX (jitter, -(gint64) output->pts), output->pts));
  }
  return showing;
}

static Rig *
start (gboolean is_bare)
{
  Rig *rig = is_bare ? rig_new ("glfxslow") : rig_new_bin ("slow");

  gst_harness_set_live (rig->harness, TRUE);
  world.clock = GST_TEST_CLOCK (GST_ELEMENT_CLOCK (rig->subject));
  g_rand_set_seed (world.noise, 1);
  return rig;
}

/* In periods. */
static const gdouble costs[] = { 1.05, 1.3, 1.6, 1.9, 2.25, 3.5, 8 };

GST_START_TEST (most_frames_that_can_be_made_are_shown)
{
  const GstClockTime period = GST_SECOND / (__i__ / 2 % 2 ? 60 : 30);
  const gdouble cost = costs[__i__ / 4];
  g_autoptr (Rig) rig = start (__i__ % 2);

  world.cost = cost * period;
  play (rig, period, 0, 100);

  const Showing showing = play (rig, period, 100, 100 + N_FRAMES);
  fail_unless (
      showing.n_shown >= 0.8 * N_FRAMES / cost, "%u of %.0f", showing.n_shown, N_FRAMES / cost);
  fail_unless (showing.latency <= period + 1.6 * world.cost, "the latency is %" GST_TIME_FORMAT,
      GST_TIME_ARGS (showing.latency));
}
GST_END_TEST

GST_START_TEST (a_quick_effect_shows_all_and_adds_little_latency)
{
  const GstClockTime period = GST_SECOND / 30;
  g_autoptr (Rig) rig = start (FALSE);

  /* It may have been slow before. */
  world.cost = __i__ ? 6 * period : 0.2 * period;
  play (rig, period, 0, 100);
  world.cost = 0.2 * period;
  play (rig, period, 100, 200);

  const Showing showing = play (rig, period, 200, 200 + N_FRAMES);
  fail_unless_equals_int (showing.n_shown, N_FRAMES);
  fail_unless (showing.latency <= 2 * period, "%" GST_TIME_FORMAT, GST_TIME_ARGS (showing.latency));
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  static const GlfxEffectInfo slow = { "slow", "Takes its time",
    .shader = "vec4 effect (vec2 p, vec4 colour) { return colour.gbra; }", .update = take_time };

  g_assert_true (glfx_effect_register (NULL, &slow, NULL));
  world.noise = g_rand_new ();
  tcase_add_loop_test (tests, most_frames_that_can_be_made_are_shown, 0, 4 * G_N_ELEMENTS (costs));
  tcase_add_loop_test (tests, a_quick_effect_shows_all_and_adds_little_latency, 0, 2);
}
