#include "vision/analyser.h"

#include "element/pacer.h"
#include "vision/orientation.h"
#include "vision/pusher.h"
#include "vision/watchdog.h"

#define USUAL_FRAME_SECONDS (1. / 30)
#define ANY_VIDEO                             \
  GST_VIDEO_CAPS_MAKE (GST_VIDEO_FORMATS_ALL) \
  "; " GST_VIDEO_CAPS_MAKE_WITH_FEATURES ("ANY", GST_VIDEO_FORMATS_ALL)

/* Limits on the memory and the number of the frames that are held back. */
#define MAX_MIB 512
#define MAX_FRAMES 2048
/* Another branch of the pipeline must buffer what is held back here. A queue with default settings
 * holds QUEUE_BYTES and one second, and that second must also cover the look-ahead of two
 * analysers. */
#define MAX_LAG_SECONDS 0.15
#define QUEUE_BYTES (10 << 20)
#define MAX_PROPERTIES 8

typedef struct {
  /* The values of the subclasses' properties, by id. They are under the object lock. */
  GValue properties[MAX_PROPERTIES + 1];
  GstVideoInfo info;
  GstVideoConverter *converter;
  GlfxStream stream;
  /* Of GlfxFrame, the oldest first. The first few are finished. */
  GQueue frames;
  guint n_finished;
  /* How many frames may be started and not finished. */
  guint lag;
  /* The times of the latest frame that was started, and of the latest that was finished. */
  gdouble time, finished_time;
  /* Live video is pushed from another thread, so that analysis and downstream work in parallel. */
  GlfxPusher *pusher;
  /* It exists from start() to stop(). */
  GlfxWatchdog *watchdog;
  gboolean has_starved;
} GlfxAnalyserPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GlfxAnalyser, glfx_analyser, GST_TYPE_BASE_TRANSFORM)

static GlfxAnalyserPrivate *
get_private (gpointer self)
{
  return glfx_analyser_get_instance_private (self);
}

static void
post_fault (GlfxAnalyser *self, const GError *fault)
{
  const GlfxAnalyserClass *klass = GLFX_ANALYSER_GET_CLASS (self);
  g_autoptr (GError) error = klass->explain ? klass->explain (self, fault) : g_error_copy (fault);

  gst_element_message_full (GST_ELEMENT (self), GST_MESSAGE_ERROR, error->domain, error->code,
      g_utf8_make_valid (error->message, -1), NULL, __FILE__, GST_FUNCTION, __LINE__);
}

static void
frame_free (GlfxAnalyser *self, GlfxFrame *frame)
{
  glfx_jobs_cancel (&frame->jobs);
  GLFX_ANALYSER_GET_CLASS (self)->clear_notes (frame->notes);
  g_clear_pointer (&frame->pixels, glfx_pixels_unref);
  gst_clear_buffer (&frame->buffer);
  g_free (frame->notes);
  g_free (frame);
}

static void
discard (GlfxAnalyser *self)
{
  GlfxAnalyserPrivate *priv = get_private (self);

  while (priv->frames.length > 0)
    frame_free (self, g_queue_pop_tail (&priv->frames));
  GLFX_ANALYSER_GET_CLASS (self)->reset (self);
  priv->n_finished = 0;
  priv->time = -USUAL_FRAME_SECONDS;
}

/* Takes @buffer, and returns it or a copy. Upstream may have negotiated a pool of fixed size before
 * this element was linked, and holding @n_held of its buffers could then exhaust it. */
static GstBuffer *
copy_if_pool_is_short (GstBuffer *buffer, guint n_held)
{
  g_autoptr (GstStructure) config = buffer->pool ? gst_buffer_pool_get_config (buffer->pool) : NULL;
  guint max_buffers = 0;

  if (config)
    gst_buffer_pool_config_get_params (config, NULL, NULL, NULL, &max_buffers);
  if (max_buffers == 0 || n_held < max_buffers / 4 ||
      gst_memory_is_type (gst_buffer_peek_memory (buffer, 0), "dmabuf"))
    return buffer;

  GstBuffer *copy = gst_buffer_copy_deep (buffer);
  gst_buffer_unref (buffer);
  return copy;
}

