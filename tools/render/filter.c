#include "filter.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "report.h"

static gchar *
describe_input (const AVFrame *frame)
{
  gchar text[256] = "";

  if (frame->nb_samples > 0) {
    av_channel_layout_describe (&frame->ch_layout, text, sizeof text);
    return g_strdup_printf ("abuffer=sample_rate=%d:sample_fmt=%d:channel_layout='%s'",
        frame->sample_rate, frame->format, text);
  }
  if (LIBAVFILTER_VERSION_MAJOR >= 10)
    g_snprintf (
        text, sizeof text, ":colorspace=%d:range=%d", frame->colorspace, frame->color_range);
  return g_strdup_printf (
      "buffer=video_size=%dx%d:pix_fmt=%d%s", frame->width, frame->height, frame->format, text);
}

static gboolean
build (Filter *self, gboolean is_sound, GError **error)
{
  g_autofree gchar *text = g_strdup_printf ("%s:time_base=1/1000000000,%s,%sbuffersink",
      self->input, self->description, is_sound ? "a" : "");

  self->graph = avfilter_graph_alloc ();
  if (!succeeds (avfilter_graph_parse_ptr (self->graph, text, NULL, NULL, NULL), error))
    return FALSE;
  self->sink = self->graph->filters[self->graph->nb_filters - 1];
  if (!succeeds (avfilter_graph_config (self->graph, NULL), error))
    return FALSE;
  if (self->frame_size > 0)
    av_buffersink_set_frame_size (self->sink, self->frame_size);
  return TRUE;
}

static gboolean
push (Filter *self, AVFrame *frame, GError **error)
{
  int code = av_buffersrc_write_frame (self->graph->filters[0], frame);

  while (code >= 0) {
    g_autoptr (AVFrame) result = av_frame_alloc ();

    if ((code = av_buffersink_get_frame (self->sink, result)) < 0)
      break;
    result->pts = av_rescale_q (result->pts, av_buffersink_get_time_base (self->sink), NANOSECONDS);
    g_queue_push_tail (&self->frames, g_steal_pointer (&result));
  }
  return code == AVERROR (EAGAIN) || code == AVERROR_EOF || succeeds (code, error);
}

gboolean
filter_run (Filter *self, AVFrame *frame, GError **error)
{
  g_autofree gchar *input = frame ? describe_input (frame) : NULL;

  if (g_strcmp0 (input, self->input) != 0) {
    if (self->graph && !push (self, NULL, error))
      return FALSE;
    avfilter_graph_free (&self->graph);
    g_free (self->input);
    self->input = g_steal_pointer (&input);
  }
  return !frame ||
      ((self->graph || build (self, frame->nb_samples > 0, error)) && push (self, frame, error));
}

void
filter_clear (Filter *self)
{
  avfilter_graph_free (&self->graph);
  g_queue_clear_full (&self->frames, frame_free);
  g_clear_pointer (&self->description, g_free);
  g_clear_pointer (&self->input, g_free);
}
