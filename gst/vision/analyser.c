#include "vision/analyser.h"

#include <glib/gstdio.h>

#include "element/pacer.h"
#include "vision/pusher.h"

#define USUAL_FRAME_SECONDS (1. / 30)

enum {
  MAX_MODEL_MIB = 256,
  MAX_WAITING = 128,
  PROP_MODEL = 1,
};

typedef struct {
  GstBuffer *buffer;
  gdouble time;
} Waiting;

typedef struct {
  /* Under the object lock. */
  gchar *path;

  /* It stays from one stream to the next, until the NULL state. */
  GBytes *model;
  gchar *model_path;
  /* Says which model it is, and what to do about a fault in it. */
  gchar *advice;
  GstVideoInfo info;
  gboolean is_live;
  /* Of the latest frame. */
  gdouble time;
  GQueue waiting;
  /* For live video, which must keep up. */
  GlfxPusher *pusher;
} GlfxAnalyserPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GlfxAnalyser, glfx_analyser, GST_TYPE_BASE_TRANSFORM)

static GlfxAnalyserPrivate *
get_private (gpointer self)
{
  return glfx_analyser_get_instance_private (self);
}

gboolean
glfx_analyser_is_live (GlfxAnalyser *self)
{
  return get_private (self)->is_live;
}

static gchar *
find_usual_model (const gchar *name)
{
  const gchar *chosen = g_getenv ("GLFX_MODEL_PATH");
  g_autofree gchar *installed = g_build_filename (GLFX_MODEL_DIR, name, NULL);

  if (chosen && *chosen)
    return g_build_filename (chosen, name, NULL);
  if (g_file_test (installed, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&installed);
  return g_build_filename (g_get_user_data_dir (), "glfx", "models", name, NULL);
}

static void
post_fault (GlfxAnalyser *self, const gchar *fault)
{
  GST_ELEMENT_ERROR (self, RESOURCE, READ,
      ("Cannot use the model %s (%s)", get_private (self)->advice, fault), (NULL));
}

/* Returns the oldest frame that waits, with its findings. */
static GstBuffer *
release (GlfxAnalyser *self)
{
  GlfxAnalyserPrivate *priv = get_private (self);
  g_autofree Waiting *oldest = g_queue_pop_head (&priv->waiting);
  GstBuffer *buffer = gst_buffer_make_writable (oldest->buffer);

  GLFX_ANALYSER_GET_CLASS (self)->annotate (self, buffer, &priv->info, oldest->time);
  return buffer;
}

static void
discard (GlfxAnalyser *self, gboolean resized)
{
  while (get_private (self)->waiting.length > 0)
    gst_buffer_unref (release (self));
  GLFX_ANALYSER_GET_CLASS (self)->reset (self, resized);
  get_private (self)->time = -USUAL_FRAME_SECONDS;
}

static void
unload (GlfxAnalyser *self)
{
  discard (self, TRUE);
  g_clear_pointer (&get_private (self)->model, g_bytes_unref);
  g_clear_pointer (&get_private (self)->model_path, g_free);
}

static gboolean
start (GstBaseTransform *transform)
{
  GlfxAnalyser *self = GLFX_ANALYSER (transform);
  const GlfxAnalyserClass *klass = GLFX_ANALYSER_GET_CLASS (self);
  GlfxAnalyserPrivate *priv = get_private (self);
  g_autofree gchar *own = NULL;
  g_autoptr (GError) error = NULL;
  GStatBuf status;
  gchar *bytes;
  gsize size;

  g_object_get (self, "model", &own, NULL);

  g_autofree gchar *path = own ? g_strdup (own) : find_usual_model (klass->file_name);
  if (g_strcmp0 (path, priv->model_path) == 0)
    return TRUE;
  unload (self);

  g_autofree gchar *folder = g_path_get_dirname (path), *quoted = g_shell_quote (folder);
  g_free (priv->advice);
  priv->advice = own
      ? g_strdup_printf (
            "\"%s\": it must be an ONNX file with the layout of %s", path, klass->file_name)
      : g_strdup_printf ("%s: get it with \"glfx-get-models %s\"", klass->file_name, quoted);
  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) ||
      status.st_size > MAX_MODEL_MIB << 20) {
    post_fault (self,
        g_file_test (path, G_FILE_TEST_IS_REGULAR) ? "it is over 256 MiB"
                                                   : "there is no such file");
    return FALSE;
  }
  if (!g_file_get_contents (path, &bytes, &size, &error)) {
    post_fault (self, error->message);
    return FALSE;
  }

  g_autoptr (GBytes) model = g_bytes_new_take (bytes, size);
  g_autofree gchar *sum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, model);
  if (!own && !g_str_equal (sum, klass->sha256)) {
    post_fault (self, "the file is damaged");
    return FALSE;
  }
  priv->model = g_steal_pointer (&model);
  priv->model_path = g_steal_pointer (&path);
  return TRUE;
}

static gboolean
stop (GstBaseTransform *transform)
{
  glfx_pusher_reset (get_private (transform)->pusher);
  discard (GLFX_ANALYSER (transform), FALSE);
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_READY_TO_NULL)
    unload (GLFX_ANALYSER (element));
  return GST_ELEMENT_CLASS (glfx_analyser_parent_class)->change_state (element, transition);
}

static gboolean
set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GlfxAnalyserPrivate *priv = get_private (transform);
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, in))
    return FALSE;
  priv->is_live = FALSE;
  if (gst_pad_peer_query (transform->sinkpad, query))
    gst_query_parse_latency (query, &priv->is_live, NULL, NULL);

  /* A network sees both fields as one picture. */
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  if (!gst_video_info_is_equal (&info, &priv->info))
    discard (GLFX_ANALYSER (transform), TRUE);
  priv->info = info;
  return TRUE;
}