static gboolean
start_frame (GlfxAnalyser *self, GstBuffer *given)
{
  const GlfxAnalyserClass *klass = GLFX_ANALYSER_GET_CLASS (self);
  GlfxAnalyserPrivate *priv = get_private (self);
  GstBuffer *buffer = copy_if_pool_is_short (given, priv->frames.length);
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;
  const GstClockTime now = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_running_time (segment, GST_FORMAT_TIME, buffer->pts)
      : GST_CLOCK_TIME_NONE;
  const GstClockTime position = GST_CLOCK_TIME_IS_VALID (now)
      ? gst_segment_to_stream_time (segment, GST_FORMAT_TIME, buffer->pts)
      : GST_CLOCK_TIME_NONE;
  GlfxFrame *frame = g_new (GlfxFrame, 1);

  priv->time = GST_CLOCK_TIME_IS_VALID (now) && (gdouble) now / GST_SECOND > priv->time
      ? (gdouble) now / GST_SECOND
      : priv->time + USUAL_FRAME_SECONDS;
  *frame = (GlfxFrame){ glfx_pixels_new (buffer, &priv->info, &priv->converter), priv->time,
    GST_BUFFER_DURATION_IS_VALID (buffer) ? (gdouble) buffer->duration / GST_SECOND : 0,
    GST_CLOCK_TIME_IS_VALID (position) ? (gdouble) position / GST_SECOND : priv->time,
    .notes = g_malloc0 (klass->notes_size), .buffer = buffer };
  g_queue_push_tail (&priv->frames, frame);
  if (frame->pixels && klass->start)
    klass->start (self, &priv->stream, frame);
  if (!frame->pixels)
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("A buffer holds no frame of its caps that the CPU can read."), (NULL));
  return frame->pixels != NULL;
}

/* Finishes the oldest frames, until at most @n_left are unfinished. */
static gboolean
finish_frames (GlfxAnalyser *self, guint n_left)
{
  GlfxAnalyserPrivate *priv = get_private (self);
  g_autoptr (GError) error = NULL;

  while (!error && priv->frames.length - priv->n_finished > n_left) {
    const GList *link = g_queue_peek_nth_link (&priv->frames, priv->n_finished++);
    GlfxFrame *frame = link->data;

    priv->finished_time = frame->time;
    if (glfx_jobs_finish (&frame->jobs, &error))
      GLFX_ANALYSER_GET_CLASS (self)->finish (self, &priv->stream, link, &error);
  }
  if (error)
    post_fault (self, error);
  return !error;
}

/* Returns the buffer of the oldest frame, which is finished, with its findings. */
static GstBuffer *
release (GlfxAnalyser *self)
{
  GlfxAnalyserPrivate *priv = get_private (self);
  GlfxFrame *oldest = g_queue_pop_head (&priv->frames);

  priv->n_finished--;
  g_clear_pointer (&oldest->pixels, glfx_pixels_unref);

  GstBuffer *buffer = gst_buffer_make_writable (g_steal_pointer (&oldest->buffer));
  GLFX_ANALYSER_GET_CLASS (self)->annotate (
      self, &priv->stream, oldest, priv->finished_time - oldest->time, buffer);
  frame_free (self, oldest);
  return buffer;
}

static void
drain (GlfxAnalyser *self)
{
  GlfxFrame *last = g_queue_peek_tail (&get_private (self)->frames);

  if (last)
    last->is_last = TRUE;
  if (!finish_frames (self, 0))
    discard (self);
  while (get_private (self)->frames.length > 0)
    gst_pad_push (GST_BASE_TRANSFORM_SRC_PAD (self), release (self));
}

static void
drain_when_starved (GstElement *element)
{
  GlfxAnalyserPrivate *priv = get_private (element);

  if (priv->frames.length > 0 && !priv->has_starved) {
    priv->has_starved = TRUE;
    GST_ELEMENT_WARNING (element, CORE, THREAD,
        ("No frames came while some were held back to look ahead, so those go on. If the pipeline "
         "branches, give the other branch room: queue max-size-bytes=0 max-size-time=3000000000"),
        (NULL));
  }
  drain (GLFX_ANALYSER (element));
}

static gboolean
start (GstBaseTransform *transform)
{
  GlfxAnalyser *self = GLFX_ANALYSER (transform);
  GlfxAnalyserPrivate *priv = get_private (self);
  g_autoptr (GError) error = NULL;

  if (!GLFX_ANALYSER_GET_CLASS (self)->prepare (self, &priv->stream, &error))
    post_fault (self, error);
  priv->has_starved = FALSE;
  discard (self);
  if (!error)
    priv->watchdog = glfx_watchdog_new (transform->sinkpad, drain_when_starved);
  return !error;
}

