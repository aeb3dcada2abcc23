/* The components of a mapped video frame, as rows of samples. */
#pragma once

#include <gst/video/video.h>

#include "render/cpu/kernels.h"

GlfxRows glfx_frame_get_rows (const GstVideoFrame *frame, guint component);

/* Converts between I420_10LE, which decoders of HDR give, and P010, which the effects read, several
 * times faster than GstVideoConverter. Returns FALSE, having done nothing, for any other
 * formats. */
gboolean glfx_frame_repack (const GstVideoFrame *to, const GstVideoFrame *from);
