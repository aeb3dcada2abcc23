/* Lets another GL context wait until a frame is complete. */

#pragma once

#include <gst/gst.h>

/* From now on, every buffer in GL memory leaves @pad with a GstGLSyncMeta whose sync point is set.
 * Returns the id of the probe that does it. */
gulong glfx_fence_output (GstPad *pad);
