#include "backward.h"

#include <gst/video/video.h>

#include "frames.h"
#include "input/source.h"
#include "inputs/measure.h"
#include "interrupt.h"
#include "pipeline.h"
#include "report.h"

/* A file decodes only forward, so it is read in stretches that hold about this many pixels. */
#define STRETCH_PIXELS 2e8

typedef struct {
  Source source;
  gint64 from, at;
  /* The AVFrames of the current stretch, which are fed from the last to the first. */
  GPtrArray *frames;
  /* The times of the frame at `at`, and of the last one that was fed. */
  gint64 anchor, reached;
  /* Maps a frame's time to an empty buffer that carries the boxes found in that frame. */
  GHashTable *findings;
  GError *error;
} Pass;

static gboolean
is_before_anchor (const Pass *self, const AVFrame *frame)
{
  const GlfxInterval shown = { frame->pts / 1e9, (frame->pts + FRAME_DURATION (frame)) / 1e9 };

  return frame->pts < self->at && !glfx_interval_meets (shown, self->at / 1e9, self->at / 1e9);
}

/* The first stretch ends with the frame at `at`. */
static void
read_stretch (Pass *self)
{
  const Input *input = &self->source.input;
  const gboolean is_first = self->anchor < 0;
  const gint64 end = is_first ? self->at : self->reached;
  const gdouble seconds =
      STRETCH_PIXELS / input->first->width / input->first->height / av_q2d (input->rate);

  source_restart (
      &self->source, MAX (end - (gint64) (CLAMP (seconds, 0.25, 60) * GST_SECOND), self->from));
  for (AVFrame *frame; (frame = source_take (&self->source, &self->error));) {
    const gboolean is_last = is_first ? !is_before_anchor (self, frame) : frame->pts >= end;

    g_ptr_array_add (self->frames, frame);
    if (is_last && is_first)
      self->anchor = frame->pts;
    else if (is_last)
      g_ptr_array_set_size (self->frames, self->frames->len - 1);
    if (is_last)
      return;
  }
  if (!self->error && interrupt_count () == 0)
    fail (&self->error, "it ends before at=%g of follow", self->at / 1e9);
}

static void
feed (GstAppSrc *appsrc, guint length, gpointer data)
{
  Pass *self = data;

  if (self->frames->len == 0 &&
      (self->anchor < 0 || self->reached > MAX (self->from, self->source.input.first->pts)))
    read_stretch (self);
  if (self->frames->len == 0 || self->error || interrupt_count () > 0) {
    gst_app_src_end_of_stream (appsrc);
    return;
  }

  g_autoptr (AVFrame) frame = g_ptr_array_steal_index (self->frames, self->frames->len - 1);
  self->reached = frame->pts;
  frame->pts = self->anchor - frame->pts;

  g_autoptr (GstSample) sample = frame_to_sample (frame, self->source.input.rate);
  gst_app_src_push_sample (appsrc, sample);
}

static gboolean
ignore_seek (GstAppSrc *appsrc, guint64 time, gpointer data)
{
  return TRUE;
}

static void
keep_findings (GstElement *sink, GstBuffer *frame, GstPad *pad, gpointer data)
{
  const Pass *self = data;
  const gint64 time = self->anchor - (gint64) frame->pts;

  if (time == self->anchor)
    return;

  GstBuffer *found = g_hash_table_lookup (self->findings, &time);
  if (!found)
    g_hash_table_insert (self->findings, g_memdup2 (&time, sizeof time), found = gst_buffer_new ());
  gst_buffer_copy_into (found, frame, GST_BUFFER_COPY_META, 0, -1);
}

static GstPadProbeReturn
attach_findings (GstPad *pad, GstPadProbeInfo *info, gpointer findings)
{
  const gint64 time = GST_BUFFER_PTS (info->data);
  GstBuffer *found = g_hash_table_lookup (findings, &time);

  if (found) {
    info->data = gst_buffer_make_writable (info->data);
    gst_buffer_copy_into (info->data, found, GST_BUFFER_COPY_META, 0, -1);
    g_hash_table_remove (findings, &time);
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
play (Pass *self, const Follower *follower, GError **error)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("appsrc name=source ! glfxfollow name=follow ! fakesink name=sink sync=false "
                    "signal-handoffs=true",
          error);

  if (!pipeline)
    return FALSE;

  g_autoptr (GstElement) source = pipeline_get (pipeline, "source"),
                         follow = pipeline_get (pipeline, "follow"),
                         sink = pipeline_get (pipeline, "sink");
  pipeline_feed (source, feed, ignore_seek, self);
  g_object_set (follow, "box", follower->box, "label", follower->label, NULL);
  g_signal_connect (sink, "handoff", G_CALLBACK (keep_findings), self);
  for (gboolean goes_on = pipeline_set_state (pipeline, GST_STATE_PLAYING, error); goes_on;)
    goes_on = !pipeline_poll (pipeline, POLL_INTERVAL, error) && !*error;
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (self->error && !*error) {
    g_propagate_error (error, g_steal_pointer (&self->error));
    return blame (error, "follow in", self->source.input.path);
  }
  return !*error;
}

gboolean
backward_follow (const Job *job, gint64 from, GstElement *bin, GError **error)
{
  GHashTable *findings = g_hash_table_new_full (
      g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) gst_buffer_unref);
  g_autoptr (GstPad) entrance = gst_element_get_static_pad (bin, "sink");
  gboolean good = TRUE;

  gst_pad_add_probe (entrance, GST_PAD_PROBE_TYPE_BUFFER, attach_findings, findings,
      (GDestroyNotify) g_hash_table_unref);
  for (guint i = 0; good && i < job->needs.followers->len; i++) {
    const Follower *follower = &g_array_index (job->needs.followers, Follower, i);
    g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func (frame_free);
    Pass pass = { { .end = MAX_TIME }, from, follower->at, frames, .anchor = -1,
      .findings = findings };

    if (follower->at > from)
      good = input_open (&pass.source.input, job->inputs->pdata[0], job->end < MAX_TIME, error) &&
          play (&pass, follower, error);
    source_clear (&pass.source);
    g_clear_error (&pass.error);
  }
  return good;
}
