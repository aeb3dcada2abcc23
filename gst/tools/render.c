#include "render.h"

#include <stdio.h>

#include "census.h"
#include "cutter.h"
#include "decoder.h"
#include "encoder.h"
#include "inspect.h"
#include "interrupt.h"
#include "open.h"
#include "pipeline.h"
#include "progress.h"
#include "still.h"
#include "timing.h"

/* Of a video that is made from a picture. */
#define STILL_CAPS "video/x-raw,framerate=30/1"
#define STILL_DURATION (5 * GST_SECOND)

typedef struct {
  const Job *job;
  const Format *format;
  const Output *output;
  GstBin *pipeline;
  Input *inputs;
  GstElement *sink;
  Cutter cutter;
  Needs needs;
  Census census;
} Render;

static gboolean
add_layer (Render *self, GstElement *effects, const gchar *name, Input *layer, GError **error)
{
  layer->main = self->inputs;
  if (!input_open (layer, self->pipeline, error))
    return FALSE;

  g_autofree gchar *pad_name = g_strconcat ("sink_", name, NULL);
  g_autoptr (GstPad) pad = gst_element_request_pad_simple (effects, pad_name);
  if (!pad || GST_PAD_LINK_FAILED (gst_pad_link (layer->video, pad)))
    return fail (error, "cannot use '%s' as the layer '%s'", layer->path, name);
  return TRUE;
}

/* Scaling would mix the fields. Each frame stays one frame. */
static gboolean
add_deinterlacer (Render *self, GstPad **video, GError **error)
{
  if (!self->needs.scales || !GST_VIDEO_INFO_IS_INTERLACED (&self->inputs->info))
    return TRUE;

  GstElement *element = pipeline_append (self->pipeline, video, "videoconvert", error)
      ? pipeline_append (self->pipeline, video, "deinterlace", error)
      : NULL;
  if (element)
    gst_util_set_object_arg (G_OBJECT (element), "fields", "top");
  return element != NULL;
}

/* They run in a thread of their own, beside the effects. */
static gboolean
add_analysers (Render *self, GstPad **video, GError **error)
{
  const gboolean wants_person = self->needs.person &&
      !g_ptr_array_find_with_equal_func (self->job->layer_names, "person", g_str_equal, NULL);

  if (self->job->box_file && !self->needs.faces)
    return fail (error, "--save-boxes needs an effect with roi=face");
  if (!self->needs.faces && !wants_person)
    return TRUE;
  if ((self->needs.faces && !pipeline_append (self->pipeline, video, "glfxfaces", error)) ||
      (wants_person && !pipeline_append (self->pipeline, video, "glfxperson", error)))
    return FALSE;
  return pipeline_append (self->pipeline, video, "queue", error) != NULL;
}

/* Opens the main input, and returns the pad of the frames to render. */
static GstPad *
add_source (Render *self, GError **error)
{
  Input *input = self->inputs;

  if (self->format->muxer && !self->job->no_audio) {
    input->copyable_audio = encoder_copyable_audio (self->format, error);
    if (!input->copyable_audio)
      return NULL;
  }
  if (!input_open (input, self->pipeline, error))
    return NULL;

  GstPad *video = input->video;
  if (!add_deinterlacer (self, &video, error) || !add_analysers (self, &video, error))
    return NULL;
  self->cutter.end = self->format->muxer ? self->job->duration : 0;
  if (self->format->muxer && !input->decoder) {
    g_autoptr (GstCaps) rate = gst_caps_from_string (STILL_CAPS);
    if (!pipeline_append (self->pipeline, &video, "imagefreeze", error) ||
        !pipeline_append_caps (self->pipeline, &video, rate, error))
      return NULL;
    if (!GST_CLOCK_TIME_IS_VALID (self->cutter.end))
      self->cutter.end = STILL_DURATION;
  }
  cutter_attach (&self->cutter, video, input->audio);

  /* It takes the frames through a pad of its own, where they can be held. */
  GstElement *gate = pipeline_append (self->pipeline, &video, "identity", error);
  if (gate)
    timing_measure_durations (gate->sinkpads->data);
  return gate ? video : NULL;
}

