#include "vision/screen/lines.h"

enum {
  /* The least step in brightness that is ink, in codes. A codec's ringing stays below it. */
  INK = 28,
  /* Ink is noted for cells of this many pixels of a row. */
  CELL = 4,
  /* In pixels. A longer vertical stroke is the border of a window, and no letter. */
  MAX_STROKE = 56,
  /* A stroke of MIN_RULE pixels goes on across CROSSING rows without ink, as where the rules of a
   * table cross. */
  MIN_RULE = 20,
  CROSSING = 3,
  /* Two pieces of text whose backgrounds differ by more than this many codes are in different
   * windows. */
  MAX_SHADE = 96,
  MIN_HEIGHT = 5,
  MAX_HEIGHT = 96,
  /* Profiles are compared in stretches of about two letters, so that one changed letter counts. */
  STRETCH = 16,
  /* By how many pixels a line's bounds may differ from one frame to another. */
  SLACK = 2,
};

/* Two lines that touch are split at a row with less than this fraction of the ink in the fullest
 * row of either. */
#define VALLEY 0.2
/* The widest gap inside a line, in line heights. A space in a fixed-width font is about one. */
#define MAX_GAP 1.4
/* Two profiles match if the squared error of each stretch is at most this fraction of its
 * energy. */
#define MAX_ERROR 0.12

typedef struct {
  GlfxGrey frame, ink;
  const gint32 *labels;
  /* Of GlfxArea. */
  GArray *pieces;
} Page;

static void
find_steps (const guint8 *row, guint8 *restrict steps, gint width)
{
  for (gint x = 1; x + 1 < width; x++) {
    const guint8 high = MAX (row[x - 1], row[x + 1]), low = MIN (row[x - 1], row[x + 1]);

    steps[x] = (guint8) (high - low) > INK;
  }
}

/* Returns a mask with a pixel for each cell, which is set where the cell has an edge that is no
 * part of a long vertical stroke. */
static GlfxGrey
find_ink (GlfxGrey frame)
{
  const GlfxGrey ink = glfx_grey_new ((frame.width + CELL - 1) / CELL, frame.height);
  g_autofree guint32 *steps = g_new0 (guint32, ink.width);
  g_autofree gint *strokes = g_new0 (gint, ink.width), *gaps = g_new0 (gint, ink.width);

  G_STATIC_ASSERT (sizeof *steps == CELL);
  for (gint y = 0; y < frame.height; y++) {
    guint8 *cells = glfx_grey_get_row (ink, y);

    find_steps (glfx_grey_get_row (frame, y), (guint8 *) steps, frame.width);
    for (gint x = 0; x < ink.width; x++) {
      gaps[x] = steps[x] ? 0 : gaps[x] + 1;
      strokes[x] = gaps[x] <= (strokes[x] >= MIN_RULE ? CROSSING : 0) ? strokes[x] + 1 : 0;
      cells[x] = steps[x] && strokes[x] < MAX_STROKE;
      for (gint above = 1; strokes[x] == MAX_STROKE && above < MAX_STROKE; above++)
        cells[x - above * ink.stride] = 0;
    }
  }
  return ink;
}

/* Dilates the ink by a cell to each side, which joins the letters of a word, and most words too. */
static GlfxGrey
smear (GlfxGrey ink)
{
  const GlfxGrey smeared = glfx_grey_copy (ink);

  for (gint y = 0; y < ink.height; y++) {
    const guint8 *from = glfx_grey_get_row (ink, y);
    guint8 *restrict to = glfx_grey_get_row (smeared, y);

    for (gint x = 1; x + 1 < ink.width; x++)
      to[x] = from[x - 1] | from[x] | from[x + 1];
  }
  return smeared;
}

static gboolean
has_ink (const Page *page, gint label, gint x, gint y)
{
  return glfx_grey_get_row (page->ink, y)[x] &&
      page->labels[(gsize) y * page->ink.width + x] == label;
}

/* The row of @area at which two lines meet, from its top, or 0 if it holds only one. */
static gint
find_valley (const Page *page, gint label, GlfxArea area)
{
  g_autofree gint *counts = g_new0 (gint, 2 * (gsize) area.height + 1);
  gint *most_below = counts + area.height, most_above = 0, valley = 0;
  gdouble least = VALLEY;

  for (gint y = area.height; y-- > 0;) {
    for (gint x = 0; x < area.width; x++)
      counts[y] += has_ink (page, label, area.x + x, area.y + y);
    most_below[y] = MAX (counts[y], most_below[y + 1]);
  }
  for (gint y = 0; y + MIN_HEIGHT < area.height; y++) {
    const gdouble depth = (gdouble) counts[y] / MAX (MIN (most_above, most_below[y]), 1);

    if (y >= MIN_HEIGHT && depth < least) {
      least = depth;
      valley = y;
    }
    most_above = MAX (most_above, counts[y]);
  }
  return valley;
}

/* Cuts a connected component into lines, and each line into its runs of cells, which become
 * pieces. */
static void
cut (const Page *page, gint label, GlfxArea area)
{
  const gint valley = area.height > 2 * MIN_HEIGHT ? find_valley (page, label, area) : 0;
  GlfxArea run = { 0 };

  if (valley > 0) {
    cut (page, label, (GlfxArea){ area.x, area.y, area.width, valley });
    cut (page, label, (GlfxArea){ area.x, area.y + valley, area.width, area.height - valley });
    return;
  }
  for (gint x = area.x; x < area.x + area.width; x++) {
    for (gint y = area.y; y < area.y + area.height; y++) {
      if (has_ink (page, label, x, y))
        run = glfx_area_unite (run, (GlfxArea){ x * CELL, y, CELL, 1 });
    }
    if (run.width > 0 && (x + 1 == area.x + area.width || (x - 2) * CELL >= run.x + run.width)) {
      if (run.height <= MAX_HEIGHT)
        g_array_append_val (page->pieces, run);
      run = (GlfxArea){ 0 };
    }
  }
}

