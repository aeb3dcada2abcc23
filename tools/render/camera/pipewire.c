/* A camera in PipeWire. GStreamer's pipewiresink would not tell whether anyone reads it. */

#define _GNU_SOURCE
#include <errno.h>
#include <pipewire/pipewire.h>
#include <spa/param/video/format-utils.h>

#include "camera/outlet.h"
#include "report.h"

#define USUAL_RATE 30

/* The loop's lock guards all of it. */
typedef struct {
  Outlet parent;
  const gchar *name;
  struct pw_thread_loop *loop;
  struct pw_context *context;
  struct pw_core *core;
  struct pw_stream *stream;
  struct spa_hook listener;
  GstVideoInfo info;
  /* The frame that is to go out next, or NULL. */
  GstBuffer *frame;
  guint64 n_frames;
} Camera;

static void
on_process (void *data)
{
  Camera *self = data;
  struct pw_buffer *taken = self->frame ? pw_stream_dequeue_buffer (self->stream) : NULL;

  if (!taken)
    return;

  g_autoptr (GstBuffer) frame = g_steal_pointer (&self->frame);
  const struct spa_data *plane = taken->buffer->datas;
  struct spa_meta_header *header =
      spa_buffer_find_meta_data (taken->buffer, SPA_META_Header, sizeof *header);

  *plane->chunk = (struct spa_chunk){
    .size = plane->data ? gst_buffer_extract (frame, 0, plane->data, plane->maxsize) : 0,
    .stride = self->info.stride[0]
  };
  if (header)
    *header = (struct spa_meta_header){ .pts = g_get_monotonic_time () * GST_USECOND,
      .seq = self->n_frames++ };
  pw_stream_queue_buffer (self->stream, taken);
}

/* Once a reader has agreed to the format, this asks for buffers that hold it. */
static void
on_param_changed (void *data, uint32_t id, const struct spa_pod *param)
{
  const Camera *self = data;
  guint8 space[512];
  struct spa_pod_builder builder = SPA_POD_BUILDER_INIT (space, sizeof space);
  const struct spa_pod *params[2];

  if (id != SPA_PARAM_Format || !param)
    return;
  params[0] = spa_pod_builder_add_object (&builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
      SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int (8, 2, 32), SPA_PARAM_BUFFERS_blocks,
      SPA_POD_Int (1), SPA_PARAM_BUFFERS_size, SPA_POD_Int ((gint) self->info.size),
      SPA_PARAM_BUFFERS_stride, SPA_POD_Int (self->info.stride[0]));
  params[1] = spa_pod_builder_add_object (&builder, SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,
      SPA_PARAM_META_type, SPA_POD_Id (SPA_META_Header), SPA_PARAM_META_size,
      SPA_POD_Int ((gint) sizeof (struct spa_meta_header)));
  pw_stream_update_params (self->stream, params, G_N_ELEMENTS (params));
}

static gboolean
start (Outlet *outlet, const GstVideoInfo *info, GError **error)
{
  static const struct pw_stream_events events = { PW_VERSION_STREAM_EVENTS,
    .param_changed = on_param_changed, .process = on_process };
  Camera *self = (Camera *) outlet;
  guint8 space[512];
  struct spa_pod_builder builder = SPA_POD_BUILDER_INIT (space, sizeof space);
  /* Browsers take only the numerator for the rate. */
  const guint rate =
      info->fps_n >= info->fps_d ? (info->fps_n + info->fps_d / 2) / info->fps_d : USUAL_RATE;
  const struct spa_pod *format = spa_format_video_raw_build (&builder, SPA_PARAM_EnumFormat,
      &(struct spa_video_info_raw){ .format = SPA_VIDEO_FORMAT_YUY2,
          .size = { info->width, info->height },
          .framerate = { rate, 1 } });

  pw_thread_loop_lock (self->loop);
  self->info = *info;
  self->stream = pw_stream_new (self->core, self->name,
      pw_properties_new (PW_KEY_MEDIA_CLASS, "Video/Source", PW_KEY_MEDIA_ROLE, "Camera",
          PW_KEY_NODE_NAME, self->name, PW_KEY_NODE_DESCRIPTION, self->name, NULL));
  pw_stream_add_listener (self->stream, &self->listener, &events, self);

  const int code = pw_stream_connect (self->stream, PW_DIRECTION_OUTPUT, PW_ID_ANY,
      PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS, &format, 1);
  pw_thread_loop_unlock (self->loop);
  return code >= 0 || fail (error, "PipeWire refuses the camera: %s", g_strerror (-code));
}

static gboolean
poll_readers (Outlet *outlet, gboolean *is_read, GError **error)
{
  const Camera *self = (Camera *) outlet;
  const gchar *cause = NULL;

  pw_thread_loop_lock (self->loop);

  const enum pw_stream_state state = pw_stream_get_state (self->stream, &cause);
  const gboolean good = state > PW_STREAM_STATE_UNCONNECTED ||
      fail (error, "PipeWire has dropped the camera: %s", cause ? cause : "it has stopped");
  pw_thread_loop_unlock (self->loop);
  *is_read = state == PW_STREAM_STATE_STREAMING;
  return good;
}

/* A frame is not kept for a reader who comes later. */
static gboolean
write_frame (Outlet *outlet, GstBuffer *frame, GError **error)
{
  Camera *self = (Camera *) outlet;

  pw_thread_loop_lock (self->loop);
  gst_clear_buffer (&self->frame);
  if (pw_stream_get_state (self->stream, NULL) == PW_STREAM_STATE_STREAMING) {
    self->frame = gst_buffer_ref (frame);
    pw_stream_trigger_process (self->stream);
  }
  pw_thread_loop_unlock (self->loop);
  return TRUE;
}

static void
free_camera (Outlet *outlet)
{
  Camera *self = (Camera *) outlet;

  pw_thread_loop_stop (self->loop);
  g_clear_pointer (&self->stream, pw_stream_destroy);
  g_clear_pointer (&self->context, pw_context_destroy);
  pw_thread_loop_destroy (self->loop);
  gst_clear_buffer (&self->frame);
  g_free (self);
}

Outlet *
outlet_new_pipewire (const gchar *name, GError **error)
{
  Camera *self = g_new (Camera, 1);

  pw_init (NULL, NULL);
  /* Its log would repeat the errors below. */
  if (!g_getenv ("PIPEWIRE_DEBUG"))
    pw_log_set_level (SPA_LOG_LEVEL_NONE);
  *self = (Camera){ { start, poll_readers, write_frame, free_camera }, name,
    pw_thread_loop_new ("camera", NULL) };
  if (!self->loop) {
    fail (error, "PipeWire's plugins are not installed");
    g_free (self);
    return NULL;
  }
  self->context = pw_context_new (pw_thread_loop_get_loop (self->loop), NULL, 0);
  self->core = self->context ? pw_context_connect (self->context, NULL, 0) : NULL;
  if (self->core && pw_thread_loop_start (self->loop) == 0)
    return &self->parent;
  fail (error,
      "PipeWire is not running: start it, or write to a v4l2loopback device such as /dev/video10");
  free_camera (&self->parent);
  return NULL;
}
