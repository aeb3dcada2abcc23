/* Pushes one buffer at a time from another thread, so that downstream works on a frame while the
 * next is analysed. Unlike in a queue, no frame waits in it. */
#pragma once

#include <gst/gst.h>

typedef struct GlfxPusher GlfxPusher;

/* @pad must outlive the last push. */
GlfxPusher *glfx_pusher_new (GstPad *pad);
void glfx_pusher_free (GlfxPusher *pusher);

/* Takes @buffer, and returns the result of pushing the one before. */
GstFlowReturn glfx_pusher_push (GlfxPusher *pusher, GstBuffer *buffer);
/* Returns once downstream is done with the last buffer. */
void glfx_pusher_wait (GlfxPusher *pusher);
/* Waits likewise, and then forgets the result of that push, which does not apply after a flush or
 * to a new stream. */
void glfx_pusher_reset (GlfxPusher *pusher);