static gint
compare_lefts (gconstpointer a, gconstpointer b)
{
  return ((const GlfxArea *) a)->x - ((const GlfxArea *) b)->x;
}

/* Estimates the brightness of the background as the mean of the row above @area. */
static gint
get_shade (GlfxGrey frame, GlfxArea area)
{
  const gint end = MIN (area.x + area.width, frame.width);
  gint sum = 0;

  for (gint x = area.x; x < end; x++)
    sum += glfx_grey_get_row (frame, MAX (area.y - 1, 0))[x];
  return sum / (end - area.x);
}

static gboolean
continues (GlfxGrey frame, GlfxArea line, GlfxArea piece)
{
  const gint shared = MIN (line.y + line.height, piece.y + piece.height) - MAX (line.y, piece.y);

  return 3 * shared >= 2 * MIN (line.height, piece.height) &&
      piece.height <= 2 * line.height + MIN_HEIGHT &&
      piece.x - line.x - line.width <= MAX_GAP * MAX (line.height, piece.height) &&
      ABS (get_shade (frame, line) - get_shade (frame, piece)) <= MAX_SHADE;
}

static GArray *
join_pieces (GlfxGrey frame, GArray *pieces)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (GlfxArea));

  g_array_sort (pieces, compare_lefts);
  for (guint i = 0; i < pieces->len; i++) {
    const GlfxArea piece = g_array_index (pieces, GlfxArea, i);
    guint k = lines->len;

    while (k > 0 && !continues (frame, g_array_index (lines, GlfxArea, k - 1), piece))
      k--;
    if (k > 0)
      g_array_index (lines, GlfxArea, k - 1) =
          glfx_area_unite (g_array_index (lines, GlfxArea, k - 1), piece);
    else if (piece.height >= MIN_HEIGHT)
      g_array_append_val (lines, piece);
  }
  return lines;
}

/* Computes a line's profile, and trims its area from whole cells to the columns that have ink. */
static GlfxLine
measure (GlfxGrey frame, GlfxArea area)
{
  const GlfxArea inner = glfx_area_grow (glfx_grey_get_area (frame), -1, 0);
  const GlfxArea rows = glfx_area_intersect (glfx_area_grow (area, 0, 1), inner);
  g_autofree guint8 *inked = g_malloc0 (rows.width + 1);
  gfloat *sums = g_new0 (gfloat, rows.width + 1);
  gint first = 0, end = rows.width;

  for (gint y = rows.y; y < rows.y + rows.height; y++) {
    const guint8 *row = glfx_grey_get_row (frame, y) + rows.x;

    for (gint x = 0; x < rows.width; x++) {
      sums[x] += row[x + 1] - row[x - 1];
      inked[x] |= ABS (row[x + 1] - row[x - 1]) > INK;
    }
  }
  while (first < end && !inked[first])
    first++;
  while (end > first && !inked[end - 1])
    end--;
  memmove (sums, sums + first, (end - first) * sizeof *sums);
  return (GlfxLine){ { rows.x + first, area.y, end - first, area.height }, sums };
}

static void
clear_line (gpointer line)
{
  g_free (((GlfxLine *) line)->profile);
}

GArray *
glfx_lines_find (GlfxGrey frame)
{
  g_auto (GlfxGrey) ink = find_ink (frame), smeared = smear (ink);
  g_autofree gint32 *labels = g_new (gint32, (gsize) ink.width * ink.height);
  g_autoptr (GArray) groups = glfx_grey_label (smeared, labels);
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (GlfxArea));
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (GlfxLine));

  for (guint label = 1; label < groups->len; label++)
    cut (&(Page){ frame, ink, labels, pieces }, label, g_array_index (groups, GlfxArea, label));

  g_autoptr (GArray) areas = join_pieces (frame, pieces);
  g_array_set_clear_func (lines, clear_line);
  for (guint i = 0; i < areas->len; i++) {
    GlfxLine line = measure (frame, g_array_index (areas, GlfxArea, i));

    if (line.area.width >= CELL)
      g_array_append_val (lines, line);
    else
      clear_line (&line);
  }
  return lines;
}

static gboolean
matches_at (const GlfxLine *a, const GlfxLine *b, gint shift)
{
  const gint end = MIN (a->area.width, b->area.width - shift);
  /* What a codec's noise gives a stretch with no ink. */
  const gfloat noise = STRETCH * INK * INK * 2;

  for (gint start = MAX (0, -shift); start < end; start += STRETCH) {
    gfloat error = 0, energy = 0;

    for (gint x = start; x < MIN (start + STRETCH, end); x++) {
      const gfloat one = a->profile[x], other = b->profile[x + shift];

      error += (one - other) * (one - other);
      energy += (one * one + other * other) / 2;
    }
    if (error > MAX_ERROR * energy + noise)
      return FALSE;
  }
  return TRUE;
}

gboolean
glfx_line_is_like (const GlfxLine *a, const GlfxLine *b)
{
  if (ABS (a->area.width - b->area.width) > SLACK || ABS (a->area.height - b->area.height) > SLACK)
    return FALSE;
  for (gint shift = -SLACK; shift <= SLACK; shift++) {
    if (matches_at (a, b, shift))
      return TRUE;
  }
  return FALSE;
}
