#include "element/filter.h"

#include "chain/redaction.h"
#include "element/caps.h"
#include "element/display.h"
#include "element/formatchoice.h"
#include "element/output.h"
#include "element/reframe.h"
#include "render/debug.h"

G_DEFINE_ABSTRACT_TYPE (GlfxFilter, glfx_filter, GST_TYPE_GL_FILTER)

static void
watch_boxes (GlfxFilter *self)
{
  self->watches_boxes = self->watches_boxes || GLFX_FILTER_GET_CLASS (self)->wants_boxes (self);
  if (self->watches_boxes)
    glfx_box_watch_update (self->frame.box_watch, GST_BASE_TRANSFORM_SINK_PAD (self));
}

static void
begin_frame (GlfxFilter *self, GstBuffer *buffer)
{
  GlfxFrameContext *frame = &self->frame;

  glfx_frame_context_advance (frame, buffer, &GST_BASE_TRANSFORM (self)->segment,
      self->host ? self->host->source_format : frame->info->finfo);
  frame->output_size[GLFX_X] = GST_GL_FILTER (self)->out_info.width;
  frame->output_size[GLFX_Y] = GST_GL_FILTER (self)->out_info.height;
  frame->is_analysed = self->host != NULL;
  frame->analysers = self->host ? g_atomic_int_get (&self->host->analysers) : 0;

  GST_OBJECT_LOCK (self);
  frame->has_pointer = self->has_pointer;
  memcpy (frame->pointer, self->pointer, sizeof self->pointer);
  GST_OBJECT_UNLOCK (self);
}

/* Returns whether the frame may be tried again, with the settings that worked before. */
static gboolean
recover (GlfxFilter *self)
{
  const GlfxFilterClass *klass = GLFX_FILTER_GET_CLASS (self);
  g_autoptr (GError) error = g_steal_pointer (&self->error);
  const gboolean rolled_back = klass->roll_back && klass->roll_back (self);

  if (rolled_back)
    g_prefix_error (&error, "The effects stay as they were. ");
  glfx_post (GST_ELEMENT (self), rolled_back ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR, error);
  return rolled_back;
}

static gboolean
prepare (GlfxFilter *self)
{
  do {
    self->walk =
        (GlfxWalk){ .scope = { .detects = TRUE, .is_on = TRUE }, .pasted = self->walk.pasted };
    g_ptr_array_set_size (self->walk.pasted, 0);
    glfx_moved_meta_read (&self->frame, &self->walk);
    watch_boxes (self);
    self->frame.unwatched =
        glfx_box_watch_has_missed (self->frame.box_watch, self->frame.running_time);
    if (GLFX_FILTER_GET_CLASS (self)->prepare (self, &self->frame, &self->walk, &self->error) &&
        glfx_reframe_output (self, &self->error))
      return TRUE;
  } while (recover (self));
  return FALSE;
}

GstStructure *
glfx_filter_get_stats (GlfxFilter *self)
{
  GST_OBJECT_LOCK (self);
  const struct GlfxStats stats = self->stats;
  GST_OBJECT_UNLOCK (self);
  return gst_structure_new ("glfx-stats", "frames", G_TYPE_UINT64, stats.n_frames,
      "frames-with-boxes", G_TYPE_UINT64, stats.n_with_boxes, "frames-in-doubt", G_TYPE_UINT64,
      stats.n_in_doubt, NULL);
}

static GstFlowReturn
draw (GlfxFilter *self, GstBuffer *input, GstBuffer **output)
{
  GstFlowReturn flow;

  do {
    flow = glfx_output_draw (self, input, output);
  } while (self->error && recover (self) && prepare (self));
  return flow;
}

/* Draws the frame with dummy boxes into a buffer that is thrown away. That compiles the shaders
 * that real boxes will need, so that the first box does not stall the stream. */
static GstFlowReturn
rehearse (GlfxFilter *self, GstBuffer *input)
{
  GstBuffer *scratch = NULL;
  const GstFlowReturn flow = draw (self, input, &scratch);

  gst_clear_buffer (&scratch);
  self->frame.epoch++;
  self->frame.wants_stand_ins = FALSE;
  return flow == GST_FLOW_OK && !prepare (self) ? GST_FLOW_ERROR : flow;
}

/* All the work is done here, since only drawing shows which buffer will hold the frame. Passing
 * through is decided here too: GstBaseTransform's own passthrough mode would need a renegotiation
 * before the next frame could be drawn. */
