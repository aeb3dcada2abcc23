#include "vision/screen/readings.h"

#include <math.h>

#include "vision/screen/reader.h"

enum {
  /* Lines that are not on the screen are forgotten past this many, the oldest first. */
  MAX_READINGS = 4096,
  /* In pixels. A line's bounds lack what has no edges along the rows, such as an underscore. */
  PADDING = 3,
  /* A column has ink if its brightness varies by more than this many codes. */
  INK = 48,
};
/* In seconds. A line is first read as it appears, when a codec blurs it most, so it is read once
 * more after it has stood still this long. */
#define SETTLING_TIME 0.3

typedef struct GlfxReadJob {
  const GlfxReadings *owner;
  GlfxJobs jobs;
  GlfxGrey picture;
  /* The column of `picture` at which the line starts. */
  gint left;
  GArray *spans;
  gboolean is_blank;
  /* Atomic. */
  gint is_done;
} Job;

struct GlfxReadings {
  const GlfxRules *rules;
  GlfxReader *reader;
  /* Of GlfxReading, and of GlfxShownLine. */
  GPtrArray *known;
  GArray *shown;
  gdouble last_time;
};

static gboolean
has_ink (GlfxGrey picture, gint x)
{
  gint least = G_MAXUINT8, most = 0;

  for (gint y = PADDING; x >= 0 && x < picture.width && y < picture.height - PADDING; y++) {
    least = MIN (least, glfx_grey_get_row (picture, y)[x]);
    most = MAX (most, glfx_grey_get_row (picture, y)[x]);
  }
  return most - least > INK;
}

/* Goes on from column @x until the ink has a gap. */
static gint
reach_gap (GlfxGrey picture, gint x, gint step)
{
  while (has_ink (picture, x) || has_ink (picture, x + step))
    x += step;
  return x;
}

/* Tesseract's bounds of a word may fall short, so a secret reaches to the words beside it, and
 * never ends inside a letter. */
static GlfxSpan
locate (const Job *job, const GArray *words, GlfxSecret secret)
{
  GlfxSpan span = { secret.kind, 0, job->picture.width };
  gint left = G_MAXINT, right = G_MININT;

  for (guint i = 0; i < words->len; i++) {
    const GlfxWord *word = &g_array_index (words, GlfxWord, i);

    if (word->end <= secret.start) {
      span.left = word->right;
    } else if (word->start >= secret.end) {
      span.right = MIN (span.right, word->left);
    } else {
      left = MIN (left, word->left);
      right = MAX (right, word->right);
    }
  }
  span.left = reach_gap (job->picture, MIN (span.left + PADDING, left), -1) - job->left;
  span.right = reach_gap (job->picture, MAX (span.right - PADDING, right), 1) - job->left;
  return span;
}

static gboolean
run_job (gpointer data, GError **error)
{
  Job *job = data;
  g_autoptr (GArray) words = g_array_new (FALSE, FALSE, sizeof (GlfxWord));
  g_autofree gchar *text = glfx_reader_read (job->owner->reader, job->picture, words);
  g_autoptr (GArray) secrets = glfx_rules_apply (job->owner->rules, text);

  for (guint i = 0; i < secrets->len; i++) {
    const GlfxSpan span = locate (job, words, g_array_index (secrets, GlfxSecret, i));

    g_array_append_val (job->spans, span);
  }
  job->is_blank = !g_regex_match_simple ("\\w", text, 0, 0);
  g_atomic_int_set (&job->is_done, TRUE);
  return TRUE;
}

static void
job_free (Job *job)
{
  glfx_jobs_cancel (&job->jobs);
  glfx_grey_clear (&job->picture);
  g_array_unref (job->spans);
  g_free (job);
}

static void
reading_free (gpointer data)
{
  GlfxReading *reading = data;

  g_clear_pointer (&reading->job, job_free);
  g_clear_pointer (&reading->spans, g_array_unref);
  g_free (reading->line.profile);
  g_free (reading);
}

GlfxReadings *
glfx_readings_new (const GlfxRules *rules, const gchar *language, GError **error)
{
  GlfxReader *reader = glfx_reader_new (language, error);

  if (!reader)
    return NULL;
  return g_memdup2 (&(GlfxReadings){ rules, reader, g_ptr_array_new_with_free_func (reading_free),
                        g_array_new (FALSE, FALSE, sizeof (GlfxShownLine)) },
      sizeof (GlfxReadings));
}

void
glfx_readings_free (GlfxReadings *self)
{
  g_array_unref (self->shown);
  g_ptr_array_unref (self->known);
  glfx_reader_free (self->reader);
  g_free (self);
}

