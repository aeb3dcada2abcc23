/* Lets another GL context wait until a frame is complete. */

#pragma once

#include <gst/gst.h>

/* Gives a writable frame in GL memory a GstGLSyncMeta whose sync point is set. Does nothing to one
 * in system memory. */
void glfx_fence_frame (GstBuffer *frame);
/* The same for a frame that passes through. Returns @frame, or a new copy if it needs a meta and is
 * not writable. */
GstBuffer *glfx_fence_passing_frame (GstBuffer *frame);
