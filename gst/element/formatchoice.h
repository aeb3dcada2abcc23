/* Picks the pixel format and colorimetry that lose least of a video. */
#pragma once

#include <gst/video/video.h>

/* The formats that @caps allow, as GstVideoFormatInfo. */
GPtrArray *glfx_caps_list_formats (const GstCaps *caps);

/* The fixed caps among @candidates that are most like @input, or NULL if there are none. */
GstCaps *glfx_caps_choose (const GstCaps *input, GstCaps *candidates);

/* @input in 2D textures of the nearest format of @candidates, with its codes kept wherever they can
 * be, or NULL. */
GstCaps *glfx_caps_choose_lossless (const GstCaps *input, const GstCaps *candidates);
