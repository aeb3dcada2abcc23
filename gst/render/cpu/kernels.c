#include "render/cpu/kernels.h"

#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__ ((target_clones ("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
/* A helper must be compiled anew into each version, and for each constant size of a sample. */
#define INLINE static inline __attribute__ ((always_inline))

enum {
  /* The sums that are kept in registers while the taps go by. */
  RUN = 4 * GLFX_BAND
};

typedef gfloat Vector
    __attribute__ ((vector_size (GLFX_BAND * sizeof (gfloat)), aligned (4), may_alias));
typedef gint32 Codes __attribute__ ((vector_size (sizeof (Vector)), aligned (1), may_alias));
typedef gdouble Pair __attribute__ ((aligned (4), may_alias));
typedef gdouble Pairs __attribute__ ((vector_size (sizeof (Vector))));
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
  const Short *s = (const Short *) row;
  Codes codes;

  if (size == 1)
    codes = (Codes){ row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7] };
  else if (size == 2)
    codes =
        (Codes){ s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] } >> in->shift & (gint32) in->max;
  else
    codes = *(const Codes *) row >> in->shift & (gint32) in->max;
  *sum += weight * (size == 0 ? *(const Vector *) row : __builtin_convertvector(codes, Vector));
}

/* Tap k lies @offsets[k] bytes on, or k rows on if that is NULL. */
INLINE void
sum_rows (gfloat *out, GlfxRows in, guint size, const gssize *offsets, const gfloat *weights,
    gint n_taps, gint width)
{
  const gssize bytes = size ? size : sizeof (gfloat);
  const gfloat unit = size ? in.unit : 1;

  for (gint x = 0; width < RUN && x < width; x++) {
    gfloat sum = 0;

    for (gint tap = 0; tap < n_taps; tap++)
      sum +=
          weights[tap] * load (in.data + (offsets ? offsets[tap] : tap * in.stride), &in, size, x);
    out[x] = sum * unit;
  }
  for (gint next = 0; width >= RUN && next < width; next += RUN) {
    /* The last run overlaps the one before it, which is quicker than a short one. */
    const gssize x = MIN (next, width - RUN);
    Vector a = { 0 }, b = { 0 }, c = { 0 }, d = { 0 }, *sums = (Vector *) (out + x);

    for (gint tap = 0; tap < n_taps; tap++) {
      const guint8 *row = in.data + (offsets ? offsets[tap] : tap * in.stride) + x * bytes;

      add_vector (&a, row, &in, size, weights[tap]);
      add_vector (&b, row + GLFX_BAND * bytes, &in, size, weights[tap]);
      add_vector (&c, row + 2 * GLFX_BAND * bytes, &in, size, weights[tap]);
      add_vector (&d, row + 3 * GLFX_BAND * bytes, &in, size, weights[tap]);
    }
    sums[0] = a * unit;
    sums[1] = b * unit;
    sums[2] = c * unit;
    sums[3] = d * unit;
  }
}

VECTORISED void
glfx_kernel_sum_rows (
    gfloat *out, const GlfxRows *in, const gfloat *weights, gint n_taps, gint width)
{
  if (in->size == 0)
    sum_rows (out, *in, 0, NULL, weights, n_taps, width);
  else if (in->size == 1)
    sum_rows (out, *in, 1, NULL, weights, n_taps, width);
  else if (in->size == 2)
    sum_rows (out, *in, 2, NULL, weights, n_taps, width);
  else
    sum_rows (out, *in, 4, NULL, weights, n_taps, width);
}

VECTORISED void
glfx_kernel_sum_taps (gfloat *out, const GlfxRows *in, const gssize *offsets, const gfloat *weights,
    gint n_taps, gint width)
{
  sum_rows (out, *in, 0, offsets, weights, n_taps, width);
}

