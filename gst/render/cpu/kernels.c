#include "render/cpu/kernels.h"

#include <string.h>

/* A helper must be compiled anew for each constant size of a sample. */
#define INLINE static inline __attribute__ ((always_inline))

#ifndef GLFX_KERNELS
#define GLFX_KERNELS glfx_kernels_baseline
#endif

/* Given such a list of a row's samples, the compiler widens them with one instruction. */
#define EIGHT(s) (s)[0], (s)[1], (s)[2], (s)[3], (s)[4], (s)[5], (s)[6], (s)[7]
#ifdef __AVX512F__
#define LANES 16
#define EACH_LANE(s) EIGHT (s), EIGHT ((s) + 8)
#else
#define LANES 8
#define EACH_LANE(s) EIGHT (s)
#endif

enum {
  /* The vectors of sums that are kept in registers while the taps go by. */
  N_SUMS = 8,
  /* The side of the squares that a band is transposed in. */
  SQUARE = 8,
};

typedef gfloat Vector
    __attribute__ ((vector_size (LANES * sizeof (gfloat)), aligned (4), may_alias));
typedef gint32 Codes __attribute__ ((vector_size (sizeof (Vector)), aligned (1), may_alias));
/* Code that moves values between lanes works on eight of them on every processor. */
typedef gfloat Eight __attribute__ ((vector_size (8 * sizeof (gfloat)), aligned (4), may_alias));
typedef gint32 Places __attribute__ ((vector_size (sizeof (Eight))));
typedef gdouble Pair __attribute__ ((aligned (4), may_alias));
typedef gdouble Pairs __attribute__ ((vector_size (sizeof (Eight))));
typedef guint16 Short __attribute__ ((aligned (1), may_alias));
typedef guint32 Long __attribute__ ((aligned (1), may_alias));

INLINE guint32
load_word (const guint8 *row, guint size, gssize x)
{
  return size == 1 ? row[x] : size == 2 ? ((const Short *) row)[x] : ((const Long *) row)[x];
}

INLINE gfloat
load (const guint8 *row, const GlfxRows *in, guint size, gssize x)
{
  if (size == 0)
    return ((const gfloat *) row)[x];
  return size == 1 ? row[x] : (gint32) (load_word (row, size, x) >> in->shift & in->max);
}

/* Adds a vector of samples, times @weight. */
INLINE void
add_vector (Vector *sum, const guint8 *row, const GlfxRows *in, guint size, gfloat weight)
{
  Codes codes;

  if (size == 1)
    codes = (Codes){ EACH_LANE (row) };
  else if (size == 2)
    codes = (Codes){ EACH_LANE ((const Short *) row) } >> in->shift & (gint32) in->max;
  else
    codes = *(const Codes *) row >> in->shift & (gint32) in->max;
  *sum += weight * (size == 0 ? *(const Vector *) row : __builtin_convertvector(codes, Vector));
}

/* Sums @n_sums vectors from sample @x on. Tap k lies @offsets[k] bytes on, or k rows on if that is
 * NULL. */
INLINE void
sum_run (gfloat *out, GlfxRows in, guint size, const gssize *offsets, const gfloat *weights,
    gint n_taps, gssize x, gint n_sums)
{
  const gssize bytes = size ? size : sizeof (gfloat);
  Vector sums[N_SUMS] = { 0 };

  for (gint tap = 0; tap < n_taps; tap++) {
    const guint8 *row = in.data + (offsets ? offsets[tap] : tap * in.stride) + x * bytes;

    for (gint i = 0; i < n_sums; i++)
      add_vector (&sums[i], row + bytes * i * LANES, &in, size, weights[tap]);
  }
  for (gint i = 0; i < n_sums; i++)
    ((Vector *) (out + x))[i] = sums[i] * (size ? in.unit : 1);
}

INLINE void
sum_samples (gfloat *out, GlfxRows in, guint size, const gssize *offsets, const gfloat *weights,
    gint n_taps, gint width)
{
  gint x = 0;

  for (; x + N_SUMS * LANES <= width; x += N_SUMS * LANES)
    sum_run (out, in, size, offsets, weights, n_taps, x, N_SUMS);
  for (; x + N_SUMS / 2 * LANES <= width; x += N_SUMS / 2 * LANES)
    sum_run (out, in, size, offsets, weights, n_taps, x, N_SUMS / 2);
  /* The last vector overlaps the one before it, which is quicker than single samples. */
  for (; width >= LANES && x < width; x += LANES)
    sum_run (out, in, size, offsets, weights, n_taps, MIN (x, width - LANES), 1);
  for (; x < width; x++) {
    gfloat sum = 0;

    for (gint tap = 0; tap < n_taps; tap++)
      sum +=
          weights[tap] * load (in.data + (offsets ? offsets[tap] : tap * in.stride), &in, size, x);
    out[x] = sum * (size ? in.unit : 1);
  }
}

