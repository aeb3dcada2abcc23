/* Where the samples of a format lie, and what they mean. */
#pragma once

#include "render/samples.h"

/* As gst_video_info_from_caps(). The field opaque=true says that the format's alpha is only
 * padding. */
gboolean glfx_format_read_caps (GstVideoInfo *info, const GstCaps *caps);
gboolean glfx_format_has_alpha (const GstVideoInfo *info);
guint glfx_format_count_components (const GstVideoInfo *info);

GlfxComponent glfx_format_get_component (const GstVideoInfo *info, guint component);
guint glfx_format_get_first_component (const GstVideoInfo *info, guint plane);

/* Whether the same bytes mean the same in both. */
gboolean glfx_format_is_same (const GstVideoInfo *a, const GstVideoInfo *b);

GlfxColourMap glfx_format_get_decoding (const GstVideoInfo *info);
/* Decodes Y'CbCr to grey, ignoring its chroma. */
GlfxColourMap glfx_format_get_luma_decoding (const GstVideoInfo *info);
GlfxColourMap glfx_format_get_encoding (const GstVideoInfo *info);

/* The step from one code to the next, on a texture's scale of 0 to 1. */
gdouble glfx_format_get_code_size (const GstVideoInfo *info, guint component);

/* Whether its planes may be held with several samples in a texel, as 8-bit Y'CbCr may. */
gboolean glfx_format_can_pack (const GstVideoInfo *info);
