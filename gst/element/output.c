#include "element/output.h"

#include "element/fence.h"
#include "render/cpu/cpu.h"
#include "render/planner/planner.h"

/* Lost alpha is looked for at this many points along each side. */
#define SURVEY_POINTS 128

typedef struct {
  GlfxFilter *filter;
  GstBuffer *input, *spare;
  gboolean may_overwrite;
  GstBuffer *output;
} Trip;

static void
watch_alpha (GlfxFilter *self, GlfxPicture *result)
{
  const GlfxRect frame = result->space->frame;
  const gdouble step[] = { MAX (frame.max[GLFX_X] / SURVEY_POINTS, 1),
    MAX (frame.max[GLFX_Y] / SURVEY_POINTS, 1) };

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
draw (const Trip *trip)
{
  GlfxFilter *self = trip->filter;
  const GstGLFilter *filter = GST_GL_FILTER (self);
  GlfxVideo *source = glfx_video_open (self->canvas, &filter->in_info, trip->input,
      (trip->may_overwrite ? GST_MAP_READWRITE : GST_MAP_READ) |
          glfx_buffer_choose_reading (trip->input, self->canvas));

  if (!source)
    return NULL;
  source->picture = glfx_video_show (source, GLFX_NODE_VIDEO);
  self->frame.video = source;
  glfx_cpu_begin (self->cpu, source);

  const guint mark = glfx_pictures_mark (self->canvas);
  GlfxPicture *result = glfx_effect_apply (
      self->effect, source->picture, (GlfxScope){ .area = source->space->frame }, FALSE);
  watch_alpha (self, result);

  GstBuffer *output = glfx_planner_write (result, mark, source, &filter->out_info, trip->spare);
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
make_trip (GstGLContext *context, gpointer data)
{
  Trip *trip = data;
  GlfxFilter *self = trip->filter;

  if (!self->canvas)
    make_canvas (self, context);
  glfx_canvas_begin (self->canvas, self->frame.time);

  GstBuffer *output = draw (trip);
  if (glfx_pacer_is_timing (self->pacer))
    context->gl_vtable->Finish ();
  if (glfx_canvas_end (self->canvas, &self->error))
    trip->output = output;
  if (trip->output == trip->spare)
    glfx_fence_frame (trip->spare);
}

GstBuffer *
glfx_output_draw (GlfxFilter *self, GstBuffer *input, GstBuffer *spare, gboolean may_overwrite)
{
  Trip trip = { self, input, spare, may_overwrite };

  gst_gl_context_thread_add (GST_GL_BASE_FILTER (self)->context, make_trip, &trip);
  warn_of_alpha (self);
  return trip.output;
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
}
