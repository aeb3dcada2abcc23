/* The inner loops of the CPU. They use the compiler's portable vector types, and no intrinsics.
 * On x86-64, kernels.c is also compiled for AVX2 and for AVX-512. */
#pragma once

#include "render/plan/weights.h"

enum {
  /* The rows that are worked on together: the widest vector holds one sample of each. */
  GLFX_BAND = 16
};

/* Rows of samples. If `size` is 0 they are floats. Otherwise a sample is the bits `max << shift` of
 * a little-endian word of `size` bytes, and has the value code * `unit`. */
typedef struct {
  guint8 *data;
  gssize stride;
  guint size, shift, max;
  gfloat unit;
} GlfxRows;

typedef enum {
  GLFX_OP_MIX,      /* a * (1 - c) + b * c */
  GLFX_OP_MULTIPLY, /* a * b */
  GLFX_OP_DIVIDE,   /* a / b */
  GLFX_OP_BLEND,    /* a + (b - a) * k[0] */
  GLFX_OP_OFFSET,   /* a + k[0] */
  GLFX_OP_RAMP,     /* smoothstep (0, 1, (a - k[0]) * k[1]) */
} GlfxOp;

typedef struct {
  /* Writes the sum of the first @n_taps rows, each times its weight. */
  void (*sum_rows) (
      gfloat *out, const GlfxRows *in, const gfloat *weights, gint n_taps, gint width);
  /* The same for floats, with tap k at @offsets[k] bytes from the start of @in. */
  void (*sum_taps) (gfloat *out, const GlfxRows *in, const gssize *offsets, const gfloat *weights,
      gint n_taps, gint width);
  /* Filters a band along its rows. @in holds the samples @sources, and @out gets the @targets. Both
   * have GLFX_BAND rows, with room for a multiple of that many samples. @in needs GLFX_BAND more
   * rows after those, as scratch space. */
  void (*filter_band) (gfloat *out, gsize out_stride, GlfxRange targets, gfloat *in,
      gsize in_stride, GlfxRange sources, const GlfxWeights *table);
  /* Adds to sample i of @out the floats @in at @start + i * @step, interpolated and times @gain.
   * Those must lie within @in, and @out has room for a multiple of GLFX_BAND. */
  void (*add_line) (gfloat *out, gint width, const GlfxRows *in, const gfloat start[2],
      const gfloat step[2], gfloat gain);
  /* The result replaces @a. */
  void (*combine) (
      GlfxOp op, gfloat *a, const gfloat *b, const gfloat *c, const gfloat k[2], gint width);
  /* Rounds to codes. The other bits of each word become (word & @kept) | @set. */
  void (*store_row) (const GlfxRows *out, const gfloat *in, gint width, guint32 kept, guint32 set);
  /* Whether every code in the first row is the highest. */
  gboolean (*is_full) (const GlfxRows *in, gint width);
} GlfxKernels;

extern const GlfxKernels glfx_kernels_baseline, glfx_kernels_avx2, glfx_kernels_avx512;

/* The version for this processor. Those with AVX-512 but no VBMI2 lower their clock when it is
 * used, which would slow down the codecs too. */
static inline const GlfxKernels *
glfx_kernels (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx512vbmi2"))
    return &glfx_kernels_avx512;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return &glfx_kernels_avx2;
#endif
  return &glfx_kernels_baseline;
}