static gboolean
build (Render *self, GError **error)
{
  const Job *job = self->job;
  GstPad *video = NULL;
  GstElement *effects = pipeline_append (self->pipeline, &video, "glfxbin", error);
  if (!effects)
    return FALSE;

  g_object_set (effects, "effects", job->effects, NULL);

  g_autoptr (GstPad) sink = gst_element_get_static_pad (effects, "sink");
  GstPad *source = effects_inspect (effects, &self->needs, error) ? add_source (self, error) : NULL;
  if (!source)
    return FALSE;
  if (GST_PAD_LINK_FAILED (gst_pad_link (source, sink)))
    return fail (error, "the effects do not take this kind of video");
  if (self->needs.faces)
    census_attach (&self->census, sink, &self->needs, job->box_file != NULL);
  for (guint i = 0; i < job->layer_names->len; i++) {
    if (!add_layer (self, effects, job->layer_names->pdata[i], &self->inputs[i + 1], error))
      return FALSE;
  }

  if (!self->format->muxer) {
    self->sink = picture_add_sink (self->pipeline, video, self->format, error);
    return self->sink != NULL;
  }
  self->sink = encoder_add (self->pipeline, video, self->inputs, self->format, error);
  if (!self->sink)
    return FALSE;
  g_object_set (self->sink, "location", self->output->draft, NULL);
  pipeline_blame (self->sink, "write", job->output);

  g_autoptr (GstElement) muxer = gst_bin_get_by_name (self->pipeline, "muxer");
  cutter_attach_muxer (&self->cutter, muxer);
  return TRUE;
}

static gboolean
run (Render *self, GError **error)
{
  Cutter *cutter = &self->cutter;
  GstClockTime total = MIN (self->inputs->duration, cutter->end);
  Progress progress = { .start = g_get_monotonic_time () };

  if (!pipeline_set_state (self->pipeline, GST_ELEMENT (self->pipeline), GST_STATE_PLAYING, error))
    return FALSE;
  for (guint i = 0; i < self->job->inputs->len; i++)
    decoder_start (&self->inputs[i]);

  while (!pipeline_poll (self->pipeline, GST_MESSAGE_EOS, error) && !*error) {
    if (interrupt_count () > 1) {
      fail (error, "interrupted");
      break;
    }
    if (interrupt_count () > 0)
      cutter->end = MIN (cutter->end, cutter->position);
    progress_show (&progress, cutter->frames, cutter->position, total);
  }
  progress_clear (&progress);
  if (*error)
    return FALSE;

  return self->format->muxer ||
      picture_save (self->sink, self->output, self->format, self->inputs->icc_profile, error);
}

gboolean
render (const Job *job, GError **error)
{
  const Format *format = format_for_path (job->output, error);
  g_autoptr (Output) output =
      format ? output_new (job->output, job->inputs, job->overwrite, error) : NULL;
  if (!output)
    return FALSE;

  g_autoptr (Output) boxes =
      job->box_file ? output_new (job->box_file, job->inputs, job->overwrite, error) : NULL;
  if (job->box_file && !boxes)
    return FALSE;

  g_autofree gchar *place = g_canonicalize_filename (output->target, NULL);
  g_autofree gchar *other = boxes ? g_canonicalize_filename (boxes->target, NULL) : NULL;
  if (g_strcmp0 (place, other) == 0)
    return fail (error, "--save-boxes needs another file than OUT");

  g_autofree Input *inputs = g_new0 (Input, job->inputs->len);
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  Render self = { job, format, output, GST_BIN (pipeline), inputs };
  for (guint i = 0; i < job->inputs->len; i++)
    inputs[i].path = job->inputs->pdata[i];

  /* A pipeline in the NULL state throws its messages away. */
  gst_element_set_state (pipeline, GST_STATE_READY);
  gboolean done = build (&self, error) && run (&self, error);
  if (!done)
    g_clear_pointer (&output, output_free);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  for (guint i = 0; i < job->inputs->len; i++)
    input_clear (&inputs[i]);

  done = done && (!boxes || output_write (boxes, self.census.box_file, error)) &&
      output_commit (output, error) && (!boxes || output_commit (boxes, error));
  if (done && self.needs.faces)
    census_print (&self.census);
  census_clear (&self.census);
  if (!done)
    return FALSE;
  if (interrupt_count () > 0 && format->muxer) {
    fprintf (stderr, "glfx-render: interrupted; '%s' holds the first %u frames\n", job->output,
        self.cutter.frames);
  }
  return TRUE;
}