static gdouble
get_look_ahead (GlfxAnalyser *self)
{
  return get_private (self)->is_live ? 0 : GLFX_ANALYSER_GET_CLASS (self)->look_ahead;
}

static GstFlowReturn
analyse (GlfxAnalyser *self, GstBuffer *buffer)
{
  GlfxAnalyserPrivate *priv = get_private (self);
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;
  const GstClockTime now = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_running_time (segment, GST_FORMAT_TIME, buffer->pts)
      : GST_CLOCK_TIME_NONE;
  g_autoptr (GError) error = NULL;
  GstVideoFrame frame;

  priv->time = GST_CLOCK_TIME_IS_VALID (now) && (gdouble) now / GST_SECOND > priv->time
      ? (gdouble) now / GST_SECOND
      : priv->time + USUAL_FRAME_SECONDS;
  g_queue_push_tail (
      &priv->waiting, g_memdup2 (&(Waiting){ buffer, priv->time }, sizeof (Waiting)));
  if (!gst_video_frame_map (&frame, &priv->info, buffer, GST_MAP_READ)) {
    GST_ELEMENT_ERROR (
        self, STREAM, FORMAT, ("A buffer does not hold a frame of its caps."), (NULL));
    return GST_FLOW_ERROR;
  }

  const gboolean done =
      GLFX_ANALYSER_GET_CLASS (self)->analyse (self, priv->model, &frame, priv->time, &error);
  gst_video_frame_unmap (&frame);
  if (!done)
    post_fault (self, error->message);
  return done ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static GstFlowReturn
generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GlfxAnalyser *self = GLFX_ANALYSER (transform);
  GlfxAnalyserPrivate *priv = get_private (self);
  const GstFlowReturn flow = transform->queued_buf
      ? analyse (self, g_steal_pointer (&transform->queued_buf))
      : GST_FLOW_OK;
  const Waiting *oldest = g_queue_peek_head (&priv->waiting);

  *output = NULL;
  if (flow != GST_FLOW_OK)
    discard (self, TRUE);
  else if (oldest &&
      (priv->time - oldest->time >= get_look_ahead (self) || priv->waiting.length > MAX_WAITING))
    *output = release (self);
  return *output && priv->is_live ? glfx_pusher_push (priv->pusher, g_steal_pointer (output))
                                  : flow;
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GlfxAnalyser *self = GLFX_ANALYSER (transform);
  const GstEventType type = GST_EVENT_TYPE (event);
  const gboolean drains = type == GST_EVENT_EOS || type == GST_EVENT_CAPS ||
      type == GST_EVENT_SEGMENT || type == GST_EVENT_SEGMENT_DONE ||
      type == GST_EVENT_STREAM_START || type == GST_EVENT_GAP;

  if (drains || type == GST_EVENT_FLUSH_STOP)
    glfx_pusher_reset (get_private (self)->pusher);
  else if (GST_EVENT_IS_SERIALIZED (event))
    glfx_pusher_wait (get_private (self)->pusher);
  if (type == GST_EVENT_FLUSH_STOP)
    discard (self, FALSE);
  while (drains && get_private (self)->waiting.length > 0)
    gst_pad_push (transform->srcpad, release (self));
  return GST_BASE_TRANSFORM_CLASS (glfx_analyser_parent_class)->sink_event (transform, event);
}

static gboolean
handle_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED (query))
    glfx_pusher_wait (get_private (transform)->pusher);
  return GST_BASE_TRANSFORM_CLASS (glfx_analyser_parent_class)->query (transform, direction, query);
}

/* A decoder with a pool of fixed size must leave room for the frames that wait here. */
static gboolean
propose_allocation (GstBaseTransform *transform, GstQuery *decided, GstQuery *query)
{
  const GstVideoInfo *info = &get_private (transform)->info;
  const gdouble rate =
      info->fps_n > 0 ? (gdouble) info->fps_n / info->fps_d : 1 / USUAL_FRAME_SECONDS;
  const guint extra = MIN (get_look_ahead (GLFX_ANALYSER (transform)) * (rate + 2), MAX_WAITING);

  gst_pad_peer_query (transform->srcpad, query);
  while (extra > 0 && gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  if (extra > 0)
    gst_query_add_allocation_pool (query, NULL, info->size, extra + 2, 0);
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
  GST_OBJECT_LOCK (object);
  g_free (get_private (object)->path);
  get_private (object)->path = g_value_dup_string (value);
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  g_value_set_string (value, get_private (object)->path);
  GST_OBJECT_UNLOCK (object);
}

static void
finalize (GObject *object)
{
  g_free (get_private (object)->path);
  g_free (get_private (object)->advice);
  glfx_pusher_free (get_private (object)->pusher);
  G_OBJECT_CLASS (glfx_analyser_parent_class)->finalize (object);
}

static void
glfx_analyser_class_init (GlfxAnalyserClass *klass)
{
  static GstStaticPadTemplate templates[] = {
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (GST_VIDEO_CAPS_MAKE (GST_VIDEO_FORMATS_ALL))),
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (GST_VIDEO_CAPS_MAKE (GST_VIDEO_FORMATS_ALL))),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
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
  g_object_class_install_property (object_class, PROP_MODEL,
      g_param_spec_string ("model", "Model", "Another ONNX file of the usual model's layout", NULL,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY));
}

static void
glfx_analyser_init (GlfxAnalyser *self)
{
  gst_video_info_init (&get_private (self)->info);
  get_private (self)->pusher = glfx_pusher_new (GST_BASE_TRANSFORM_SRC_PAD (self));
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
  glfx_pacer_attach (GST_BASE_TRANSFORM (self));
}