/* Swaps the rows and columns of 8 by 8 floats: of single ones, then of pairs, then of fours. */
INLINE void
transpose (gfloat *to, gsize to_stride, const gfloat *from, gsize from_stride)
{
  Vector ones[GLFX_BAND], pairs[GLFX_BAND];

  for (gsize i = 0; i < GLFX_BAND; i += 2) {
    const Vector a = *(const Vector *) (from + i * from_stride),
                 b = *(const Vector *) (from + (i + 1) * from_stride);

    ones[i] = __builtin_shufflevector (a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    ones[i + 1] = __builtin_shufflevector (a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (gsize i = 0; i < GLFX_BAND; i += 2) {
    const Vector a = ones[i / 4 * 4 + i / 2 % 2], b = ones[i / 4 * 4 + i / 2 % 2 + 2];

    pairs[i] = __builtin_shufflevector (a, b, 0, 1, 8, 9, 4, 5, 12, 13);
    pairs[i + 1] = __builtin_shufflevector (a, b, 2, 3, 10, 11, 6, 7, 14, 15);
  }
  for (gsize i = 0; i < 4; i++) {
    *(Vector *) (to + i * to_stride) =
        __builtin_shufflevector (pairs[i], pairs[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    *(Vector *) (to + (i + 4) * to_stride) =
        __builtin_shufflevector (pairs[i], pairs[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

/* Each target has weights of its own, so a vector cannot hold neighbours in a row. The band is
 * transposed instead, so that a vector holds one column of it. */
VECTORISED void
glfx_kernel_filter_band (gfloat *out, gsize out_stride, GlfxRange targets, gfloat *in,
    gsize in_stride, GlfxRange sources, const GlfxWeights *table)
{
  const gsize n_sources = sources.end - sources.first, n_taps = table->n_taps;
  Vector *columns = (Vector *) (in + GLFX_BAND * in_stride);

  for (gsize x = 0; x < n_sources; x += GLFX_BAND)
    transpose ((gfloat *) (columns + x), GLFX_BAND, in + x, in_stride);
  for (gint x = 0; x < targets.end - targets.first; x += GLFX_BAND) {
    const gsize index = targets.first + x - table->wanted.first;
    const gfloat *weights = table->weights + index * n_taps;
    const Vector *taps[GLFX_BAND];
    Vector sums[GLFX_BAND];

    for (gsize i = 0; i < GLFX_BAND; i++) {
      taps[i] = columns + (table->starts[index + i] - sources.first);
      sums[i] = taps[i][0] * weights[i * n_taps];
    }
    for (gsize tap = 1; tap < n_taps; tap++) {
      for (gsize i = 0; i < GLFX_BAND; i++)
        sums[i] += taps[i][tap] * weights[i * n_taps + tap];
    }
    transpose (out + x, out_stride, (const gfloat *) sums, GLFX_BAND);
  }
}

VECTORISED void
glfx_kernel_add_line (gfloat *restrict out, gint width, const GlfxRows *in, const gfloat start[2],
    const gfloat step[2], gfloat gain)
{
  const gfloat *data = (const gfloat *) in->data;
  const gint32 stride = in->stride / sizeof (gfloat);

  for (gint first = 0; first < width; first += GLFX_BAND) {
    /* Lanes beyond the width repeat the last sample, and so stay within the source. */
    Codes lanes = (Codes){ 0, 1, 2, 3, 4, 5, 6, 7 } + first;
    lanes -= (lanes >= width) & (lanes - width + 1);

    const Vector along = __builtin_convertvector(lanes, Vector);
    const Vector x = start[0] + along * step[0], y = start[1] + along * step[1];
    const Codes left = __builtin_convertvector(x, Codes), top = __builtin_convertvector(y, Codes);
    const Codes at = top * stride + left;
    Vector rows[2];

    /* One load brings a sample and its neighbour. */
    for (gsize row = 0; row < 2; row++) {
      const gfloat *base = data + row * stride;
#define PAIR(lane) *(const Pair *) (base + at[lane])
      const Vector a = (Vector) (Pairs){ PAIR (0), PAIR (1), PAIR (4), PAIR (5) };
      const Vector b = (Vector) (Pairs){ PAIR (2), PAIR (3), PAIR (6), PAIR (7) };
      const Vector lefts = __builtin_shufflevector (a, b, 0, 2, 8, 10, 4, 6, 12, 14);
      const Vector rights = __builtin_shufflevector (a, b, 1, 3, 9, 11, 5, 7, 13, 15);

      rows[row] = lefts + (x - __builtin_convertvector(left, Vector)) * (rights - lefts);
    }
    *(Vector *) (out + first) +=
        gain * (rows[0] + (y - __builtin_convertvector(top, Vector)) * (rows[1] - rows[0]));
  }
}

VECTORISED void
glfx_kernel_combine (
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
store_row (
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

VECTORISED void
glfx_kernel_store_row (const GlfxRows *out, const gfloat *in, gint width, guint32 kept, guint32 set)
{
  if (out->size == 1)
    store_row (*out, 1, in, width, kept, set);
  else if (out->size == 2)
    store_row (*out, 2, in, width, kept, set);
  else
    store_row (*out, 4, in, width, kept, set);
}

VECTORISED gboolean
glfx_kernel_is_full (const GlfxRows *in, gint width)
{
  guint32 common = G_MAXUINT32;

  for (gint x = 0; x < width; x++)
    common &= load_word (in->data, in->size, x);
  return (common >> in->shift & in->max) == in->max;
}
