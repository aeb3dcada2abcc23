/* A linear filter along one axis, as a table of weights. The Gaussian, Lanczos, the mosaic and the
 * zoom are all made of these. */
#pragma once

#include "render/geometry.h"

/* The radius of the Lanczos filter, in source or target pixels, whichever are larger. */
#define GLFX_LANCZOS_LOBES 3

typedef enum {
  /* The axis is left as it is. */
  GLFX_CURVE_NONE,
  /* `width` is its whole length. */
  GLFX_CURVE_BOX,
  /* `width` is half its base. At 1 it interpolates linearly. Its variance is width ^ 2 / 6. */
  GLFX_CURVE_TENT,
  /* The quadratic B-spline, whose variance is 1 / 4. */
  GLFX_CURVE_SPLINE,
  /* `width` is its sigma. */
  GLFX_CURVE_GAUSSIAN,
  /* `width` is that of one of its three lobes. */
  GLFX_CURVE_LANCZOS,
} GlfxCurve;

/* What a filter reads beyond the source's ends. */
typedef enum {
  GLFX_BORDER_CLAMP,
  GLFX_BORDER_MIRROR,
  GLFX_BORDER_NOTHING,
} GlfxBorder;

/* Target pixel t is the curve's mean of the source pixels around (t + 1/2) * scale + offset.
 * Subsampled chroma has one sample for a block of pixels: each of them reads as the sample, and the
 * sample that is written is their mean. The struct has no padding, so its bytes can be a key. */
typedef struct {
  GlfxCurve curve;
  GlfxBorder border;
  gdouble width, scale, offset;
  /* The pixels that exist. A target pixel outside its range repeats the nearest one inside. */
  GlfxRange source, target;
  /* The pixels to a sample. */
  gint source_block, target_block;
  /* The target samples to make weights for. */
  GlfxRange wanted;
} GlfxResampling;

enum {
  /* A table goes on for this many samples after the last one, so that vectors may overrun it. */
  GLFX_WEIGHTS_PADDING = 16
};

/* Wanted sample i is the sum over k of weights[i * n_taps + k] * source[starts[i] + k]. */
typedef struct {
  GlfxRange wanted, read;
  gint n_taps;
  gint *starts;
  gfloat *weights;
  /* The wanted samples around the middle whose weights are all the same. */
  GlfxRange even;
} GlfxWeights;

GlfxWeights *glfx_weights_new (const GlfxResampling *resampling);
void glfx_weights_free (GlfxWeights *self);
/* The source samples that these wanted ones read. */
GlfxRange glfx_weights_find_sources (const GlfxWeights *self, GlfxRange targets);
