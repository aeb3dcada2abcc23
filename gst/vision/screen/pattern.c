#include "vision/screen/pattern.h"

#include <math.h>

/* The least correlations for the whole pattern, for a part of it, and for a search to accept a new
 * place. Unrelated lines of text stay under 0.4. */
#define WHOLE_SCORE 0.7
#define PART_SCORE 0.8
#define SEARCH_SCORE 0.85
/* A part must have the energy of PART_PIXELS of the pattern's strongest edges, which is about three
 * letters. If the rest of the box is blank, LONE_PIXELS, or one letter, will do. */
#define PART_PIXELS 24
#define LONE_PIXELS 4
#define LONE_SCORE 0.65
/* The least step in brightness that can be followed, in codes. */
#define FAINTEST 16

/* The coarse search uses cells of up to `max_cells` pixels, as long as the pattern keeps
 * `min_sides` of them. On wider cells, the strokes of letters would look different with each pixel
 * that they move. */
static const gint max_cells[GLFX_N_AXES] = { 2, 8 }, min_sides[GLFX_N_AXES] = { 12, 4 };
/* Up to N_PLACES peaks of the coarse search are checked at full size, if they reach PLACE_SCORE. */
#define N_PLACES 24
#define PLACE_SCORE 0.45
/* A half with less than this fraction of the pattern's edge energy is too blank to count. */
#define LEAST_HALF 0.25

/* Sums over some pixels: of the pattern's edges squared, of the frame's squared, and of their
 * products. */
typedef struct {
  gdouble own, seen, product;
} Sums;

GlfxPattern *
glfx_pattern_new (GlfxGrey grey)
{
  GlfxPattern *self = g_rc_box_new0 (GlfxPattern);

  self->grey = glfx_grey_copy (grey);
  self->edges = g_new0 (gint16, (gsize) grey.width * grey.height + 1);
  for (gint y = 0; y < grey.height; y++) {
    const guint8 *row = glfx_grey_get_row (grey, y);

    for (gint x = 1; x + 1 < grey.width; x++) {
      const gint edge = self->edges[(gsize) y * grey.width + x] =
          (gint16) (row[x + 1] - row[x - 1]);

      self->energy += edge * edge;
      self->strongest = MAX (self->strongest, ABS (edge));
    }
  }
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gint side = axis == GLFX_X ? grey.width : grey.height;

    for (self->cell[axis] = max_cells[axis];
         self->cell[axis] > 1 && side / self->cell[axis] < min_sides[axis];)
      self->cell[axis] /= 2;
  }
  self->cell[GLFX_X] = MIN (self->cell[GLFX_X], self->cell[GLFX_Y]);
  self->small = glfx_grey_new (grey.width / self->cell[GLFX_X], grey.height / self->cell[GLFX_Y]);
  glfx_grey_resize (glfx_grey_crop (grey,
                        (GlfxArea){ 0, 0, self->small.width * self->cell[GLFX_X],
                            self->small.height * self->cell[GLFX_Y] }),
      self->small);
  return self;
}

GlfxPattern *
glfx_pattern_ref (GlfxPattern *self)
{
  return g_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  GlfxPattern *self = data;

  glfx_grey_clear (&self->grey);
  glfx_grey_clear (&self->small);
  g_free (self->edges);
}

void
glfx_pattern_unref (GlfxPattern *self)
{
  g_rc_box_release_full (self, clear);
}

gboolean
glfx_pattern_is_blank (const GlfxPattern *self)
{
  return self->strongest < FAINTEST;
}

/* Normalised cross-correlation. The sign is dropped, so that text still matches when selecting it
 * inverts its colours. */
static gdouble
correlate (gdouble product, gdouble own, gdouble seen)
{
  return fabs (product) / sqrt (MAX (own * seen, 1));
}

static Sums
add (Sums a, Sums b)
{
  return (Sums){ a.own + b.own, a.seen + b.seen, a.product + b.product };
}

/* Fills the sums of each of the pattern's rows, and then of each column, for the part of it that is
 * on the frame. Returns their total. */
static Sums
sum_lines (const GlfxPattern *self, GlfxGrey frame, gint left, gint top, Sums *lines)
{
  const gint width = self->grey.width, height = self->grey.height;
  const gint first = MAX (1, 1 - left), end = MIN (width, frame.width - left) - 1;
  g_autofree gfloat *columns = g_new0 (gfloat, 3 * (gsize) width);
  gfloat *restrict own = columns, *restrict seen = own + width, *restrict product = seen + width;
  Sums total = { 0 };

  memset (lines, 0, height * sizeof *lines);
  for (gint y = MAX (0, -top); y < MIN (height, frame.height - top); y++) {
    const gint16 *edges = self->edges + (gsize) y * width;
    const guint8 *row = glfx_grey_get_row (frame, top + y);
    gint32 sums[3] = { 0 };

    for (gint x = first; x < end; x++) {
      const gint32 edge = edges[x], found = row[left + x + 1] - row[left + x - 1];

      sums[0] += edge * edge;
      sums[1] += found * found;
      sums[2] += edge * found;
      own[x] += edge * edge;
      seen[x] += found * found;
      product[x] += edge * found;
    }
    total = add (total, lines[y] = (Sums){ sums[0], sums[1], sums[2] });
  }
  for (gint x = 0; x < width; x++)
    lines[height + x] = (Sums){ own[x], seen[x], product[x] };
  return total;
}

/* Returns the greatest fraction of the pattern's energy that matches in a run of @lines, which are
 * its rows or columns, from either end. */
