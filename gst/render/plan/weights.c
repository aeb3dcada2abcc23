#include "render/plan/weights.h"

#include <math.h>

#include "render/plan/gaussian.h"

/* Rounding leaves such a weight where the curve is 0, and it is not worth a tap. */
#define NEGLIGIBLE 1e-7

static gdouble
get_reach (const GlfxResampling *self)
{
  switch (self->curve) {
    case GLFX_CURVE_BOX:
      return self->width / 2;
    case GLFX_CURVE_SPLINE:
      return 1.5;
    case GLFX_CURVE_GAUSSIAN:
      return glfx_gaussian_make_kernel (self->width).reach + 0.5;
    case GLFX_CURVE_LANCZOS:
      return GLFX_LANCZOS_LOBES * self->width;
    default:
      return self->width;
  }
}

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

/* The curve's height at a @distance from its centre, which must be within its reach. */
static gdouble
evaluate (const GlfxResampling *self, gdouble distance)
{
  switch (self->curve) {
    case GLFX_CURVE_TENT:
      return 1 - distance / self->width;
    case GLFX_CURVE_SPLINE:
      return distance < 0.5 ? 0.75 - distance * distance : (1.5 - distance) * (1.5 - distance) / 2;
    case GLFX_CURVE_GAUSSIAN:
      return pow (glfx_gaussian_make_kernel (self->width).ratio, distance * distance);
    case GLFX_CURVE_LANCZOS:
      return sinc (distance / self->width) * sinc (distance / self->width / GLFX_LANCZOS_LOBES);
    default:
      return 1;
  }
}

/* The sample that stands for a source pixel, which may lie beyond the ends. */
static gint
find_sample (const GlfxResampling *self, gint pixel)
{
  const gint first = self->source.first, length = self->source.end - first;

  pixel -= first;
  if (self->border == GLFX_BORDER_MIRROR) {
    pixel = ABS (2 * pixel + 1) / 2 % (2 * length);
    pixel = MIN (pixel, 2 * length - 1 - pixel);
  }
  return (first + CLAMP (pixel, 0, length - 1)) / self->source_block;
}

typedef struct {
  gint target, source;
  gdouble weight;
} Tap;

/* Appends the taps for one pixel of a target sample. Their weights add up to 1 / target_block. */
static void
add_taps (const GlfxResampling *self, gint sample, gint pixel, GArray *taps)
{
  const gdouble centre =
      (CLAMP (pixel, self->target.first, self->target.end - 1) + 0.5) * self->scale + self->offset;
  const gdouble reach = get_reach (self);
  const guint n_before = taps->len;
  gdouble total = 0;

  for (gint source = ceil (centre - reach - 0.5); source + 0.5 < centre + reach; source++) {
    const gboolean exists = self->border != GLFX_BORDER_NOTHING ||
        (source >= self->source.first && source < self->source.end);
    const Tap tap = { sample, find_sample (self, source),
      evaluate (self, fabs (source + 0.5 - centre)) };

    if (exists && fabs (tap.weight) > NEGLIGIBLE) {
      g_array_append_val (taps, tap);
      total += tap.weight;
    }
  }
  /* The last block of a mosaic may be too narrow to hold the centre of any pixel. */
  if (taps->len == n_before)
    g_array_append_vals (taps, &(Tap){ sample, find_sample (self, floor (centre)), total = 1 }, 1);
  for (guint i = n_before; i < taps->len; i++)
    g_array_index (taps, Tap, i).weight /= total * self->target_block;
}

static gboolean
equals_previous (const GlfxWeights *self, gint sample)
{
  const gfloat *weights = self->weights + (gsize) (sample - self->wanted.first) * self->n_taps;

  return memcmp (weights - self->n_taps, weights, self->n_taps * sizeof *weights) == 0;
}

static GlfxRange
find_even (const GlfxWeights *self)
{
  const gint middle = self->wanted.first + (self->wanted.end - self->wanted.first) / 2;
  GlfxRange even = { middle, middle + 1 };

  while (even.first > self->wanted.first && equals_previous (self, even.first))
    even.first--;
  while (even.end < self->wanted.end && equals_previous (self, even.end))
    even.end++;
  return even;
}

GlfxWeights *
glfx_weights_new (const GlfxResampling *resampling)
{
  const gint first = resampling->wanted.first, count = resampling->wanted.end - first;
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (Tap));
  GlfxWeights self = { resampling->wanted, { G_MAXINT, G_MININT },
    .starts = g_new0 (gint, count + GLFX_WEIGHTS_PADDING) };

  for (gint i = 0; i < count; i++) {
    for (gint part = 0; part < resampling->target_block; part++)
      add_taps (resampling, i, (first + i) * resampling->target_block + part, taps);
  }

  /* Each start is the lowest source of its own and all later samples. So the starts never decrease,
   * even at a mirrored border, and the first and last samples of a range bound what it reads. */
  for (guint i = taps->len; i-- > 0;) {
    const Tap *tap = &g_array_index (taps, Tap, i);

    self.read =
        (GlfxRange){ MIN (self.read.first, tap->source), MAX (self.read.end, tap->source + 1) };
    self.starts[tap->target] = self.read.first;
  }
  for (guint i = 0; i < taps->len; i++) {
    const Tap *tap = &g_array_index (taps, Tap, i);

    self.n_taps = MAX (self.n_taps, tap->source + 1 - self.starts[tap->target]);
  }

  /* All samples get the same number of taps. A start moves back where the added taps, of weight 0,
   * would lie beyond the range that is read. */
  for (gint i = 0; i < count + GLFX_WEIGHTS_PADDING; i++)
    self.starts[i] = MIN (self.starts[MIN (i, count - 1)], self.read.end - self.n_taps);
  self.weights = g_new0 (gfloat, (gsize) (count + GLFX_WEIGHTS_PADDING) * self.n_taps);
  for (guint i = 0; i < taps->len; i++) {
    const Tap *tap = &g_array_index (taps, Tap, i);

    self.weights[(gsize) tap->target * self.n_taps + tap->source - self.starts[tap->target]] +=
        tap->weight;
  }
  self.even = find_even (&self);
  return g_memdup2 (&self, sizeof self);
}

void
glfx_weights_free (GlfxWeights *self)
{
  g_free (self->starts);
  g_free (self->weights);
  g_free (self);
}

GlfxRange
glfx_weights_find_sources (const GlfxWeights *self, GlfxRange targets)
{
  return (GlfxRange){ self->starts[targets.first - self->wanted.first],
    self->starts[targets.end - 1 - self->wanted.first] + self->n_taps };
}
