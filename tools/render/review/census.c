#include "review/census.h"

#include <gst/video/video.h>

#include "report.h"

#define HEADER "start,end,x,y,width,height,track,label,frame-width,frame-height,confidence\n"

#define MAX_ROWS 1000000
/* Of the spans in which something was lost, so many are told. */
#define MAX_TOLD 12
/* Spans that are closer together are told as one. */
#define LEAST_GAP (GST_SECOND / 4)

typedef struct {
  gchar *label;
  /* An effect names it, and does not only take it with roi=*. */
  gboolean is_named;
  /* From each id to its number, which no other label has. */
  GHashTable *tracks;
  /* How many frames have had a box, and the number of the last. */
  guint n_frames, last_frame;
  /* Of Span: when what is followed under this label was lost. */
  GArray *losses;
} Tally;

static void
tally_free (gpointer data)
{
  Tally *tally = data;

  g_free (tally->label);
  g_hash_table_unref (tally->tracks);
  g_array_unref (tally->losses);
  g_free (tally);
}

static gboolean
has_label (gconstpointer tally, gconstpointer label)
{
  return g_ascii_strcasecmp (((const Tally *) tally)->label, label) == 0;
}

/* NULL if the effects do not take this label. */
static Tally *
find_tally (Census *self, const gchar *label, gboolean is_named)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (self->tallies, label, has_label, &index))
    return self->tallies->pdata[index];
  if (!is_named && !self->job->needs.takes_all)
    return NULL;
  g_ptr_array_add (self->tallies,
      g_memdup2 (&(Tally){ g_ascii_strdown (label, -1), is_named, g_hash_table_new (NULL, NULL),
                     .losses = g_array_new (FALSE, FALSE, sizeof (Span)) },
          sizeof (Tally)));
  return self->tallies->pdata[self->tallies->len - 1];
}

/* With a point in any locale. */
static void
add_number (GString *file, const gchar *format, gdouble number, const gchar *after)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (file, "%s%s", g_ascii_formatd (text, sizeof text, format, number), after);
}

/* A box file's boxes get no margin, so it is written into them. */
static void
add_row (Census *self, gdouble time, GstVideoRegionOfInterestMeta *found, guint track,
    const GstVideoInfo *info)
{
  const GstStructure *details = gst_video_region_of_interest_meta_get_param (found, "detection");
  gdouble confidence = 0, needless = 0;

  gst_structure_get_double (details, "confidence", &confidence);
  gst_structure_get_double (details, "margin", &needless);

  const gdouble margin = MAX (self->job->needs.margin - needless, 0);
  const gdouble box[] = { found->x - margin * found->w, found->y - margin * found->h,
    (1 + 2 * margin) * found->w, (1 + 2 * margin) * found->h };
  add_number (self->box_file, "%.4f", time, ",,");
  for (gsize i = 0; i < G_N_ELEMENTS (box); i++)
    add_number (self->box_file, "%.2f", box[i], ",");
  if (track > 0)
    g_string_append_printf (self->box_file, "%u", track);
  g_string_append_printf (
      self->box_file, ",%s,%d,%d,", g_quark_to_string (found->roi_type), info->width, info->height);
  add_number (self->box_file, "%.2f", confidence, "\n");
  self->n_rows++;
}

static void
count_box (
    Census *self, GstVideoRegionOfInterestMeta *found, gdouble time, const GstVideoInfo *info)
{
  Tally *tally = find_tally (self, g_quark_to_string (found->roi_type), FALSE);
  gpointer id = GINT_TO_POINTER (found->id);

  if (!tally)
    return;
  tally->n_frames += tally->last_frame != self->n_frames;
  tally->last_frame = self->n_frames;
  if (id && !g_hash_table_contains (tally->tracks, id))
    g_hash_table_insert (tally->tracks, id, GUINT_TO_POINTER (++self->n_tracks));
  if (self->box_file)
    add_row (self, time, found, GPOINTER_TO_UINT (g_hash_table_lookup (tally->tracks, id)), info);
}

