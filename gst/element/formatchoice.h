/* Picks the pixel format and colorimetry that lose least of a video. */
#pragma once

#include <gst/video/video.h>

/* The formats that @caps allow, as GstVideoFormatInfo. */
GPtrArray *glfx_caps_list_formats (const GstCaps *caps);

/* The fixed caps among @candidates that are most like @input, or NULL if there are none. */
GstCaps *glfx_caps_choose (const GstCaps *input, GstCaps *candidates);

/* The caps of @input in 2D textures of the nearest format among @candidates, or NULL. Their
 * colorimetry keeps the sample values unchanged wherever it can. */
GstCaps *glfx_caps_choose_lossless (const GstCaps *input, const GstCaps *candidates);
