/* What the red, green and blue of a picture mean, and how they become those of another.
 *
 * Between SDR and HDR, light is kept as a display shows it, and SDR's white is HDR's reference
 * white of 203 nits, as ITU-R BT.2408 has it. The kinds of ordinary SDR, such as sRGB, BT.601 and
 * BT.709, count as one: players show their codes alike, and people expect 0x808080 to stay so. */
#pragma once

#include <gst/video/video.h>

/* All zero is ordinary SDR, which is what colour properties and image files are in. */
typedef struct {
  GstVideoTransferFunction transfer;
  GstVideoColorPrimaries primaries;
} GlfxColourSpace;

#define GLFX_BT709 ((GlfxColourSpace){ GST_VIDEO_TRANSFER_BT709, GST_VIDEO_COLOR_PRIMARIES_BT709 })

GlfxColourSpace glfx_colour_space_of (const GstVideoInfo *info);
gboolean glfx_colour_space_is_hdr (GlfxColourSpace space);
/* Whether a picture needs no conversion from one to the other. */
gboolean glfx_colour_space_is_alike (GlfxColourSpace a, GlfxColourSpace b);

/* The matrix from linear light in the primaries of @from to that in @to's, in column-major
 * order. */
void glfx_colour_space_get_matrix (GlfxColourSpace from, GlfxColourSpace to, gfloat matrix[3 * 3]);

/* Turns a straight colour of ordinary SDR into @space. convert.glsl does the same to pictures. */
void glfx_colour_space_adopt (GlfxColourSpace space, gfloat rgb[3]);
