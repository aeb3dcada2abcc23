/* Which formats a frame takes on its way through glfxbin. The effects read and write a few, the
 * `supported` ones. Any other travels in a working format: the one of those that loses least. */
#pragma once

#include <gst/gl/gl.h>

#define GLFX_ANY_VIDEO_CAPS                   \
  GST_VIDEO_CAPS_MAKE (GST_VIDEO_FORMATS_ALL) \
  "; " GST_VIDEO_CAPS_MAKE_WITH_FEATURES (    \
      GST_CAPS_FEATURE_MEMORY_GL_MEMORY, GST_GL_MEMORY_VIDEO_FORMATS_STR)

/* The same, and whatever else the bin may find a way for. */
#define GLFX_TEMPLATE_CAPS GLFX_ANY_VIDEO_CAPS "; video/x-raw(ANY)"

gboolean glfx_caps_are_gl (const GstCaps *caps);

/* The caps in which the effects read or write the fixed caps `video`. NULL if there are none. */
GstCaps *glfx_caps_working (const GstCaps *video, const GstCaps *supported);

/* The fixed caps among `allowed` that are most like `input`: in its kind of memory if possible,
 * then in its format. NULL if none has its size and rate. */
GstCaps *glfx_caps_nearest (const GstCaps *input, const GstCaps *allowed);

/* The caps that one end of the bin can have when the other end's peer has @peer: any format and
 * memory, at the peer's sizes and rates. Those that are cheapest to process come first. */
GstCaps *glfx_caps_widen (GstCaps *peer, const GstCaps *supported);

/* Those of @caps that are in GL memory. */
GstCaps *glfx_caps_only_gl (const GstCaps *caps);

/* What a layer pad takes. Formats without alpha come first, as they make unambiguous masks. */
GstCaps *glfx_caps_for_layer (const GstCaps *supported);
/* The same caps, with Y'CbCr before RGB. glupload would otherwise have the driver convert a DMABuf
 * to 8-bit RGBA with no colorimetry, which washes HDR out. */
GstCaps *glfx_caps_put_yuv_first (GstCaps *caps);
