#include "review/glides.h"

#include <math.h>

#include "report.h"

#define HEADER "start,end,x,y,width,height,track,label,frame-width,frame-height,confidence\n"
#define MAX_ROWS 1000000

/* An edge of a gliding box may lie beyond the track's by this fraction of the shorter side, or by a
 * pixel if that is more. */
#define SLACK 0.1
/* In pixels. It makes up for times that are rounded to a ten-thousandth of a second. */
#define PADDING 0.1

/* One straight glide over a run of samples. */
typedef struct {
  const BoxLog *box_log;
  const Sample *samples;
  guint count;
  Row ends[2];
} Glide;

static gdouble
get_time (const Glide *self, guint index)
{
  return round (g_array_index (self->box_log->times, gint64, self->samples[index].frame) / 1e5) /
      1e4;
}

/* Returns an edge's coordinate, negated for the left and top so that greater is always further
 * out. */
static gdouble
get_edge (const Sample *sample, GlfxAxis axis, gboolean is_max)
{
  return is_max ? sample->box.max[axis] : -sample->box.min[axis];
}

/* Fits a least-squares line to one edge over time, shifts it outward until no sample lies beyond
 * it, and writes it into `ends`. Returns its greatest distance from a sample. */
static gdouble
fit_edge (Glide *self, GlfxAxis axis, gboolean is_max)
{
  gdouble mean_time = 0, variance = 0, covariance = 0, least = INFINITY, most = -INFINITY;

  for (guint i = 0; i < self->count; i++)
    mean_time += get_time (self, i) / self->count;
  for (guint i = 0; i < self->count; i++) {
    const gdouble time = get_time (self, i) - mean_time;

    variance += time * time;
    covariance += time *
        (get_edge (&self->samples[i], axis, is_max) - get_edge (self->samples, axis, is_max));
  }

  const gdouble slope = variance > 0 ? covariance / variance : 0;
  for (guint i = 0; i < self->count; i++) {
    const gdouble offset = get_edge (&self->samples[i], axis, is_max) - slope * get_time (self, i);

    least = MIN (least, offset);
    most = MAX (most, offset);
  }
  for (Row *row = self->ends; row < self->ends + G_N_ELEMENTS (self->ends); row++) {
    const gdouble edge =
        ceil (100 * (most + slope * row->time + (slope != 0) * PADDING) - 1e-6) / 100;

    (is_max ? row->box.max : row->box.min)[axis] = is_max ? edge : -edge;
  }
  return most - least;
}

/* Fits a glide to the first @count samples. Returns whether they are of successive frames and the
 * glide stays within the slack. */
static gboolean
fit (Glide *self, guint count)
{
  gdouble side = INFINITY, confidence = 0, worst = 0;

  self->count = count;
  for (const Sample *sample = self->samples; sample < self->samples + count; sample++) {
    side = MIN (side,
        MIN (glfx_rect_get_size (sample->box, GLFX_X), glfx_rect_get_size (sample->box, GLFX_Y)));
    confidence = MAX (confidence, sample->confidence);
  }
  self->ends[0] = (Row){ get_time (self, 0), confidence };
  self->ends[1] = (Row){ get_time (self, count - 1), confidence };
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    worst = fmax (worst, fmax (fit_edge (self, axis, FALSE), fit_edge (self, axis, TRUE)));
  return self->samples[count - 1].frame - self->samples->frame == count - 1 &&
      worst <= MAX (SLACK * side, 1);
}

/* Fits as long a glide as it can find, by exponential search: it doubles the length until that
 * fails, and then bisects. */
static void
fit_longest (Glide *self, guint n_left)
{
  guint good = 1, bad = n_left + 1;

  while (bad - good > 1) {
    const guint count = bad > n_left ? MIN (2 * good, n_left) : (good + bad) / 2;

    *(fit (self, count) ? &good : &bad) = count;
  }
  fit (self, good);
}

GArray *
glides_fit (const BoxLog *box_log, const Track *track)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint first = 0; first < track->samples->len;) {
    Glide glide = { box_log, &g_array_index (track->samples, Sample, first) };

    fit_longest (&glide, track->samples->len - first);
    g_array_append_vals (rows, glide.ends, MIN (glide.count, G_N_ELEMENTS (glide.ends)));
    first += glide.count;
  }
  return rows;
}

gboolean
glides_save (const BoxLog *box_log, const Draft *draft, GError **error)
{
  g_autoptr (GString) file = g_string_new (HEADER);
  guint n_rows = 0;

  for (guint i = 0; i < box_log->tracks->len; i++) {
    const Track *track = box_log->tracks->pdata[i];
    g_autoptr (GArray) rows = glides_fit (box_log, track);

    for (guint r = 0; r < rows->len; r++) {
      const Row *row = &g_array_index (rows, Row, r);

      g_string_append_printf (file, "%.4f,,%.2f,%.2f,%.2f,%.2f,%u,%s,%d,%d,%.2f\n", row->time,
          row->box.min[GLFX_X], row->box.min[GLFX_Y], glfx_rect_get_size (row->box, GLFX_X),
          glfx_rect_get_size (row->box, GLFX_Y), i + 1, track->label, box_log->width,
          box_log->height, row->confidence);
    }
    n_rows += rows->len;
  }
  if (n_rows > MAX_ROWS)
    say ("the box file has over 1,000,000 rows, and must be split to be read");
  return draft_write (draft, file, error);
}