static gint
compare_ages (gconstpointer a, gconstpointer b)
{
  const GlfxReading *const *one = a, *const *other = b;

  return ((*one)->last_seen < (*other)->last_seen) - ((*one)->last_seen > (*other)->last_seen);
}

/* Drops the lines that have left the screen unread, as they have no result to reuse, and the oldest
 * beyond MAX_READINGS. */
static void
forget (GlfxReadings *self, gdouble time)
{
  g_ptr_array_sort (self->known, compare_ages);
  for (guint i = self->known->len; i-- > 0;) {
    const GlfxReading *reading = self->known->pdata[i];

    if (reading->last_seen < time && (i >= MAX_READINGS || !reading->spans))
      g_ptr_array_remove_index_fast (self->known, i);
  }
}

/* Finds the frame's lines among those that are known. Returns whether any has moved. */
static gboolean
recognise_lines (GlfxReadings *self, GlfxGrey frame, gdouble time)
{
  g_autoptr (GArray) lines = glfx_lines_find (frame);
  gboolean scrolls = FALSE;

  g_array_set_size (self->shown, 0);
  for (guint i = 0; i < lines->len; i++) {
    GlfxLine *line = &g_array_index (lines, GlfxLine, i);
    GlfxReading *reading = NULL;

    for (guint k = 0; !reading && k < self->known->len; k++)
      reading = glfx_line_is_like (line, &((GlfxReading *) self->known->pdata[k])->line)
          ? self->known->pdata[k]
          : NULL;
    if (!reading) {
      reading = g_new (GlfxReading, 1);
      *reading = (GlfxReading){ { line->area, g_steal_pointer (&line->profile) }, time,
        .still_since = time };
      g_ptr_array_add (self->known, reading);
    } else if (reading->last_seen < time &&
        !glfx_area_contains (glfx_area_grow (reading->line.area, 1, 1), line->area)) {
      scrolls |= reading->last_seen == self->last_time;
      reading->still_since = time;
      reading->line.area.x = line->area.x;
      reading->line.area.y = line->area.y;
    }
    reading->last_seen = time;
    g_array_append_vals (self->shown, &(GlfxShownLine){ line->area, reading }, 1);
  }
  forget (self, time);
  return scrolls;
}

static void
start_reading (GlfxReadings *self, GlfxGrey frame, GlfxShownLine line)
{
  const GlfxArea area = glfx_area_intersect (
      glfx_area_grow (line.area, PADDING, PADDING), glfx_grey_get_area (frame));
  Job *job = line.reading->job = g_new (Job, 1);

  *job = (Job){ self, .picture = glfx_grey_copy (glfx_grey_crop (frame, area)),
    .left = line.area.x - area.x, .spans = g_array_new (FALSE, FALSE, sizeof (GlfxSpan)) };
  glfx_jobs_start (&job->jobs, run_job, job);
}

/* The spans of a second reading are added to those of the first, so a secret that either finds is
 * covered. */
static void
finish_reading (GlfxReading *reading)
{
  Job *job = g_steal_pointer (&reading->job);

  glfx_jobs_finish (&job->jobs, NULL);
  reading->is_blank = job->is_blank && (reading->is_blank || !reading->spans);
  if (reading->spans)
    g_array_append_vals (reading->spans, job->spans->data, job->spans->len);
  else
    reading->spans = g_array_ref (job->spans);
  reading->n_reads++;
  job_free (job);
}

const GArray *
glfx_readings_update (
    GlfxReadings *self, GlfxGrey frame, gboolean has_changed, gdouble time, GlfxReadMode mode)
{
  /* While a page scrolls, the line at its edge looks different in each frame. So a new line is then
   * read only once it has been seen twice. */
  const gboolean defers_new_lines =
      has_changed && recognise_lines (self, frame, time) && mode != GLFX_READ_ALL;

  for (guint i = 0; i < self->shown->len; i++) {
    const GlfxShownLine *line = &g_array_index (self->shown, GlfxShownLine, i);
    GlfxReading *reading = line->reading;

    reading->last_seen = time;
    reading->n_sightings++;
    if (!reading->job &&
        (reading->n_reads == 0 ? !defers_new_lines || reading->n_sightings > 1
                               : reading->n_reads == 1 && !reading->is_blank &&
                    time - reading->still_since >= SETTLING_TIME))
      start_reading (self, frame, *line);
  }
  for (guint i = 0; i < self->shown->len; i++) {
    GlfxReading *reading = g_array_index (self->shown, GlfxShownLine, i).reading;

    if (reading->job && (mode != GLFX_READ_LATER || g_atomic_int_get (&reading->job->is_done)))
      finish_reading (reading);
  }
  self->last_time = time;
  return self->shown;
}
