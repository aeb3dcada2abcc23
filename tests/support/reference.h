/* What the effects should produce, worked out slowly and plainly on the CPU. */
#pragma once

#include "picture.h"

#include <gst/gst.h>

/* The result of a blur or pixelation element as it is set now, `tint` and `mix` included. Only its
 * properties are read. `aspect` is a pixel's width over its height; linear light assumes sRGB. */
Picture *reference_render (GstElement *effect, const Picture *input, gdouble aspect);

/* The same for an effect as written for gst-launch, such as "glfxblur radius=4", on square pixels.
 */
Picture *reference_of (const gchar *effect, const Picture *input);

/* The exact Gaussian, with mirrored edges. It does not weight by alpha. */
Picture *reference_gaussian (const Picture *input, gdouble sigma_x, gdouble sigma_y);
/* The same, fed only by covered pixels and shown only at them, and weighted by alpha. */
Picture *reference_covered_gaussian (const Picture *input, gdouble sigma, const Picture *coverage);

/* A Lanczos filter of three lobes, with the edges going on. It does not weight by alpha. */
Picture *reference_scale (const Picture *input, gint width, gint height);

/* By sRGB's curve. */
Pixel pixel_to_linear (Pixel pixel);
Pixel pixel_from_linear (Pixel pixel);

typedef enum {
  BLEND_OVER,
  BLEND_ADD,
  BLEND_MULTIPLY,
  BLEND_SCREEN,
  N_BLENDS
} Blend;

extern const gchar *const blend_names[N_BLENDS];

/* Lays one pixel on another, which must be opaque unless the blend is `over`. */
Pixel pixel_blend (Pixel below, Pixel above, Blend blend);