static void
note_loss (Census *self, const GstStructure *mark, Span shown)
{
  gboolean is_lost = FALSE;
  Tally *tally = gst_structure_get_boolean (mark, "lost", &is_lost) && is_lost
      ? find_tally (self, gst_structure_get_string (mark, "label"), FALSE)
      : NULL;
  Span *last = tally && tally->losses->len > 0
      ? &g_array_index (tally->losses, Span, tally->losses->len - 1)
      : NULL;

  if (last && last->to + LEAST_GAP >= shown.from)
    last->to = shown.to;
  else if (tally)
    g_array_append_val (tally->losses, shown);
}

static void
count (Census *self, GstSample *sample)
{
  GstBuffer *frame = gst_sample_get_buffer (sample);
  const Span shown = { frame->pts, frame->pts + frame->duration };
  gpointer state = NULL;
  GstVideoInfo info;

  if (shown.from / 1e9 >= self->job->needs.end ||
      shown.to / 1e9 <= MAX (self->job->needs.start, self->job->start / 1e9) + 1e-3)
    return;
  self->n_frames++;
  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (frame, &state));) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      count_box (self, (GstVideoRegionOfInterestMeta *) meta, shown.from / 1e9, &info);
    else if (gst_meta_info_is_custom (meta->info) &&
        gst_custom_meta_has_name ((GstCustomMeta *) meta, "GlfxMarkMeta"))
      note_loss (self, gst_custom_meta_get_structure ((GstCustomMeta *) meta), shown);
  }
}

void
census_attach (Census *self, GstElement *bin, const Job *job)
{
  *self = (Census){ job, g_ptr_array_new_with_free_func (tally_free),
    .box_file = job->box_file ? g_string_new (HEADER) : NULL };
  for (guint i = 0; i < job->needs.labels->len; i++)
    find_tally (self, job->needs.labels->pdata[i], TRUE);
  g_signal_connect_swapped (bin, "analysed", G_CALLBACK (count), self);
}

static void
add_time (GString *text, const gchar *before, gint64 time)
{
  const gint64 hundredths = (time + 5 * GST_MSECOND) / (10 * GST_MSECOND);

  g_string_append_printf (text, "%s%d:%02d.%02d", before, (gint) (hundredths / 6000),
      (gint) (hundredths / 100 % 60), (gint) (hundredths % 100));
}

static void
print_losses (const Tally *tally, const gchar *prefix)
{
  g_autoptr (GString) times = g_string_new (NULL);

  for (guint i = 0; i < MIN (tally->losses->len, MAX_TOLD); i++) {
    add_time (times, i > 0 ? ", " : "", g_array_index (tally->losses, Span, i).from);
    add_time (times, "-", g_array_index (tally->losses, Span, i).to);
  }
  if (tally->losses->len > MAX_TOLD) {
    g_string_append_printf (times, ", and %u more times up to", tally->losses->len - MAX_TOLD);
    add_time (times, " ", g_array_index (tally->losses, Span, tally->losses->len - 1).to);
  }
  if (times->len > 0)
    say ("%slost sight of roi=%s at %s; look at those times", prefix, tally->label, times->str);
}

/* Only a head or a body is one thing that is worth counting. */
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
census_print (const Census *self)
{
  const gchar *frames = self->n_frames == 1 ? "frame" : "frames";
  g_autofree gchar *prefix =
      self->job->label ? g_strconcat (self->job->label, ": ", NULL) : g_strdup ("");

  if (self->n_rows > MAX_ROWS)
    say ("the box file has over 1,000,000 rows, and must be split to be read");
  for (guint i = 0; i < self->tallies->len; i++) {
    const Tally *tally = self->tallies->pdata[i];
    g_autofree gchar *things = name_things (tally);

    if (tally->n_frames > 0)
      say ("%scovered %s in %u of %u %s; check the result before you publish it", prefix, things,
          tally->n_frames, self->n_frames, frames);
    else if (tally->is_named)
      say ("%sfound no %s in %u %s", prefix, tally->label, self->n_frames, frames);
  }
  for (guint i = 0; i < self->tallies->len; i++)
    print_losses (self->tallies->pdata[i], prefix);
}

void
census_clear (Census *self)
{
  g_clear_pointer (&self->tallies, g_ptr_array_unref);
  if (self->box_file)
    g_string_free (self->box_file, TRUE);
}