static gboolean
stop (GstBaseTransform *transform)
{
  g_clear_pointer (&get_private (transform)->watchdog, glfx_watchdog_free);
  glfx_pusher_reset (get_private (transform)->pusher);
  discard (GLFX_ANALYSER (transform));
  return TRUE;
}

static gdouble
get_rate (const GstVideoInfo *info)
{
  return info->fps_n > 0 ? (gdouble) info->fps_n / info->fps_d : 1 / USUAL_FRAME_SECONDS;
}

/* Returns how many frames may be in progress: ideally one for each core and one more, but no more
 * than a default queue in another branch can buffer. An analyser that looks ahead exceeds that
 * queue's limit of bytes anyway, so only its own @capacity counts. */
static guint
choose_lag (const GlfxAnalyserClass *klass, const GstVideoInfo *info, guint capacity)
{
  const guint in_time = MIN (MAX_LAG_SECONDS * get_rate (info), MAX_FRAMES);
  const guint in_bytes = klass->look_ahead > 0 ? capacity / 3 : QUEUE_BYTES / info->size;

  return MIN (MIN (in_time, in_bytes), g_get_num_processors () + 1);
}

static gboolean
set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GlfxAnalyserPrivate *priv = get_private (transform);
  GlfxStream *stream = &priv->stream;
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, in))
    return FALSE;
  if (gst_pad_peer_query (transform->sinkpad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);

  /* Interleaved fields can be analysed as one picture, but fields in separate buffers cannot. */
  if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    GST_ELEMENT_ERROR (transform, STREAM, FORMAT,
        ("%s needs whole frames, not fields: put deinterlace first",
            GST_OBJECT_NAME (gst_element_get_factory (GST_ELEMENT (transform)))),
        (NULL));
    return FALSE;
  }
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  if (gst_video_info_is_equal (&info, &priv->info) && is_live == stream->is_live)
    return TRUE;

  const guint capacity =
      CLAMP (((gsize) MAX_MIB << 20) / glfx_pixels_count_bytes (&info), 2, MAX_FRAMES);
  drain (GLFX_ANALYSER (transform));
  discard (GLFX_ANALYSER (transform));
  g_clear_pointer (&priv->converter, gst_video_converter_free);
  priv->info = info;
  priv->lag = is_live ? 0 : choose_lag (GLFX_ANALYSER_GET_CLASS (transform), &info, capacity);
  stream->aspect = glfx_pixels_get_aspect (&info);
  stream->size = (GlfxPoint){ info.width * stream->aspect, info.height };
  stream->is_live = is_live;
  stream->room = is_live ? 1 : capacity - priv->lag;
  return TRUE;
}

static GstFlowReturn
generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GlfxAnalyser *self = GLFX_ANALYSER (transform);
  GlfxAnalyserPrivate *priv = get_private (self);

  *output = NULL;
  glfx_watchdog_feed (priv->watchdog);
  if (transform->queued_buf &&
      !(start_frame (self, g_steal_pointer (&transform->queued_buf)) &&
          finish_frames (self, priv->lag))) {
    discard (self);
    return GST_FLOW_ERROR;
  }

  const GlfxFrame *oldest = g_queue_peek_head (&priv->frames);
  if (priv->n_finished > 0 &&
      (priv->n_finished >= priv->stream.room ||
          priv->finished_time - oldest->time >= GLFX_ANALYSER_GET_CLASS (self)->look_ahead))
    *output = release (self);
  return *output && priv->stream.is_live ? glfx_pusher_push (priv->pusher, g_steal_pointer (output))
                                         : GST_FLOW_OK;
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GlfxAnalyser *self = GLFX_ANALYSER (transform);
  GlfxAnalyserPrivate *priv = get_private (self);
  const GstEventType type = GST_EVENT_TYPE (event);
  gdouble up = priv->stream.up;

  if (!GST_EVENT_IS_SERIALIZED (event))
    return GST_BASE_TRANSFORM_CLASS (glfx_analyser_parent_class)->sink_event (transform, event);

  glfx_orientation_follow (transform->sinkpad, event, &up);

  const gboolean is_turned = up != priv->stream.up;
  const gboolean drains = is_turned || type == GST_EVENT_EOS || type == GST_EVENT_CAPS ||
      type == GST_EVENT_SEGMENT || type == GST_EVENT_SEGMENT_DONE ||
      type == GST_EVENT_STREAM_START || type == GST_EVENT_GAP;
  if (drains || type == GST_EVENT_FLUSH_STOP)
    glfx_pusher_reset (priv->pusher);
  else
    glfx_pusher_wait (priv->pusher);
  if (drains)
    drain (self);
  if (type == GST_EVENT_EOS && GLFX_ANALYSER_GET_CLASS (self)->conclude)
    GLFX_ANALYSER_GET_CLASS (self)->conclude (self);
  if (is_turned || type == GST_EVENT_FLUSH_STOP)
    discard (self);
  priv->stream.up = up;
  return GST_BASE_TRANSFORM_CLASS (glfx_analyser_parent_class)->sink_event (transform, event);
}