static GstFlowReturn
glfx_filter_prepare_output_buffer (
    GstBaseTransform *transform, GstBuffer *input, GstBuffer **output)
{
  GlfxFilter *self = GLFX_FILTER (transform);
  const GstGLFilter *filter = GST_GL_FILTER (transform);

  begin_frame (self, input);
  if (!prepare (self))
    return GST_FLOW_ERROR;

  GstFlowReturn flow = self->walk.has_stand_ins ? rehearse (self, input) : GST_FLOW_OK;
  self->frame.wants_stand_ins = FALSE;
  if (flow != GST_FLOW_OK)
    return flow;

  GST_OBJECT_LOCK (self);
  self->stats.n_frames++;
  self->stats.n_with_boxes += self->walk.has_boxes;
  self->stats.n_in_doubt += self->walk.in_doubt;
  GST_OBJECT_UNLOCK (self);
  if (glfx_effect_is_idle (self->effect) &&
      glfx_format_is_same (&filter->in_info, &filter->out_info)) {
    *output = glfx_output_pass (self, input);
    return GST_FLOW_OK;
  }
  flow = draw (self, input, output);
  if (flow == GST_FLOW_OK)
    glfx_output_update_metas (self, *output);
  return flow;
}

static GstFlowReturn
glfx_filter_transform (GstBaseTransform *transform, GstBuffer *input, GstBuffer *output)
{
  return GST_FLOW_OK;
}

/* GstGLBaseFilter drops its own lock in mid-search, while it holds the context without a
 * reference. A second search and a stop in that gap would free the context twice. */
GstGLContext *
glfx_filter_find_context (GlfxFilter *self)
{
  GstGLBaseFilter *base = GST_GL_BASE_FILTER (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->context_lock);

  GST_OBJECT_LOCK (self);
  const gboolean ready = GST_STATE (self) >= GST_STATE_READY;
  GST_OBJECT_UNLOCK (self);
  return ready && gst_gl_base_filter_find_gl_context (base)
      ? gst_gl_base_filter_get_gl_context (base)
      : NULL;
}

static GstCaps *
glfx_filter_transform_caps (
    GstBaseTransform *filter, GstPadDirection direction, GstCaps *caps, GstCaps *filter_caps)
{
  g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (filter));
  g_autoptr (GstCaps) wide = glfx_reframe_widen (GLFX_FILTER (filter), caps);
  g_autoptr (GstCaps) other = glfx_caps_transform (wide, context);

  return filter_caps ? gst_caps_intersect_full (filter_caps, other, GST_CAPS_INTERSECT_FIRST)
                     : g_steal_pointer (&other);
}

static GstCaps *
glfx_filter_fixate_caps (
    GstBaseTransform *transform, GstPadDirection direction, GstCaps *given, GstCaps *choices)
{
  g_autoptr (GstCaps) offered = choices;
  g_autoptr (GError) error = NULL;
  g_autoptr (GstCaps) caps = glfx_reframe_caps (GLFX_FILTER (transform), given, offered, &error);

  if (!caps) {
    glfx_post (GST_ELEMENT (transform), GST_MESSAGE_ERROR, error);
    return gst_caps_new_empty ();
  }

  /* Caps that name no colorimetry still imply one by their format and size. So the input's own caps
   * are taken whenever they are on offer. */
  if (gst_caps_is_subset (caps, offered))
    return gst_caps_ref (caps);

  g_autoptr (GstCaps) sized = glfx_caps_transform (caps, NULL);
  g_autoptr (GstCaps) candidates =
      gst_caps_intersect_full (offered, sized, GST_CAPS_INTERSECT_FIRST);
  GstCaps *best = glfx_caps_choose (caps, candidates);
  return best ? best : gst_caps_new_empty ();
}

static gboolean
glfx_filter_set_caps (GstGLFilter *filter, GstCaps *input, GstCaps *output)
{
  if (!glfx_format_read_caps (&filter->in_info, input) ||
      !glfx_format_read_caps (&filter->out_info, output))
    return FALSE;
  watch_boxes (GLFX_FILTER (filter));
  glfx_output_drop_pool (GLFX_FILTER (filter));
  GLFX_LOG (
      "caps", filter, "reads %" GST_PTR_FORMAT ", and writes %" GST_PTR_FORMAT, input, output);
  return TRUE;
}

/* This replaces GstGLFilter's, which makes a framebuffer with a depth buffer that nothing uses. */
static gboolean
glfx_filter_gl_set_caps (GstGLBaseFilter *base, GstCaps *input, GstCaps *output)
{
  const GstVideoInfo *in = &GST_GL_FILTER (base)->in_info, *out = &GST_GL_FILTER (base)->out_info;
  g_autoptr (GError) error = NULL;

  if (glfx_texture_check_size (base->context, in->width, in->height, &error) &&
      glfx_texture_check_size (base->context, out->width, out->height, &error))
    return TRUE;
  g_prefix_error (&error, "A frame of ");
  glfx_post (GST_ELEMENT (base), GST_MESSAGE_ERROR, error);
  return FALSE;
}

static void
glfx_filter_gl_stop (GstGLBaseFilter *base)
{
  GlfxFilter *self = GLFX_FILTER (base);

  glfx_effect_unload (self->effect);
  glfx_output_stop (self);
  GST_GL_BASE_FILTER_CLASS (glfx_filter_parent_class)->gl_stop (base);
}

