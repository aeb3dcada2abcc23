#include "element/output.h"

#include "chain/redaction.h"
#include "element/fence.h"
#include "inputs/layermeta.h"
#include "render/cpu/cpu.h"
#include "render/planner/planner.h"
#include "render/video/download.h"

/* To find out whether alpha is lost, the result is sampled at this many points along each side. */
#define ALPHA_SAMPLES 128

/* The arguments and the result of one visit to the GL thread. */
typedef struct {
  GlfxFilter *filter;
  GstBuffer *input, *spare;
  gboolean may_overwrite;
  GstBuffer *output;
} Job;

static gboolean
writes_system_memory (const GlfxFilter *self)
{
  return self->host && self->host->wants_system_memory;
}

static gboolean
is_reframed (const GlfxFilter *self)
{
  const GlfxStage *stage = &self->walk.stage;

  return !glfx_rect_equal (stage->source, stage->input) ||
      !glfx_rect_equal (stage->frame, stage->input);
}

static gboolean
has_tag (GType api, const gchar *tag)
{
  return gst_meta_api_type_has_tag (api, g_quark_from_static_string (tag));
}

gboolean
glfx_output_transform_meta (
    GstBaseTransform *transform, GstBuffer *output, GstMeta *meta, GstBuffer *input)
{
  const GType api = meta->info->api;

  if (is_reframed (GLFX_FILTER (transform)) &&
      (glfx_meta_is_finding (meta) || has_tag (api, GST_META_TAG_VIDEO_SIZE_STR)))
    return FALSE;
  return api != glfx_layer_meta_api_get_type () && api != GST_GL_SYNC_META_API_TYPE &&
      api != GST_PARENT_BUFFER_META_API_TYPE && !has_tag (api, GST_META_TAG_MEMORY_STR) &&
      !has_tag (api, GST_META_TAG_VIDEO_COLORSPACE_STR);
}

/* Gets a buffer to draw into, with the metas of @input. */
static GstFlowReturn
get_spare (GlfxFilter *self, GstBuffer *input, GstBuffer **spare)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM (self);
  const GstGLBaseFilter *base = GST_GL_BASE_FILTER (self);

  if (!writes_system_memory (self))
    return GST_BASE_TRANSFORM_CLASS (g_type_class_peek (GST_TYPE_GL_FILTER))
        ->prepare_output_buffer (transform, input, spare);
  if (!self->downloads)
    self->downloads = glfx_download_pool_new (base->context, base->out_caps);

  const GstFlowReturn flow = self->downloads ? glfx_download_pool_acquire (self->downloads, spare)
                                             : GST_FLOW_NOT_NEGOTIATED;
  if (flow == GST_FLOW_OK)
    GST_BASE_TRANSFORM_GET_CLASS (self)->copy_metadata (transform, input, *spare);
  return flow;
}

void
glfx_output_drop_pool (GlfxFilter *self)
{
  if (self->downloads)
    gst_buffer_pool_set_active (self->downloads, FALSE);
  gst_clear_object (&self->downloads);
}

/* Whether the result may be written into @input. That must be plain system memory, since other
 * kinds may be slow to write. It must also have no meta that is tied to its memory, which might
 * lead to another copy of the pixels, in which nothing is hidden. */
static gboolean
may_overwrite (GlfxFilter *self, GstBuffer *input)
{
  gboolean may = writes_system_memory (self) && !self->frame.wants_stand_ins &&
      !is_reframed (self) && gst_buffer_is_writable (input) && gst_buffer_n_memory (input) == 1 &&
      gst_buffer_is_all_memory_writable (input) &&
      !GST_MEMORY_IS_READONLY (gst_buffer_peek_memory (input, 0)) &&
      gst_memory_is_type (gst_buffer_peek_memory (input, 0), GST_ALLOCATOR_SYSMEM);
  gpointer state = NULL;

  for (GstMeta *meta; may && (meta = gst_buffer_iterate_meta (input, &state));)
    may = meta->info->api == GST_VIDEO_META_API_TYPE ||
        meta->info->api == glfx_layer_meta_api_get_type () ||
        glfx_output_transform_meta (GST_BASE_TRANSFORM (self), input, meta, input);
  return may;
}