static gdouble
find_part (const GlfxPattern *self, const Sums *lines, gint count, Sums total)
{
  const gdouble pixel = (gdouble) self->strongest * self->strongest / 2;
  gdouble most = 0;

  for (gint step = -1; step <= 1; step += 2) {
    Sums part = { 0 };

    for (gint i = 0; i < count; i++) {
      part = add (part, lines[step > 0 ? i : count - 1 - i]);
      /* A part at a border may be faint, but with under a quarter of the pattern's contrast it is
       * taken for a codec's noise. */
      if (16 * part.seen >= part.own &&
          ((part.own >= PART_PIXELS * pixel &&
               correlate (part.product, part.own, part.seen) >= PART_SCORE) ||
              (part.own >= LONE_PIXELS * pixel &&
                  correlate (part.product, part.own, total.seen) >= LONE_SCORE)))
        most = MAX (most, part.own / self->energy);
    }
  }
  return most;
}

static GlfxFit
fit_at (const GlfxPattern *self, GlfxGrey frame, gint x, gint y, Sums *lines)
{
  const Sums total = sum_lines (self, frame, x, y, lines);
  const gint height = self->grey.height;
  GlfxFit fit = { x, y, correlate (total.product, self->energy, total.seen) };

  fit.shown = fit.score >= WHOLE_SCORE
      ? 1
      : MIN (MAX (find_part (self, lines, height, total),
                 find_part (self, lines + height, self->grey.width, total)),
            WHOLE_SCORE);
  return fit;
}

GlfxFit
glfx_pattern_fit (const GlfxPattern *self, GlfxGrey frame, gint x, gint y)
{
  g_autofree Sums *lines = g_new (Sums, self->grey.width + self->grey.height);
  GlfxFit best = fit_at (self, frame, x, y, lines);

  for (gint i = 0; i < 9 && best.score < 0.95; i++) {
    const GlfxFit fit = i == 4 ? best : fit_at (self, frame, x + i % 3 - 1, y + i / 3 - 1, lines);

    if (fit.shown > 0 && fit.shown + fit.score > best.shown + best.score)
      best = fit;
  }
  return best;
}

static GlfxArea
get_part (GlfxGrey grey, GlfxPatternPart part)
{
  GlfxArea area = glfx_grey_get_area (grey);

  if (part == GLFX_TOP_HALF || part == GLFX_BOTTOM_HALF)
    area.height = (area.height + 1) / 2;
  if (part == GLFX_LEFT_HALF || part == GLFX_RIGHT_HALF)
    area.width = (area.width + 1) / 2;
  area.x = part == GLFX_RIGHT_HALF ? grey.width - area.width : 0;
  area.y = part == GLFX_BOTTOM_HALF ? grey.height - area.height : 0;
  return area;
}

/* Rounds @area to whole cells, and returns the frame's luma there with one pixel for each cell. */
static GlfxGrey
shrink (const GlfxPattern *self, GlfxPixels *frame, GlfxArea *area)
{
  const gint across = self->cell[GLFX_X], down = self->cell[GLFX_Y];
  const GlfxGrey small = glfx_grey_new (area->width / across, area->height / down);

  *area = (GlfxArea){ area->x / across * across, area->y / across * across, small.width * across,
    small.height * down };
  if (small.data)
    glfx_grey_resize (
        glfx_grey_crop (glfx_pixels_get_luma (frame, across / 2),
            (GlfxArea){ area->x / across, area->y / across, small.width, area->height / across }),
        small);
  return small;
}

void
glfx_pattern_search (
    const GlfxPattern *self, GlfxPatternPart part, GlfxPixels *frame, GlfxArea area, GArray *fits)
{
  const GlfxGrey luma = glfx_pixels_get_luma (frame, 0);
  const GlfxArea own = get_part (self->grey, part), small_own = get_part (self->small, part);
  const gint across = self->cell[GLFX_X], down = self->cell[GLFX_Y],
             width = self->grey.width + across;
  GlfxPeak places[N_PLACES];

  area = glfx_area_intersect (glfx_area_grow (area, own.width + across, own.height + down),
      (GlfxArea){ part == GLFX_LEFT_HALF ? MAX (luma.width - width, 0) : 0, 0,
          part == GLFX_RIGHT_HALF ? width : luma.width, luma.height });
  area = glfx_area_intersect (area, glfx_grey_get_area (luma));

  g_auto (GlfxGrey) small = shrink (self, frame, &area);
  const guint count = glfx_grey_match (
      small, glfx_grey_crop (self->small, small_own), GLFX_EDGES, places, N_PLACES);
  for (guint i = 0; i < count && places[i].score >= PLACE_SCORE; i++) {
    const GlfxArea near = glfx_area_intersect (glfx_grey_get_area (luma),
        glfx_area_grow (
            (GlfxArea){ area.x + (places[i].x - small_own.x) * across + own.x,
                area.y + (places[i].y - small_own.y) * down + own.y, own.width, own.height },
            across, down));
    GlfxPeak exact;

    if (glfx_grey_match (glfx_grey_crop (luma, near), glfx_grey_crop (self->grey, own), GLFX_EDGES,
            &exact, 1) == 0 ||
        exact.score < SEARCH_SCORE)
      continue;

    const GlfxFit fit =
        glfx_pattern_fit (self, luma, near.x + exact.x - own.x, near.y + exact.y - own.y);
    if (fit.shown >= (part == GLFX_WHOLE ? 1 : LEAST_HALF))
      g_array_append_val (fits, fit);
  }
}