static gboolean
glfx_filter_start (GstBaseTransform *transform)
{
  GlfxFilter *self = GLFX_FILTER (transform);

  glfx_detections_free (self->frame.detections);
  self->frame.detections = glfx_detections_new ();
  glfx_frame_context_flush (&self->frame);
  self->frame.wants_stand_ins = TRUE;
  GST_OBJECT_LOCK (self);
  self->stats = (struct GlfxStats){ 0 };
  GST_OBJECT_UNLOCK (self);
  watch_boxes (self);
  return GST_BASE_TRANSFORM_CLASS (glfx_filter_parent_class)->start (transform);
}

static gboolean
glfx_filter_stop (GstBaseTransform *transform)
{
  GlfxFilter *self = GLFX_FILTER (transform);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->context_lock);

  glfx_effect_unload (self->effect);
  self->watches_boxes = FALSE;
  glfx_box_watch_update (self->frame.box_watch, NULL);
  return GST_BASE_TRANSFORM_CLASS (glfx_filter_parent_class)->stop (transform);
}

static gboolean
glfx_filter_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GlfxFilter *self = GLFX_FILTER (transform);

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    glfx_frame_context_flush (&self->frame);
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    GLFX_FILTER_GET_CLASS (self)->conclude (self, &self->frame);
    glfx_output_conclude (self);
  }
  return GST_BASE_TRANSFORM_CLASS (glfx_filter_parent_class)->sink_event (transform, event);
}

static gboolean
glfx_filter_src_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
    event = glfx_reframe_pointer (GLFX_FILTER (transform), event);
  return GST_BASE_TRANSFORM_CLASS (glfx_filter_parent_class)->src_event (transform, event);
}

static gboolean
glfx_filter_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  /* A pad takes queries even after the element has stopped, and GstGLFilter would then make a pool
   * with no context. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION && !gst_pad_is_active (transform->sinkpad))
    return FALSE;

  glfx_display_prepare_query (GST_GL_BASE_FILTER (transform), query);
  return GST_BASE_TRANSFORM_CLASS (glfx_filter_parent_class)->query (transform, direction, query);
}

static GstStateChangeReturn
glfx_filter_change_state (GstElement *element, GstStateChange transition)
{
  if (!glfx_display_ensure (GST_GL_BASE_FILTER (element), transition))
    return GST_STATE_CHANGE_FAILURE;
  return GST_ELEMENT_CLASS (glfx_filter_parent_class)->change_state (element, transition);
}

static void
glfx_filter_finalize (GObject *object)
{
  GlfxFilter *self = GLFX_FILTER (object);

  g_clear_pointer (&self->effect, glfx_effect_free);
  glfx_detections_free (self->frame.detections);
  g_ptr_array_unref (self->walk.pasted);
  glfx_box_watch_free (self->frame.box_watch);
  g_rec_mutex_clear (&self->context_lock);
  /* A context query in the NULL state sets the display, and no change of state clears it then. */
  gst_clear_object (&GST_GL_BASE_FILTER (self)->display);
  G_OBJECT_CLASS (glfx_filter_parent_class)->finalize (object);
}

static void
glfx_filter_init (GlfxFilter *self)
{
  g_rec_mutex_init (&self->context_lock);
  self->pacer = glfx_pacer_attach (GST_BASE_TRANSFORM (self));
  self->frame.element = GST_ELEMENT (self);
  self->frame.info = &GST_GL_FILTER (self)->in_info;
  self->frame.detections = glfx_detections_new ();
  self->walk.pasted = g_ptr_array_new ();
  self->frame.box_watch = glfx_box_watch_new ();
}

static void
glfx_filter_class_init (GlfxFilterClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstGLBaseFilterClass *base_class = GST_GL_BASE_FILTER_CLASS (klass);
  g_autoptr (GstCaps) caps = glfx_caps_new_template ();

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));

  G_OBJECT_CLASS (klass)->finalize = glfx_filter_finalize;
  element_class->change_state = glfx_filter_change_state;
  transform_class->start = glfx_filter_start;
  transform_class->stop = glfx_filter_stop;
  transform_class->query = glfx_filter_query;
  transform_class->sink_event = glfx_filter_sink_event;
  transform_class->src_event = glfx_filter_src_event;
  transform_class->transform_caps = glfx_filter_transform_caps;
  transform_class->fixate_caps = glfx_filter_fixate_caps;
  transform_class->prepare_output_buffer = glfx_filter_prepare_output_buffer;
  transform_class->transform_meta = glfx_output_transform_meta;
  transform_class->transform = glfx_filter_transform;
  base_class->supported_gl_api = GST_GL_API_OPENGL | GST_GL_API_OPENGL3 | GST_GL_API_GLES2;
  base_class->gl_set_caps = glfx_filter_gl_set_caps;
  base_class->gl_stop = glfx_filter_gl_stop;

  GST_GL_FILTER_CLASS (klass)->set_caps = glfx_filter_set_caps;
}
