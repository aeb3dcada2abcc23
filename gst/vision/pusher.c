#include "vision/pusher.h"

struct GlfxPusher {
  GstPad *pad;
  GstTaskPool *pool;
  gpointer task;
  /* These two belong to the task until it is joined. */
  GstBuffer *buffer;
  GstFlowReturn flow;
};

GlfxPusher *
glfx_pusher_new (GstPad *pad)
{
  const GlfxPusher pusher = { pad, gst_shared_task_pool_new (), .flow = GST_FLOW_OK };

  gst_task_pool_prepare (pusher.pool, NULL);
  return g_memdup2 (&pusher, sizeof pusher);
}

void
glfx_pusher_free (GlfxPusher *pusher)
{
  glfx_pusher_wait (pusher);
  gst_task_pool_cleanup (pusher->pool);
  gst_object_unref (pusher->pool);
  g_free (pusher);
}

static void
push (gpointer data)
{
  GlfxPusher *pusher = data;

  pusher->flow = gst_pad_push (pusher->pad, g_steal_pointer (&pusher->buffer));
}

GstFlowReturn
glfx_pusher_push (GlfxPusher *pusher, GstBuffer *buffer)
{
  glfx_pusher_wait (pusher);

  const GstFlowReturn flow = pusher->flow;
  pusher->buffer = buffer;
  pusher->task = gst_task_pool_push (pusher->pool, push, pusher, NULL);
  return flow;
}

void
glfx_pusher_wait (GlfxPusher *pusher)
{
  gst_task_pool_join (pusher->pool, g_steal_pointer (&pusher->task));
}

void
glfx_pusher_reset (GlfxPusher *pusher)
{
  glfx_pusher_wait (pusher);
  pusher->flow = GST_FLOW_OK;
}
