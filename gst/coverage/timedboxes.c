#include "coverage/timedboxes.h"

static gint
compare_starts (gconstpointer a, gconstpointer b)
{
  const GlfxTimedBox *first = a, *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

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
  }
  note_latest ((gpointer) rows->data, 0, rows->len);
}

typedef struct {
  const GlfxTimedBox *rows;
  GlfxInterval when;
  GlfxRect frame;
  GArray *boxes;
  const GlfxTimedBox *stray;
} Search;

static void
visit (Search *search, const GlfxTimedBox *row)
{
  const GlfxTimedBox *next = row->next ? &search->rows[row->next] : NULL;
  GlfxRect box = glfx_lengths_to_rect (row->box, search->frame);

  if (!glfx_interval_meets (search->when, row->start, row->end)) {
    if (!next || next->start <= row->end ||
        !glfx_interval_meets (search->when, row->end, next->start))
      return;

    const GlfxRect goal = glfx_lengths_to_rect (next->box, search->frame);
    const gdouble share = CLAMP ((search->when.start - row->end) / (next->start - row->end), 0, 1);
    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      box.min[axis] += share * (goal.min[axis] - box.min[axis]);
      box.max[axis] += share * (goal.max[axis] - box.max[axis]);
    }
  }
  if (!row->track && glfx_rect_is_empty (glfx_rect_intersect (box, search->frame)))
    search->stray = row;
  g_array_append_val (search->boxes, box);
}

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
glfx_timed_boxes_find (const GArray *rows, GlfxInterval when, GlfxRect frame, GArray *boxes)
{
  Search search = { (gconstpointer) rows->data, when, frame, boxes };

  descend (&search, 0, rows->len);
  return search.stray;
}
