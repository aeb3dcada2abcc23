/* System memory for a frame that a GPU may still be drawing. The GPU copies the frame into a pixel
 * buffer by itself, and whoever maps the memory first waits for that. So with a queue downstream,
 * the next frame starts before this one has arrived. */
#pragma once

#include <gst/video/video.h>

#include "render/bitmap.h"

/* An active pool of frames in such memory, or NULL. */
GstBufferPool *glfx_download_pool_new (GstGLContext *context, GstCaps *caps);
/* A frame from that pool. A download that nobody waited for is forgotten. */
GstFlowReturn glfx_download_pool_acquire (GstBufferPool *pool, GstBuffer **frame);

gboolean glfx_download_can_fill (GstBuffer *frame);
/* Starts to copy @cells of the bound framebuffer to @plane, which lies in @frame. */
void glfx_download_start (GstBuffer *frame, const GlfxBitmap *plane, GlfxWindow cells);
