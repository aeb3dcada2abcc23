/* Each vector kernel against a plain loop, at seeded sizes and strides. It links no library, so
 * that it can be built for another processor and run under an emulator. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/cpu/kernels.h"

enum {
  SIDE = 160,
  MAX_TAPS = 9,
};

static gfloat floats[SIDE * SIDE], out[GLFX_BAND * SIDE], weights[SIDE * MAX_TAPS];
static guint8 bytes[4 * SIDE * SIDE], written[4 * SIDE];
static const GlfxKernels *kernels;
static gint n_checks, n_failures;

static gint
pick (gint least, gint most)
{
  static guint32 state = 1;

  state = state * 1664525 + 1013904223;
  return least + (state >> 8) % (most - least + 1);
}

static void
judge (const gchar *kernel, gdouble error, gdouble allowed)
{
  n_checks++;
  if (!(error <= allowed)) {
    n_failures++;
    printf ("FAIL: %s is off by %g\n", kernel, error);
  }
}

static GlfxRows
pick_layout (guint8 *data)
{
  static const GlfxRows layouts[] = { { .size = 1, .max = 255 },
    { .size = 2, .shift = 8, .max = 255 }, { .size = 2, .shift = 6, .max = 1023 },
    { .size = 4, .shift = 16, .max = 255 }, { .size = 4, .shift = 22, .max = 1023 } };
  GlfxRows rows = layouts[pick (0, G_N_ELEMENTS (layouts) - 1)];

  rows.data = data;
  rows.stride = pick (4 * 100, 4 * SIDE);
  rows.unit = 1.F / rows.max;
  return rows;
}

static guint32
get_word (const GlfxRows *rows, gint x, gint y)
{
  guint32 word = 0;

  memcpy (&word, rows->data + y * rows->stride + (gsize) x * rows->size, rows->size);
  return word;
}

static void
check_rows (gint width, gint n_taps)
{
  const GlfxRows in = pick_layout (bytes + pick (0, 9)), to = pick_layout (written);
  gdouble error = 0;

  kernels->sum_rows (out, &in, weights, n_taps, width);
  for (gint x = 0; x < width; x++) {
    gdouble sum = 0;

    for (gint y = 0; y < n_taps; y++)
      sum += weights[y] * (get_word (&in, x, y) >> in.shift & in.max) * in.unit;
    error += fabs (out[x] - sum);
  }
  judge ("sum_rows", error, 1e-4);

  const guint32 others = ~(to.max << to.shift);
  memset (written, 0x5a, sizeof written);
  kernels->store_row (&to, out, width, others, 0);
  error = written[(gsize) width * to.size] != 0x5a;
  for (gint x = 0; x < width; x++) {
    const guint32 word = get_word (&to, x, 0), before = 0x5a5a5a5aU >> (32 - 8 * to.size);

    error = MAX (error,
        fabs ((word >> to.shift & to.max) - CLAMP (out[x], 0., 1.) * to.max) +
            ((word ^ before) & others));
  }
  judge ("store_row", error, 0.501);
}

static void
check_band (gint width, gint n_taps)
{
  static gfloat band[2 * GLFX_BAND * SIDE];
  const GlfxRange even = { pick (0, 30), pick (30, 100) };
  gfloat table[G_N_ELEMENTS (weights)];
  gint starts[SIDE] = { 0 };
  gdouble error = 0;

  memcpy (table, weights, sizeof table);
  for (gint i = 1; i < SIDE; i++)
    starts[i] = MIN (starts[i - 1] + pick (0, 2), SIDE - n_taps);
  for (gint i = even.first * n_taps + n_taps; i < even.end * n_taps; i++)
    table[i] = table[i - n_taps];
  memcpy (band, floats, sizeof band);
  kernels->filter_band (out, SIDE, (GlfxRange){ 0, width }, band, SIDE, (GlfxRange){ 0, SIDE },
      &(GlfxWeights){ { 0, SIDE }, { 0, SIDE }, n_taps, starts, table, even });
  for (gint i = 0; i < GLFX_BAND * width; i++) {
    const gint x = i % width, y = i / width;
    gdouble sum = 0;

    for (gint tap = 0; tap < n_taps; tap++)
      sum += table[x * n_taps + tap] * floats[y * SIDE + starts[x] + tap];
    error += fabs (out[y * SIDE + x] - sum);
  }
  judge ("filter_band", error, 1e-3);
}

static void
check_line (gint width)
{
  const gfloat start[] = { pick (100, 400) / 10.F, pick (600, 900) / 10.F },
               step[] = { pick (0, 100) / 100.F, pick (-50, 50) / 100.F };
  gdouble error = 0;

  memset (out, 0, sizeof out);
  kernels->add_line (
      out, width, &(GlfxRows){ (guint8 *) floats, SIDE * sizeof (gfloat) }, start, step, 0.5F);
  for (gint i = 0; i < width; i++) {
    const gdouble x = start[0] + i * step[0], y = start[1] + i * step[1];
    gdouble sum = 0;

    for (gint corner = 0; corner < 4; corner++) {
      const gint column = (gint) x + corner % 2, row = (gint) y + corner / 2;

      sum += (1 - fabs (column - x)) * (1 - fabs (row - y)) * floats[row * SIDE + column];
    }
    error += fabs (out[i] - sum / 2);
  }
  judge ("add_line", error, 2e-3);
}

/* Where the amount is 1, not one bit of what was covered may stay. */
static void
check_mix (gint width)
{
  const gfloat *above = floats + SIDE;
  gfloat amounts[SIDE];
  gdouble error = 0;

  for (gint x = 0; x < width; x++)
    amounts[x] = pick (0, 1);
  memcpy (out, floats, width * sizeof (gfloat));
  kernels->combine (GLFX_OP_MIX, out, above, amounts, (const gfloat[]){ 0, 0 }, width);
  for (gint x = 0; x < width; x++)
    error += fabsf (out[x] - (amounts[x] > 0 ? above[x] : floats[x]));
  judge ("mix", error, 0);
}

static void
check_version (const GlfxKernels *version)
{
  kernels = version;
  for (gint width = 1; width <= 100; width++) {
    check_rows (width, pick (1, MAX_TAPS));
    check_band (width, pick (1, MAX_TAPS));
    check_line (width);
    check_mix (width);
  }
}

int
main (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bytes); i++) {
    bytes[i] = pick (0, 255);
    floats[i / 4] = pick (0, 1000) / 999.F;
    weights[i % G_N_ELEMENTS (weights)] = pick (-100, 400) / 1000.F;
  }
  check_version (&glfx_kernels_baseline);
#ifdef __x86_64__
  if (glfx_kernels () != &glfx_kernels_baseline)
    check_version (&glfx_kernels_avx2);
  if (glfx_kernels () == &glfx_kernels_avx512)
    check_version (&glfx_kernels_avx512);
#endif
  printf ("%d of %d comparisons failed\n", n_failures, n_checks);
  return n_failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