static void
watch_alpha (GlfxFilter *self, GlfxPicture *result)
{
  const GlfxRect frame = result->space->frame;
  const gdouble step[] = { MAX (frame.max[GLFX_X] / ALPHA_SAMPLES, 1),
    MAX (frame.max[GLFX_Y] / ALPHA_SAMPLES, 1) };

  if (self->host && g_atomic_int_get (&self->host->warns_of_alpha) && !self->lost_alpha.has_seen &&
      !self->walk.has_stand_ins && !result->opaque &&
      !glfx_format_has_alpha (&GST_GL_FILTER (self)->out_info))
    glfx_witness_look (&self->lost_alpha, result,
        result->outside && result->outside->opaque ? result->changed : frame, step,
        (const gfloat[]){ -G_MAXFLOAT, 253.5F / G_MAXUINT8 });
}

static void
warn_of_alpha (GlfxFilter *self)
{
  if (self->lost_alpha.has_seen && !self->has_warned_of_alpha)
    GST_ELEMENT_WARNING (self, STREAM, FORMAT, ("transparency was flattened onto black"), (NULL));
  self->has_warned_of_alpha = self->lost_alpha.has_seen;
}

static GstBuffer *
draw (const Job *job)
{
  GlfxFilter *self = job->filter;
  const GstGLFilter *filter = GST_GL_FILTER (self);
  GlfxVideo *source = glfx_video_open (self->canvas, &filter->in_info, job->input,
      (job->may_overwrite ? GST_MAP_READWRITE : GST_MAP_READ) |
          glfx_buffer_choose_reading (job->input, self->canvas));

  if (!source)
    return NULL;
  source->picture = glfx_video_show (source, GLFX_NODE_VIDEO);
  self->frame.video = source;
  glfx_cpu_begin (self->cpu, source);

  const guint mark = glfx_pictures_mark (self->canvas);
  GlfxPicture *result = glfx_effect_apply (
      self->effect, source->picture, (GlfxScope){ .area = source->space->frame }, FALSE);
  watch_alpha (self, result);

  GstBuffer *output = glfx_planner_write (result, mark, source, &filter->out_info, job->spare);
  glfx_cpu_end (self->cpu, self->canvas);
  self->frame.video = NULL;
  return output;
}

static void
make_canvas (GlfxFilter *self, GstGLContext *context)
{
  self->canvas = glfx_canvas_new (context);
  self->cpu = glfx_cpu_new ();
  if (self->canvas->storage.type == self->canvas->abilities->bytes.type)
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("The GL renderer \"%s\" has no floating-point textures, so effects round and clip to 8 "
         "bits.",
            self->canvas->abilities->renderer),
        (NULL));
}

static void
run_job (GstGLContext *context, gpointer data)
{
  Job *job = data;
  GlfxFilter *self = job->filter;

  if (!self->canvas)
    make_canvas (self, context);
  glfx_canvas_begin (self->canvas, self->frame.time);

  GstBuffer *output = draw (job);
  if (glfx_pacer_is_timing (self->pacer))
    context->gl_vtable->Finish ();
  if (glfx_canvas_end (self->canvas, &self->error))
    job->output = output;
  if (job->output == job->spare)
    glfx_fence_frame (job->spare);
}

GstFlowReturn
glfx_output_draw (GlfxFilter *self, GstBuffer *input, GstBuffer **output)
{
  g_autoptr (GstBuffer) spare = NULL;
  const GstFlowReturn flow = get_spare (self, input, &spare);

  if (flow != GST_FLOW_OK)
    return flow;

  Job job = { self, input, spare, may_overwrite (self, input) };
  gst_gl_context_thread_add (GST_GL_BASE_FILTER (self)->context, run_job, &job);
  warn_of_alpha (self);
  *output = job.output == spare ? g_steal_pointer (&spare) : job.output;
  return *output ? GST_FLOW_OK : GST_FLOW_ERROR;
}

GstBuffer *
glfx_output_pass (GlfxFilter *self, GstBuffer *input)
{
  return writes_system_memory (self) ? input : glfx_fence_passing_frame (input);
}

void
glfx_output_update_metas (GlfxFilter *self, GstBuffer *output)
{
  glfx_moved_meta_write (output, &self->frame, &self->walk);
  if (is_reframed (self))
    glfx_boxes_move (output, self->frame.buffer, &self->walk.stage);
  glfx_redaction_revoke_marks (output, &self->walk);
}

void
glfx_output_conclude (GlfxFilter *self)
{
  glfx_witness_conclude (&self->lost_alpha);
  warn_of_alpha (self);
}

void
glfx_output_stop (GlfxFilter *self)
{
  glfx_witness_clear (&self->lost_alpha);
  self->has_warned_of_alpha = FALSE;
  g_clear_pointer (&self->canvas, glfx_canvas_free);
  g_clear_pointer (&self->cpu, glfx_cpu_free);
  glfx_output_drop_pool (self);
}
