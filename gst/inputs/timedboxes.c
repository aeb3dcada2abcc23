#include "inputs/timedboxes.h"

#include <math.h>

/* Aspect ratios that differ by less than this fraction count as the same, rounded differently. */
#define SAME_ASPECT 0.02

static gint
compare_starts (gconstpointer a, gconstpointer b)
{
  const GlfxTimedBox *first = a, *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

/* The rows, sorted by start, are an implicit interval tree: the middle row of a range is its root,
 * and the two halves are its subtrees. This sets each root's `latest`, and returns that of the
 * range. */
static gdouble
note_latest (GlfxTimedBox *rows, guint first, guint end)
{
  if (first == end)
    return 0;

  const guint middle = (first + end) / 2;
  GlfxTimedBox *row = &rows[middle];
  const gdouble before = note_latest (rows, first, middle),
                after = note_latest (rows, middle + 1, end);

  return row->latest =
             MAX (MAX (before, after), MAX (row->end, row->next ? rows[row->next].start : 0));
}

void
glfx_timed_boxes_index (GArray *rows, guint n_tracks)
{
  g_autofree guint *following = g_new0 (guint, n_tracks + 1);

  g_array_sort (rows, compare_starts);
  for (guint i = rows->len; i-- > 0;) {
    GlfxTimedBox *row = &g_array_index (rows, GlfxTimedBox, i);

    row->next = row->track ? following[row->track] : 0;
    following[row->track] = i;
    row->followed_line = row->is_followed ? row->line
        : i + 1 < rows->len               ? row[1].followed_line
                                          : 0;
  }
  note_latest ((gpointer) rows->data, 0, rows->len);
}

guint
glfx_timed_boxes_find_followed (const GArray *rows)
{
  return rows->len > 0 ? g_array_index (rows, GlfxTimedBox, 0).followed_line : 0;
}

typedef struct {
  const GlfxTimedBox *rows;
  GlfxInterval when;
  const GlfxStage *stage;
  gboolean hides;
  GArray *boxes;
  const GlfxTimedBox *useless;
} Search;

/* How far the aspect ratio that @row was measured on is from that of @frame: |log (a / b)|. */
static gdouble
compare_aspect (const GlfxTimedBox *row, GlfxRect frame)
{
  return fabs (log (
      row->measured_on[GLFX_X] * frame.max[GLFX_Y] / row->measured_on[GLFX_Y] / frame.max[GLFX_X]));
}

gboolean
glfx_timed_box_is_astray (const GlfxTimedBox *row, const GlfxStage *stage)
{
  return row->measured_on[GLFX_X] > 0 && stage->spread > 0 &&
      MIN (compare_aspect (row, stage->input), compare_aspect (row, stage->frame)) > SAME_ASPECT;
}

/* A row that was measured on the element's input moves with the picture, as a detector's box does.
 */
static GlfxRect
place (const Search *search, const GlfxTimedBox *row)
{
  const GlfxStage *stage = search->stage;
  const GlfxRect own = { .max = { row->measured_on[GLFX_X], row->measured_on[GLFX_Y] } };
  const gdouble spread = search->hides ? stage->spread : 0;

  if (glfx_rect_is_empty (own) || compare_aspect (row, stage->input) > SAME_ASPECT ||
      (glfx_rect_equal (own, stage->frame) && !glfx_rect_equal (own, stage->input)))
    return glfx_lengths_to_rect (row->box, stage->frame);
  return glfx_rect_grow (
      glfx_stage_map (stage, glfx_lengths_to_rect (row->box, stage->input)), spread, spread);
}

/* Appends the row's box if it shows. Between two rows of a track, the box is interpolated. */
static void
visit (Search *search, const GlfxTimedBox *row)
{
  const GlfxTimedBox *next = row->next ? &search->rows[row->next] : NULL;
  GlfxRect box = place (search, row);

  if (!glfx_interval_meets (search->when, row->start, row->end)) {
    if (!next || next->start <= row->end ||
        !glfx_interval_meets (search->when, row->end, next->start))
      return;

    const GlfxRect goal = place (search, next);
    const gdouble fraction =
        CLAMP ((search->when.start - row->end) / (next->start - row->end), 0, 1);
    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      box.min[axis] += fraction * (goal.min[axis] - box.min[axis]);
      box.max[axis] += fraction * (goal.max[axis] - box.max[axis]);
    }
  }
  if ((!row->track && glfx_rect_is_empty (glfx_rect_intersect (box, search->stage->frame))) ||
      glfx_lengths_are_fractions (row->box, G_N_ELEMENTS (row->box)) ||
      glfx_timed_box_is_astray (row, search->stage))
    search->useless = row;
  g_array_append_val (search->boxes, box);
}

/* Visits the rows that may show, and skips each subtree that ends too early or starts too late. */
static void
descend (Search *search, guint first, guint end)
{
  const guint middle = (first + end) / 2;

  /* A row may end a rounding error before the one frame that it means. */
  if (first == end || search->rows[middle].latest < search->when.start - 0.001)
    return;
  descend (search, first, middle);
  if (search->rows[middle].start < search->when.end) {
    visit (search, &search->rows[middle]);
    descend (search, middle + 1, end);
  }
}

const GlfxTimedBox *
glfx_timed_boxes_find (
    const GArray *rows, GlfxInterval when, const GlfxStage *stage, gboolean hides, GArray *boxes)
{
  Search search = { (gconstpointer) rows->data, when, stage, hides, boxes };

  descend (&search, 0, rows->len);
  return search.useless;
}
