#include "vision/pusher.h"

struct GlfxPusher {
  GstPad *pad;
  /* NULL until the first push. */
  GThreadPool *thread;
  /* Guards the fields below. A query and a state change may both be waiting for one push. */
  GMutex lock;
  GCond ended;
  gboolean is_pushing;
  GstFlowReturn flow;
};

GlfxPusher *
glfx_pusher_new (GstPad *pad)
{
  GlfxPusher *pusher = g_memdup2 (&(GlfxPusher){ pad, .flow = GST_FLOW_OK }, sizeof *pusher);

  g_mutex_init (&pusher->lock);
  g_cond_init (&pusher->ended);
  return pusher;
}

void
glfx_pusher_free (GlfxPusher *pusher)
{
  if (pusher->thread)
    g_thread_pool_free (pusher->thread, FALSE, TRUE);
  g_cond_clear (&pusher->ended);
  g_mutex_clear (&pusher->lock);
  g_free (pusher);
}

static void
push (gpointer buffer, gpointer data)
{
  GlfxPusher *pusher = data;
  const GstFlowReturn flow = gst_pad_push (pusher->pad, buffer);

  g_mutex_lock (&pusher->lock);
  pusher->flow = flow;
  pusher->is_pushing = FALSE;
  g_cond_broadcast (&pusher->ended);
  g_mutex_unlock (&pusher->lock);
}

static GMutexLocker *
lock_when_idle (GlfxPusher *pusher)
{
  GMutexLocker *locker = g_mutex_locker_new (&pusher->lock);

  while (pusher->is_pushing)
    g_cond_wait (&pusher->ended, &pusher->lock);
  return locker;
}

GstFlowReturn
glfx_pusher_push (GlfxPusher *pusher, GstBuffer *buffer)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_when_idle (pusher);

  /* The thread may run the next analyser's network, so it is kept for the same reason as those in
   * jobs.c. A GstTaskPool would replace it after each pause. */
  if (!pusher->thread)
    pusher->thread = g_thread_pool_new (push, pusher, 1, TRUE, NULL);
  pusher->is_pushing = TRUE;
  g_thread_pool_push (pusher->thread, buffer, NULL);
  return pusher->flow;
}

void
glfx_pusher_wait (GlfxPusher *pusher)
{
  g_mutex_locker_free (lock_when_idle (pusher));
}

void
glfx_pusher_reset (GlfxPusher *pusher)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_when_idle (pusher);

  pusher->flow = GST_FLOW_OK;
}
