#include "vision/watchdog.h"

#define PATIENCE_SECONDS 3

struct GlfxWatchdog {
  GstPad *pad;
  void (*starved) (GstElement *element);
  /* Pushing anything into this queue stops the thread. */
  GAsyncQueue *stop;
  GThread *thread;
  /* The idle seconds since glfx_watchdog_feed(). Atomic. */
  gint seconds;
};

/* A second does not count if the stream lock is held, because the element is then working or
 * waiting for downstream. */
static gpointer
watch (gpointer data)
{
  GlfxWatchdog *self = data;

  while (!g_async_queue_timeout_pop (self->stop, G_TIME_SPAN_SECOND)) {
    if (!GST_PAD_STREAM_TRYLOCK (self->pad))
      continue;
    if (g_atomic_int_add (&self->seconds, 1) == PATIENCE_SECONDS - 1 &&
        !GST_PAD_IS_FLUSHING (self->pad))
      self->starved (GST_PAD_PARENT (self->pad));
    GST_PAD_STREAM_UNLOCK (self->pad);
  }
  return NULL;
}

GlfxWatchdog *
glfx_watchdog_new (GstPad *sink_pad, void (*starved) (GstElement *element))
{
  GlfxWatchdog *self = g_new (GlfxWatchdog, 1);

  *self = (GlfxWatchdog){ sink_pad, starved, g_async_queue_new () };
  self->thread = g_thread_new ("glfx-watchdog", watch, self);
  return self;
}

void
glfx_watchdog_free (GlfxWatchdog *self)
{
  g_async_queue_push (self->stop, self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->stop);
  g_free (self);
}

void
glfx_watchdog_feed (GlfxWatchdog *self)
{
  g_atomic_int_set (&self->seconds, 0);
}
