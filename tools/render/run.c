#include "run.h"

#include "camera/mode.h"
#include "interrupt.h"
#include "pipeline.h"
#include "report.h"
#include "review/review.h"

/* The queue lets the next frame be decoded while the effects run. */
#define FILE_HEAD "appsrc name=source ! queue max-size-buffers=2 max-size-bytes=0 max-size-time=0"
/* Slow effects lose frames rather than fall behind. */
#define CAMERA_HEAD(decoder)                              \
  "v4l2src name=source ! capsfilter name=mode ! " decoder \
  "queue max-size-buffers=1 leaky=downstream"
/* A webcam's JPEG is often a little malformed, at which decodebin's parser would stop. */
#define JPEG_DECODER "jpegdec max-errors=-1 ! "

gboolean
run_open (Run *self, const Job *job, Session *session, gboolean is_live, GError **error)
{
  *self = (Run){ job, session, g_new0 (Source, job->inputs->len) };
  self->sources->lead_in = self->sources->start = job->start;
  self->sources->end = job->end;
  if (!path_is_device (job->inputs->pdata[0]))
    return input_open (&self->sources->input, job->inputs->pdata[0], job->end < MAX_TIME, error) &&
        (!job->width ||
            fail (error, "--size picks a camera's mode; to scale a file, use the effect fit")) &&
        (!is_live || input_convert_profile (&self->sources->input, NULL, error));
  if (is_live && (job->start > 0 || job->end < MAX_TIME))
    return fail (error, "--start, --end and --duration need a file for IN");
  return is_live
      ? (self->mode = mode_choose (job, error)) != NULL
      : fail (error,
            "a camera can go only to --preview or to a virtual camera, such as pipewire:glfx");
}

static gboolean
add_layer (Run *self, Source *layer, const gchar *name, const gchar *path, GError **error)
{
  const AVFrame *main_first = self->sources->input.first;
  g_autofree gchar *pad = g_strconcat ("sink_", name, NULL);

  if (!input_open (&layer->input, path, self->job->end < MAX_TIME, error) ||
      (g_ptr_array_find_with_equal_func (self->job->needs.shown, name, g_str_equal, NULL) &&
          !input_convert_profile (&layer->input, main_first, error)))
    return FALSE;
  layer->is_layer = layer->keeps_fields = TRUE;
  layer->loops = self->mode != NULL;
  layer->lead_in = self->sources->lead_in;
  layer->offset = (main_first ? main_first->pts : 0) - layer->input.first->pts;

  GstElement *appsrc = gst_element_factory_make ("appsrc", NULL);
  gst_bin_add (GST_BIN (self->pipeline), appsrc);
  source_attach (layer, appsrc);

  g_autoptr (GstPad) sink = gst_element_request_pad_simple (self->effects, pad);
  return (sink && GST_PAD_LINK_SUCCESSFUL (gst_pad_link (appsrc->srcpads->data, sink))) ||
      fail (error, "cannot use '%s' as the layer '%s'", path, name);
}

gboolean
run_build (Run *self, const gchar *tail, GError **error)
{
  const Job *job = self->job;
  const gboolean is_file = self->mode == NULL;
  const gchar *head = is_file ? FILE_HEAD
      : gst_structure_has_name (gst_caps_get_structure (self->mode, 0), "image/jpeg")
      ? CAMERA_HEAD (JPEG_DECODER)
      : CAMERA_HEAD ("");
  g_autofree gchar *description = g_strconcat (head, " ! glfxbin name=glfx ! ", tail, NULL);

  if (!(self->pipeline = pipeline_new (description, error)))
    return FALSE;

  g_autoptr (GstElement) source = pipeline_get (self->pipeline, "source");
  g_autoptr (GstElement) mode = pipeline_get (self->pipeline, "mode");
  if (is_file) {
    source_attach (self->sources, source);
  } else {
    g_object_set (source, "device", job->inputs->pdata[0], NULL);
    g_object_set (mode, "caps", self->mode, NULL);
  }
  self->effects = pipeline_get (self->pipeline, "glfx");
  g_object_set (self->effects, "effects",
      job->review ? review_get_effects (job->review) : job->effects, "warn-of-alpha",
      job->output != NULL, NULL);
  session_lend_gl (self->session, self->pipeline);
  for (guint i = 1; i < job->inputs->len; i++) {
    if (!add_layer (
            self, &self->sources[i], job->layer_names->pdata[i - 1], job->inputs->pdata[i], error))
      return FALSE;
  }
  return TRUE;
}

gboolean
run_play_in_time (Run *self, GError **error)
{
  if (!self->mode)
    gst_pad_set_offset (self->effects->srcpads->data, -self->job->start);
  return pipeline_set_state (self->pipeline, GST_STATE_PLAYING, error);
}

gboolean
run_poll_in_a_loop (Run *self, GstClockTime timeout, GError **error)
{
  if (pipeline_poll (self->pipeline, timeout, error) && interrupt_count () == 0 &&
      run_check_start (self, error))
    gst_element_seek_simple (self->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0);
  return !*error;
}

gboolean
run_check_start (const Run *self, GError **error)
{
  return self->sources->n_frames > 0 ||
      fail (error, "'%s' ends before --start", self->sources->input.path);
}

void
run_clear (Run *self)
{
  if (self->pipeline)
    session_stop (self->session, self->pipeline, self->effects);
  gst_clear_caps (&self->mode);
  gst_clear_object (&self->effects);
  gst_clear_object (&self->pipeline);
  for (guint i = 0; self->sources && i < self->job->inputs->len; i++)
    source_clear (&self->sources[i]);
  g_clear_pointer (&self->sources, g_free);
}
