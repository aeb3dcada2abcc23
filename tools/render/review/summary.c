#include "review/summary.h"

#include "report.h"

/* At most this many of the spans in which something was lost are listed. */
#define MAX_TOLD 12

static void
add_time (GString *text, const gchar *before, gint64 time)
{
  const gint64 hundredths = (time + 5 * GST_MSECOND) / (10 * GST_MSECOND);

  g_string_append_printf (text, "%s%d:%02d.%02d", before, (gint) (hundredths / 6000),
      (gint) (hundredths / 100 % 60), (gint) (hundredths % 100));
}

static void
print_losses (const GArray *moments, const gchar *label, const gchar *prefix)
{
  g_autoptr (GString) times = g_string_new (NULL);
  guint count = 0;
  gint64 end = 0;

  for (guint i = 0; i < moments->len; i++) {
    const Moment *moment = &g_array_index (moments, Moment, i);

    if (moment->kind != MOMENT_LOSS ||
        g_ascii_strcasecmp (g_quark_to_string (moment->label), label) != 0)
      continue;
    end = moment->span.to;
    if (count++ < MAX_TOLD) {
      add_time (times, count > 1 ? ", " : "", moment->span.from);
      add_time (times, "-", end);
    }
  }
  if (count > MAX_TOLD) {
    g_string_append_printf (times, ", and %u more times up to", count - MAX_TOLD);
    add_time (times, " ", end);
  }
  if (count > 0)
    say ("%slost sight of roi=%s at %s; look at those times", prefix, label, times->str);
}

/* Only faces and people are counted, because only there does a track stand for one thing. */
static gchar *
name_things (const Tally *tally)
{
  const guint count = g_hash_table_size (tally->tracks);
  const gchar *plural = g_str_equal (tally->label, "face") ? "faces"
      : g_str_equal (tally->label, "person")               ? "people"
                                                           : NULL;

  return plural ? g_strdup_printf ("%u %s", count, count == 1 ? tally->label : plural)
                : g_strconcat ("roi=", tally->label, NULL);
}

void
summary_print (const BoxLog *box_log)
{
  const Job *job = box_log->job;
  const guint n_frames = box_log->times->len;
  const gchar *frames = n_frames == 1 ? "frame" : "frames";
  g_autofree gchar *prefix = job->label ? g_strconcat (job->label, ": ", NULL) : g_strdup ("");

  for (guint i = 0; i < box_log->tallies->len; i++) {
    const Tally *tally = box_log->tallies->pdata[i];
    const gboolean is_covered =
        labels_have (job->needs.covered, tally->label) || labels_have (job->needs.covered, "*");
    g_autofree gchar *things = name_things (tally);

    if (tally->n_frames > 0)
      say ("%s%s %s in %u of %u %s%s", prefix, is_covered ? "covered" : "found", things,
          tally->n_frames, n_frames, frames,
          is_covered ? "; check the result before you publish it" : "");
    else if (tally->is_named)
      say ("%sfound no %s in %u %s", prefix, tally->label, n_frames, frames);
  }
  for (guint i = 0; i < box_log->tallies->len; i++) {
    const Tally *tally = box_log->tallies->pdata[i];

    print_losses (box_log->moments.all, tally->label, prefix);
  }
}
