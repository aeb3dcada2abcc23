#include "render.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "census.h"
#include "cutter.h"
#include "decoder.h"
#include "encoder.h"
#include "inspect.h"
#include "interrupt.h"
#include "open.h"
#include "pipeline.h"
#include "preview.h"
#include "progress.h"
#include "still.h"
#include "timing.h"

/* Of a video that is made from a picture. */
#define STILL_CAPS "video/x-raw,framerate=30/1"
#define STILL_DURATION (5 * GST_SECOND)
/* Before --start, for whatever remembers earlier frames. */
#define LEAD_IN (2 * GST_SECOND)

typedef struct {
  const Job *job;
  Session *session;
  /* Both are NULL for a preview. */
  const Format *format;
  const Output *output;
  GstBin *pipeline;
  Input *inputs;
  GstElement *effects, *sink;
  Cutter cutter;
  Needs needs;
  Census census;
  gboolean has_dropped_captions;
} Render;

static gboolean
add_layer (Render *self, GstElement *effects, const gchar *name, Input *layer, GError **error)
{
  layer->main = self->inputs;
  layer->needed_from = self->inputs->needed_from;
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

static gboolean
makes_picture (const Render *self)
{
  return self->format && !self->format->muxer;
}

static gboolean
open_input (Render *self, GError **error)
{
  const Job *job = self->job;
  const Needs *needs = &self->needs;
  Input *input = self->inputs;

  self->cutter.picks_one = makes_picture (self);
  self->cutter.end = job->end;
  self->cutter.position = self->cutter.start = input->start = job->start;
  self->cutter.lead_in = input->needed_from =
      job->start - (needs->remembers ? MIN (job->start, LEAD_IN) : 0);
  input->still_time = makes_picture (self) ? job->start : 0;
  if (!self->format && preview_is_camera (input->path))
    return preview_open_camera (input, self->pipeline, error);

  if (!makes_picture (self) && !job->no_audio) {
    input->copyable_audio =
        self->format ? encoder_copyable_audio (self->format, error) : gst_caps_new_empty ();
    if (!input->copyable_audio)
      return FALSE;
  }
  return input_open (input, self->pipeline, error);
}

static gboolean
add_freeze (Render *self, GstPad **video, GError **error)
{
  g_autoptr (GstCaps) rate = gst_caps_from_string (STILL_CAPS);

  if (makes_picture (self) || !self->inputs->is_picture)
    return TRUE;
  if (self->format && !GST_CLOCK_TIME_IS_VALID (self->cutter.end))
    self->cutter.end = self->cutter.start + STILL_DURATION;
  return pipeline_append (self->pipeline, video, "imagefreeze", error) &&
      pipeline_append_caps (self->pipeline, video, rate, error);
}

/* The demuxer may not know it, and the effects hold a box file's rows against it. */
static GstPadProbeReturn
tell_duration (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Input *input = data;
  GstFormat format = GST_FORMAT_UNDEFINED;

  if (GST_QUERY_TYPE (info->data) == GST_QUERY_DURATION)
    gst_query_parse_duration (info->data, &format, NULL);
  if (format != GST_FORMAT_TIME)
    return GST_PAD_PROBE_OK;
  gst_query_set_duration (info->data, GST_FORMAT_TIME, input->duration);
  return GST_PAD_PROBE_HANDLED;
}

/* Opens the main input, and returns the pad of the frames to render. */
static GstPad *
add_source (Render *self, GError **error)
{
  GstPad *video = open_input (self, error) ? self->inputs->video : NULL;

  if (!video || !add_deinterlacer (self, &video, error) || !add_freeze (self, &video, error))
    return NULL;

  /* It joins the parts of an edited file, between which an encoder's decoding times would jump. */
  GstElement *gate = pipeline_append (self->pipeline, &video, "identity", error);
  if (!gate)
    return NULL;
  gst_pad_add_probe (video, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH,
      tell_duration, self->inputs, NULL);
  g_object_set (gate, "single-segment", TRUE, NULL);
  if (self->inputs->decoder)
    timing_measure_durations (gate->sinkpads->data);
  return video;
}

static gboolean
add_sink (Render *self, GstPad *video, GError **error)
{
  if (!self->format)
    return preview_add_sinks (self->pipeline, video, self->inputs, error);

  GstVideoInfo *info = &self->inputs->info;
  if (self->needs.tonemaps && info->colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020) {
    gst_video_info_set_format (info, GST_VIDEO_FORMAT_I420, info->width, info->height);
    gst_video_colorimetry_from_string (&info->colorimetry, GST_VIDEO_COLORIMETRY_BT709);
  }
  self->sink = makes_picture (self)
      ? picture_add_sink (self->pipeline, video, self->inputs, self->format, error)
      : encoder_add (
            self->pipeline, video, self->inputs, self->format, self->job->keeps_alpha, error);
  if (!self->sink || makes_picture (self))
    return self->sink != NULL;
  g_object_set (self->sink, "location", self->output->draft, NULL);
  pipeline_blame (self->sink, "write", self->job->output);

  g_autoptr (GstElement) muxer = gst_bin_get_by_name (self->pipeline, "muxer");
  cutter_attach_muxer (&self->cutter, muxer);
  return TRUE;
}

/* An encoder would write them into the video, and they may spell out what is hidden. */
static GstPadProbeReturn
drop_captions (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Render *self = data;

  while (gst_buffer_get_video_caption_meta (info->data)) {
    info->data = gst_buffer_make_writable (info->data);
    gst_buffer_remove_meta (info->data, &gst_buffer_get_video_caption_meta (info->data)->meta);
    self->has_dropped_captions = TRUE;
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
build (Render *self, GError **error)
{
  const Job *job = self->job;
  GstElement *effects = self->effects;
  g_autoptr (GstPad) sink = gst_element_get_static_pad (effects, "sink");
  g_autoptr (GstPad) video = gst_element_get_static_pad (effects, "src");

  gst_bin_add (self->pipeline, effects);
  g_object_set (effects, "warn-of-alpha", self->format != NULL, NULL);
  if (self->needs.redacts || self->needs.has_roi)
    gst_pad_add_probe (video, GST_PAD_PROBE_TYPE_BUFFER, drop_captions, self, NULL);

  GstPad *source = add_source (self, error);
  if (!source)
    return FALSE;
  if (GST_PAD_LINK_FAILED (gst_pad_link (source, sink)))
    return fail (error, "the effects do not take this kind of video");
  cutter_attach (&self->cutter, source, video, self->inputs->audio);
  self->needs.start = MAX (self->needs.start, (gdouble) job->start / GST_SECOND);
  if (job->box_file && !self->needs.has_roi)
    return fail (error, "--save-boxes needs an effect with roi=face or roi=person");
  if (self->needs.has_roi)
    census_attach (&self->census, effects, &self->needs, job->box_file != NULL);
  for (guint i = 0; i < job->layer_names->len; i++) {
    if (!add_layer (self, effects, job->layer_names->pdata[i], &self->inputs[i + 1], error))
      return FALSE;
  }
  return add_sink (self, video, error);
}

static gboolean
check_start (const Render *self, GError **error)
{
  return self->cutter.frames > 0 || self->job->start == 0 ||
      fail (error, "'%s' ends before --start", self->inputs->path);
}

/* Until Ctrl-C, or until the window is closed. */
static gboolean
loop (Render *self, GError **error)
{
  while (interrupt_count () == 0 && !*error) {
    if (pipeline_poll (self->pipeline, GST_MESSAGE_EOS, error) && check_start (self, error) &&
        !gst_element_seek_simple (
            GST_ELEMENT (self->pipeline), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0))
      break;
  }
  if (g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CLOSED))
    g_clear_error (error);
  return !*error;
}

static gboolean
run_to_end (Render *self, GError **error)
{
  Cutter *cutter = &self->cutter;
  const GstClockTime last = MIN (self->inputs->duration, cutter->end);
  const GstClockTime total =
      GST_CLOCK_TIME_IS_VALID (last) ? last - MIN (cutter->start, last) : last;
  Progress progress = { .start = g_get_monotonic_time () };

  while (!pipeline_poll (self->pipeline, GST_MESSAGE_EOS, error) && !*error &&
      interrupt_count () < 2) {
    if (interrupt_count () > 0)
      cutter->end = MIN (cutter->end, cutter->position);
    progress_show (&progress, cutter->frames, cutter->position - cutter->start, total);
  }
  progress_clear (&progress);

  /* An encoder that has had no frame has a complaint of its own. */
  if (*error && cutter->frames == 0 && cutter->has_ended && cutter->start > 0)
    g_clear_error (error);
  if (!*error && interrupt_count () > 1)
    fail (error, "interrupted");
  return !*error && check_start (self, error) &&
      (!makes_picture (self) ||
          picture_save (self->sink, self->output, self->format, self->inputs->icc_profile, error));
}

/* Builds the pipeline, runs it and stops it. */
static gboolean
play (Render *self, GError **error)
{
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  const GPtrArray *paths = self->job->inputs;

  self->pipeline = GST_BIN (pipeline);
  for (guint i = 0; i < paths->len; i++)
    self->inputs[i].path = paths->pdata[i];
  session_lend_gl (self->session, pipeline);
  /* A pipeline in the NULL state throws its messages away. */
  gst_element_set_state (pipeline, GST_STATE_READY);

  gboolean done = build (self, error) &&
      pipeline_set_state (self->pipeline, pipeline, GST_STATE_PLAYING, error);
  for (guint i = 0; done && i < paths->len; i++)
    decoder_start (&self->inputs[i]);
  done = done && (self->format ? run_to_end (self, error) : loop (self, error));

  /* Should stopping hang, one more signal kills, and must leave no draft. */
  if (!done && self->output)
    g_unlink (self->output->draft);
  session_stop (self->session, pipeline, self->effects);
  for (guint i = 0; i < paths->len; i++)
    input_clear (&self->inputs[i]);
  return done;
}

static gboolean
render_to_files (Render *self, GError **error)
{
  const Job *job = self->job;
  const Format *format = self->format = format_for_path (job->output, error);
  if (!format)
    return FALSE;
  if (job->keeps_alpha && !format_holds_alpha (format))
    return fail (
        error, "--alpha needs a .webm or a .mov, as a %s cannot hold it", format->extension);

  g_autoptr (GPtrArray) read =
      g_ptr_array_copy (job->inputs, (GCopyFunc) (GCallback) g_strdup, NULL);
  effects_list_files (self->effects, read);

  g_autoptr (Output) output = output_new (job->output, read, job->overwrite, error);
  g_autoptr (Output) boxes =
      output && job->box_file ? output_new (job->box_file, read, job->overwrite, error) : NULL;
  if (!output || (job->box_file && !boxes))
    return FALSE;

  if (boxes && g_str_equal (output->target, boxes->target))
    return fail (error, "--save-boxes needs another file than OUT");

  self->output = output;
  if (!play (self, error))
    return FALSE;

  const Amendments amendments = { self->inputs->default_audio, self->inputs->display,
    job->keeps_alpha };
  if ((format->muxer && !encoder_finish (output, format, &amendments, error)) ||
      (boxes && !output_write (boxes, self->census.box_file, error)) ||
      !output_commit (output, error) || (boxes && !output_commit (boxes, error)))
    return FALSE;

  if (self->needs.has_roi)
    census_print (&self->census, job->label);
  if (self->has_dropped_captions && format->muxer)
    fprintf (stderr, "glfx-render: leaving out the captions of '%s'\n", self->inputs->path);
  if (interrupt_count () > 0 && format->muxer)
    fprintf (stderr, "glfx-render: interrupted; '%s' holds the first %u frames\n", job->output,
        self->cutter.frames);
  return TRUE;
}

gboolean
render (const Job *job, Session *session, GError **error)
{
  if (!pipeline_require ("glfxbin", error))
    return FALSE;

  g_autofree Input *inputs = g_new0 (Input, job->inputs->len);
  g_autoptr (GstElement) effects = gst_object_ref_sink (
      gst_element_factory_make_full ("glfxbin", "effects", job->effects, NULL));
  Render self = { job, session, .inputs = inputs, .effects = effects };
  const gboolean done = effects_inspect (effects, &self.needs, error) &&
      (job->output ? render_to_files (&self, error) : play (&self, error));

  census_clear (&self.census);
  session->n_frames += self.cutter.frames;
  return done;
}