static void
sum_rows (gfloat *out, const GlfxRows *in, const gfloat *weights, gint n_taps, gint width)
{
  if (in->size == 0)
    sum_samples (out, *in, 0, NULL, weights, n_taps, width);
  else if (in->size == 1)
    sum_samples (out, *in, 1, NULL, weights, n_taps, width);
  else if (in->size == 2)
    sum_samples (out, *in, 2, NULL, weights, n_taps, width);
  else
    sum_samples (out, *in, 4, NULL, weights, n_taps, width);
}

static void
sum_taps (gfloat *out, const GlfxRows *in, const gssize *offsets, const gfloat *weights,
    gint n_taps, gint width)
{
  sum_samples (out, *in, 0, offsets, weights, n_taps, width);
}

/* Swaps the rows and columns of 8 by 8 floats: of single ones, then of pairs, then of fours. */
INLINE void
transpose (gfloat *to, gsize to_stride, const gfloat *from, gsize from_stride)
{
  Eight ones[SQUARE], pairs[SQUARE];

  for (gsize i = 0; i < SQUARE; i += 2) {
    const Eight a = *(const Eight *) (from + i * from_stride),
                b = *(const Eight *) (from + (i + 1) * from_stride);

    ones[i] = __builtin_shufflevector (a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    ones[i + 1] = __builtin_shufflevector (a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (gsize i = 0; i < SQUARE; i += 2) {
    const Eight a = ones[i / 4 * 4 + i / 2 % 2], b = ones[i / 4 * 4 + i / 2 % 2 + 2];

    pairs[i] = __builtin_shufflevector (a, b, 0, 1, 8, 9, 4, 5, 12, 13);
    pairs[i + 1] = __builtin_shufflevector (a, b, 2, 3, 10, 11, 6, 7, 14, 15);
  }
  for (gsize i = 0; i < 4; i++) {
    *(Eight *) (to + i * to_stride) =
        __builtin_shufflevector (pairs[i], pairs[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    *(Eight *) (to + (i + 4) * to_stride) =
        __builtin_shufflevector (pairs[i], pairs[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

/* Makes SQUARE targets from @index on, as columns. @shares says that their weights are the same,
 * which halves the loads. */
INLINE void
filter_columns (gfloat *out, const gfloat *columns, gint first, const GlfxWeights *table,
    gsize index, gboolean shares)
{
  const gsize n_taps = table->n_taps, apart = shares ? 0 : n_taps;
  const gfloat *weights = table->weights + index * n_taps;

  for (gsize row = 0; row < GLFX_BAND; row += LANES) {
    const gfloat *taps[SQUARE];
    Vector sums[SQUARE];

    for (gsize i = 0; i < SQUARE; i++) {
      taps[i] = columns + (gsize) (table->starts[index + i] - first) * GLFX_BAND + row;
      sums[i] = *(const Vector *) taps[i] * weights[i * apart];
    }
    for (gsize tap = 1; tap < n_taps; tap++) {
      for (gsize i = 0; i < SQUARE; i++)
        sums[i] += *(const Vector *) (taps[i] + tap * GLFX_BAND) * weights[i * apart + tap];
    }
    for (gsize i = 0; i < SQUARE; i++)
      *(Vector *) (out + i * GLFX_BAND + row) = sums[i];
  }
}

/* Each target has weights of its own, so a vector cannot hold neighbours in a row. The band is
 * transposed instead, so that vectors hold its columns. */
static void
filter_band (gfloat *out, gsize out_stride, GlfxRange targets, gfloat *in, gsize in_stride,
    GlfxRange sources, const GlfxWeights *table)
{
  const gsize n_sources = sources.end - sources.first;
  gfloat *columns = in + GLFX_BAND * in_stride;

  for (gsize x = 0; x < n_sources; x += SQUARE) {
    for (gsize y = 0; y < GLFX_BAND; y += SQUARE)
      transpose (columns + x * GLFX_BAND + y, GLFX_BAND, in + y * in_stride + x, in_stride);
  }
  for (gint x = targets.first; x < targets.end; x += SQUARE) {
    _Alignas(64) gfloat made[SQUARE * GLFX_BAND];

    if (x >= table->even.first && x + SQUARE <= table->even.end)
      filter_columns (made, columns, sources.first, table, x - table->wanted.first, TRUE);
    else
      filter_columns (made, columns, sources.first, table, x - table->wanted.first, FALSE);
    for (gsize y = 0; y < GLFX_BAND; y += SQUARE)
      transpose (out + y * out_stride + x - targets.first, out_stride, made + y, GLFX_BAND);
  }
}

static void
add_line (gfloat *restrict out, gint width, const GlfxRows *in, const gfloat start[2],
    const gfloat step[2], gfloat gain)
{
  const gfloat *data = (const gfloat *) in->data;
  const gint32 stride = in->stride / sizeof (gfloat);

  for (gint first = 0; first < width; first += 8) {
    /* Lanes beyond the width repeat the last sample, and so stay within the source. */
    Places lanes = (Places){ 0, 1, 2, 3, 4, 5, 6, 7 } + first;
    lanes -= (lanes >= width) & (lanes - width + 1);

    const Eight along = __builtin_convertvector(lanes, Eight);
    const Eight x = start[0] + along * step[0], y = start[1] + along * step[1];
    const Places left = __builtin_convertvector(x, Places),
                 top = __builtin_convertvector(y, Places);
    const Places at = top * stride + left;
    Eight rows[2];

    /* One load brings a sample and its neighbour. */
    for (gsize row = 0; row < 2; row++) {
      const gfloat *base = data + row * stride;
#define PAIR(lane) *(const Pair *) (base + at[lane])
      const Eight a = (Eight) (Pairs){ PAIR (0), PAIR (1), PAIR (4), PAIR (5) };
      const Eight b = (Eight) (Pairs){ PAIR (2), PAIR (3), PAIR (6), PAIR (7) };
      const Eight lefts = __builtin_shufflevector (a, b, 0, 2, 8, 10, 4, 6, 12, 14);
      const Eight rights = __builtin_shufflevector (a, b, 1, 3, 9, 11, 5, 7, 13, 15);

      rows[row] = lefts + (x - __builtin_convertvector(left, Eight)) * (rights - lefts);
    }
    *(Eight *) (out + first) +=
        gain * (rows[0] + (y - __builtin_convertvector(top, Eight)) * (rows[1] - rows[0]));
  }
}

static void
combine (
    GlfxOp op, gfloat *restrict a, const gfloat *b, const gfloat *c, const gfloat k[2], gint width)
{
  const gfloat first = k[0], second = k[1];

  /* Unlike a + (b - a) * c, this form gives exactly a at 0 and exactly b at 1. */
  for (gint x = 0; op == GLFX_OP_MIX && x < width; x++)
    a[x] = a[x] * (1 - c[x]) + b[x] * c[x];
  for (gint x = 0; op == GLFX_OP_MULTIPLY && x < width; x++)
    a[x] *= b[x];
  for (gint x = 0; op == GLFX_OP_DIVIDE && x < width; x++)
    a[x] /= b[x];
  for (gint x = 0; op == GLFX_OP_BLEND && x < width; x++)
    a[x] += (b[x] - a[x]) * first;
  for (gint x = 0; op == GLFX_OP_OFFSET && x < width; x++)
    a[x] += first;
  for (gint x = 0; op == GLFX_OP_RAMP && x < width; x++) {
    const gfloat raw = (a[x] - first) * second, above = MAX (raw, 0), t = MIN (above, 1);

    a[x] = t * t * (3 - 2 * t);
  }
}

INLINE void
store_samples (
    GlfxRows out, guint size, const gfloat *restrict in, gint width, guint32 kept, guint32 set)
{
  const gfloat gain = 1 / out.unit, max = out.max;

  for (gint x = 0; x < width; x++) {
    const gfloat raw = in[x] * gain + 0.5F, above = MAX (raw, 0);
    const guint32 code = (gint32) MIN (above, max);

    if (size == 1)
      out.data[x] = code;
    else if (size == 2)
      ((Short *) out.data)[x] = (load_word (out.data, size, x) & kept) | set | code << out.shift;
    else
      ((Long *) out.data)[x] = (load_word (out.data, size, x) & kept) | set | code << out.shift;
  }
}

static void
store_row (const GlfxRows *out, const gfloat *in, gint width, guint32 kept, guint32 set)
{
  if (out->size == 1)
    store_samples (*out, 1, in, width, kept, set);
  else if (out->size == 2)
    store_samples (*out, 2, in, width, kept, set);
  else
    store_samples (*out, 4, in, width, kept, set);
}

static gboolean
is_full (const GlfxRows *in, gint width)
{
  guint32 common = G_MAXUINT32;

  for (gint x = 0; x < width; x++)
    common &= load_word (in->data, in->size, x);
  return (common >> in->shift & in->max) == in->max;
}

const GlfxKernels GLFX_KERNELS = { sum_rows, sum_taps, filter_band, add_line, combine, store_row,
  is_full };
