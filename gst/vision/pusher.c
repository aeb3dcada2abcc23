#include "vision/pusher.h"

struct GlfxPusher {
  GstPad *pad;
  /* NULL until the first push. */
  GThreadPool *thread;
  /* Gets an item when a push has ended. Until that is popped, `flow` belongs to the thread. */
  GAsyncQueue *ended;
  gboolean is_pushing;
  GstFlowReturn flow;
};

GlfxPusher *
glfx_pusher_new (GstPad *pad)
{
  const GlfxPusher pusher = { pad, .ended = g_async_queue_new (), .flow = GST_FLOW_OK };

  return g_memdup2 (&pusher, sizeof pusher);
}

void
glfx_pusher_free (GlfxPusher *pusher)
{
  if (pusher->thread)
    g_thread_pool_free (pusher->thread, FALSE, TRUE);
  g_async_queue_unref (pusher->ended);
  g_free (pusher);
}

static void
push (gpointer buffer, gpointer data)
{
  GlfxPusher *pusher = data;

  pusher->flow = gst_pad_push (pusher->pad, buffer);
  g_async_queue_push (pusher->ended, pusher);
}

GstFlowReturn
glfx_pusher_push (GlfxPusher *pusher, GstBuffer *buffer)
{
  glfx_pusher_wait (pusher);
  /* The thread may run the next analyser's network, so it is kept for the same reason as those in
   * jobs.c. A GstTaskPool would replace it after each pause. */
  if (!pusher->thread)
    pusher->thread = g_thread_pool_new (push, pusher, 1, TRUE, NULL);

  const GstFlowReturn flow = pusher->flow;
  pusher->is_pushing = TRUE;
  g_thread_pool_push (pusher->thread, buffer, NULL);
  return flow;
}

void
glfx_pusher_wait (GlfxPusher *pusher)
{
  if (pusher->is_pushing)
    g_async_queue_pop (pusher->ended);
  pusher->is_pushing = FALSE;
}

void
glfx_pusher_reset (GlfxPusher *pusher)
{
  glfx_pusher_wait (pusher);
  pusher->flow = GST_FLOW_OK;
}
