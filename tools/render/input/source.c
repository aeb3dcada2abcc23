#include "input/source.h"

#include "frames.h"
#include "input/display.h"
#include "interrupt.h"
#include "pipeline.h"
#include "report.h"

/* Matroska rounds times to the nearest millisecond. */
#define ROUNDING (GST_MSECOND / 2)
/* A cut that falls inside a frame drops it, unless the frame goes on for longer than this, as in a
 * recording of a screen that stands still. */
#define LONGEST_CUT_FRAME (GST_SECOND / 5)

/* Rounds @time to the nearest frame of a repeated picture, and goes on by @n_frames. */
static gint64
step_picture_time (gint64 time, gint n_frames)
{
  return av_rescale (
      av_rescale (time, PICTURE_RATE, GST_SECOND) + n_frames, GST_SECOND, PICTURE_RATE);
}

/* The first frame is decoded already, and is used unless it lies well before the span. */
static gboolean
begin (Source *self, GError **error)
{
  Input *input = &self->input;
  Decoder *decoder = &input->decoder;
  /* A layer that has ended before the span still gives its last second, because a single frame
   * would be taken for a still picture. */
  const gint64 from = MIN (
      self->lead_in - self->offset, self->is_layer ? input->duration - GST_SECOND : G_MAXINT64);

  g_clear_pointer (&self->next, frame_free);
  self->has_begun = TRUE;
  self->n_frames = 0;
  if (!input->is_picture && (self->needs_reopening || from > 2 * GST_SECOND)) {
    decoder_clear (decoder);
    if (!demuxer_open (&decoder->demuxer, input->path, error) ||
        !decoder_start (decoder, decoder->demuxer.stream->index, from, error))
      return FALSE;
  }
  self->needs_reopening = TRUE;
  filter_clear (&decoder->filter);
  decoder->filter.description = g_strdup (self->filters);
  if ((input->is_picture || decoder->n_frames > 0) &&
      !filter_run (&decoder->filter, input->first, error))
    return FALSE;
  self->next = decoder_read (decoder, error);
  if (self->next && input->is_picture && !self->is_layer)
    self->next->pts = self->picks_one ? self->start : step_picture_time (self->lead_in, 0);
  return !*error;
}

/* Returns a frame whose duration reaches to the next one. At a variable frame rate, the durations
 * in the file are only nominal. */
static AVFrame *
take_frame (Source *self, GError **error)
{
  AVFrame *frame = g_steal_pointer (&self->next);
  const Input *input = &self->input;

  if (!frame)
    return NULL;
  frame->pts = MAX (frame->pts, 0);
  if (!input->is_picture) {
    self->next = decoder_read (&self->input.decoder, error);
  } else if (!self->is_layer) {
    self->next = av_frame_clone (frame);
    self->next->pts = step_picture_time (frame->pts, 1);
  }
  /* An encoder cannot order two frames of one time. */
  if (self->next && self->next->pts <= frame->pts)
    self->next->pts = frame->pts + GST_MSECOND;
  FRAME_DURATION (frame) = self->next ? self->next->pts - frame->pts : input->decoder.duration;
  frame->pts = MAX (frame->pts + self->offset, 0);
  return frame;
}

static gboolean
is_before (const Source *self, const AVFrame *frame, gint64 time)
{
  return !self->is_layer && frame->pts + ROUNDING < time &&
      frame->pts + FRAME_DURATION (frame) <=
      time + (self->picks_one ? ROUNDING : LONGEST_CUT_FRAME);
}

AVFrame *
source_take (Source *self, GError **error)
{
  if (!self->has_begun && !begin (self, error))
    return NULL;
  for (;;) {
    g_autoptr (AVFrame) frame = take_frame (self, error);

    if (!frame || *error ||
        (!self->is_layer &&
            (interrupt_count () > 0 ||
                (self->n_frames > 0 && (self->picks_one || frame->pts + ROUNDING >= self->end)))))
      return NULL;
    if (!self->is_layer && !self->picks_one &&
        frame->pts >= MAX (self->end, self->start + LONGEST_CUT_FRAME)) {
      fail (error, "its video begins after --end");
      return NULL;
    }
    frame_guess_colours (frame);
    if (!frame_get_profile (self->input.first))
      av_frame_remove_side_data (frame, AV_FRAME_DATA_ICC_PROFILE);
    if (!is_before (self, frame, self->lead_in))
      return g_steal_pointer (&frame);
  }
}

static void
feed (GstAppSrc *appsrc, guint length, gpointer data)
{
  Source *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AVFrame) frame = source_take (self, &error);

  if (!frame && !error && self->loops && self->n_frames > 1) {
    self->offset = self->reached - self->input.first->pts;
    self->has_begun = FALSE;
    frame = source_take (self, &error);
  }
  if (error && !blame (&error, "read", self->input.path))
    GST_ELEMENT_ERROR (appsrc, STREAM, DECODE, ("%s", error->message), (NULL));
  self->has_ended = !frame && !error;
  if (!frame) {
    gst_app_src_end_of_stream (appsrc);
    return;
  }

  g_autoptr (GstSample) sample = frame_to_sample (frame, self->input.rate);
  const gboolean is_lead_in = is_before (self, frame, self->start);
  if (self->fed) {
    AVFrame *properties = av_frame_alloc ();

    av_frame_copy_props (properties, frame);
    properties->flags |= is_lead_in ? AV_FRAME_FLAG_DISCARD : 0;
    g_async_queue_push (self->fed, properties);
  }
  self->n_frames += !is_lead_in;
  self->reached = frame->pts + FRAME_DURATION (frame);
  gst_app_src_push_sample (appsrc, sample);
}

/* The only seek is the one with which a preview starts again. */
static gboolean
start_again (GstAppSrc *appsrc, guint64 time, gpointer data)
{
  Source *self = data;

  self->has_begun = FALSE;
  return TRUE;
}

void
source_restart (Source *self, gint64 from)
{
  self->lead_in = self->start = from;
  self->has_begun = FALSE;
  if (!self->filters)
    self->filters = display_describe (&self->input, self->keeps_fields);
}

void
source_attach (Source *self, GstElement *appsrc)
{
  const Input *input = &self->input;

  self->filters = display_describe (input, self->keeps_fields);
  pipeline_feed (appsrc, feed, start_again, self);
  if (input->duration < G_MAXINT64)
    gst_app_src_set_duration (GST_APP_SRC (appsrc), input->duration);
}

void
source_clear (Source *self)
{
  input_clear (&self->input);
  av_frame_free (&self->next);
  g_free (self->filters);
  g_clear_pointer (&self->fed, g_async_queue_unref);
}
