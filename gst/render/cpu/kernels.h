/* The inner loops of the CPU. They use the compiler's portable vector types, and no intrinsics.
 * With GCC and glibc on x86-64, each has a second version for AVX2, picked when the library loads.
 */
#pragma once

#include "render/plan/weights.h"

enum {
  /* The rows that are worked on together: a vector holds one sample of each. */
  GLFX_BAND = 8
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

/* Writes the sum of the first @n_taps rows, each times its weight. */
void glfx_kernel_sum_rows (
    gfloat *out, const GlfxRows *in, const gfloat *weights, gint n_taps, gint width);
/* The same for floats, with tap k at @offsets[k] bytes from the start of @in. */
void glfx_kernel_sum_taps (gfloat *out, const GlfxRows *in, const gssize *offsets,
    const gfloat *weights, gint n_taps, gint width);
/* Filters a band along its rows. @in holds the samples @sources, and @out gets the @targets. Both
 * have GLFX_BAND rows, with room for a multiple of that many samples. @in needs GLFX_BAND more rows
 * after those, as scratch space. */
void glfx_kernel_filter_band (gfloat *out, gsize out_stride, GlfxRange targets, gfloat *in,
    gsize in_stride, GlfxRange sources, const GlfxWeights *table);
/* Adds to sample i of @out the floats @in at @start + i * @step, interpolated and times @gain.
 * Those must lie within @in, and @out has room for a multiple of GLFX_BAND. */
void glfx_kernel_add_line (gfloat *out, gint width, const GlfxRows *in, const gfloat start[2],
    const gfloat step[2], gfloat gain);
/* The result replaces @a. */
void glfx_kernel_combine (
    GlfxOp op, gfloat *a, const gfloat *b, const gfloat *c, const gfloat k[2], gint width);
/* Rounds to codes. The other bits of each word become (word & @kept) | @set. */
void glfx_kernel_store_row (
    const GlfxRows *out, const gfloat *in, gint width, guint32 kept, guint32 set);
/* Whether every code in the first row is the highest. */
gboolean glfx_kernel_is_full (const GlfxRows *in, gint width);