static gboolean
handle_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED (query))
    glfx_pusher_wait (get_private (transform)->pusher);
  /* A pad takes queries even while its element stops. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN && !GST_PAD_IS_FLUSHING (transform->sinkpad))
    drain (GLFX_ANALYSER (transform));
  return GST_BASE_TRANSFORM_CLASS (glfx_analyser_parent_class)->query (transform, direction, query);
}

/* A decoder with a pool of fixed size must leave room for the frames that wait here. */
static gboolean
propose_allocation (GstBaseTransform *transform, GstQuery *decided, GstQuery *query)
{
  const GlfxAnalyserPrivate *priv = get_private (transform);
  const GstVideoInfo *info = &priv->info;
  const guint ahead = MIN (
      GLFX_ANALYSER_GET_CLASS (transform)->look_ahead * get_rate (info) + 1, priv->stream.room);

  gst_pad_peer_query (transform->srcpad, query);
  if (priv->stream.is_live)
    return TRUE;
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  gst_query_add_allocation_pool (query, NULL, info->size, ahead + priv->lag + 2, 0);
  return TRUE;
}

/* GstBaseTransform works in place only if it has this. */
static GstFlowReturn
transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  return GST_FLOW_OK;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GValue *stored = &get_private (object)->properties[id];

  GST_OBJECT_LOCK (object);
  g_value_unset (stored);
  g_value_copy (value, g_value_init (stored, spec->value_type));
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  g_value_copy (&get_private (object)->properties[id], value);
  GST_OBJECT_UNLOCK (object);
}

void
glfx_analyser_install_property (GlfxAnalyserClass *klass, GParamSpec *spec)
{
  g_assert (klass->n_properties < MAX_PROPERTIES && spec->flags & G_PARAM_CONSTRUCT);
  /* GObject asks the class that installed a property, and classes do not inherit these two. */
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  g_object_class_install_property (G_OBJECT_CLASS (klass), ++klass->n_properties, spec);
}

void
glfx_analyser_install_text (
    GlfxAnalyserClass *klass, const gchar *name, const gchar *blurb, const gchar *initial)
{
  glfx_analyser_install_property (klass,
      g_param_spec_string (
          name, name, blurb, initial, GLFX_ANALYSER_PARAM | GST_PARAM_MUTABLE_READY));
}

static void
finalize (GObject *object)
{
  for (guint id = 1; id <= MAX_PROPERTIES; id++)
    g_value_unset (&get_private (object)->properties[id]);
  g_clear_pointer (&get_private (object)->converter, gst_video_converter_free);
  glfx_pusher_free (get_private (object)->pusher);
  G_OBJECT_CLASS (glfx_analyser_parent_class)->finalize (object);
}

static void
glfx_analyser_class_init (GlfxAnalyserClass *klass)
{
  static GstStaticPadTemplate templates[] = {
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (ANY_VIDEO)),
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (ANY_VIDEO)),
  };
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->set_caps = set_caps;
  transform_class->sink_event = sink_event;
  transform_class->query = handle_query;
  transform_class->propose_allocation = propose_allocation;
  transform_class->generate_output = generate_output;
  transform_class->transform_ip = transform_ip;
  for (gsize i = 0; i < G_N_ELEMENTS (templates); i++)
    gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &templates[i]);
}

static void
glfx_analyser_init (GlfxAnalyser *self)
{
  gst_video_info_init (&get_private (self)->info);
  get_private (self)->pusher = glfx_pusher_new (GST_BASE_TRANSFORM_SRC_PAD (self));
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
  glfx_pacer_attach (GST_BASE_TRANSFORM (self));
}
