#include "review/census.h"

#include <gst/video/video.h>

#include "report.h"

#define HEADER "start,end,x,y,width,height,track,label,frame-width,frame-height,confidence\n"

#define MAX_ROWS 1000000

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
  const gdouble margin = self->job->needs.margin;
  const gdouble box[] = { found->x - margin * found->w, found->y - margin * found->h,
    (1 + 2 * margin) * found->w, (1 + 2 * margin) * found->h };
  gdouble confidence = 0;

  gst_structure_get_double (
      gst_video_region_of_interest_meta_get_param (found, "detection"), "confidence", &confidence);
  add_number (self->box_file, "%.4f", time, ",,");
  for (gsize i = 0; i < G_N_ELEMENTS (box); i++)
    add_number (self->box_file, "%.2f", box[i], ",");
  g_string_append_printf (self->box_file, "%u,%s,%d,%d,", track,
      g_quark_to_string (found->roi_type), info->width, info->height);
  add_number (self->box_file, "%.2f", confidence, "\n");
  self->n_rows++;
}

static void
count_label (Census *self, Label label, GstSample *sample, gdouble time)
{
  gboolean has_any = FALSE;
  gpointer state = NULL;
  GstVideoInfo info;

  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (gst_sample_get_buffer (sample),
                           &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));) {
    GstVideoRegionOfInterestMeta *found = (GstVideoRegionOfInterestMeta *) meta;
    gpointer id = GINT_TO_POINTER (found->id);

    if (found->roi_type != g_quark_from_static_string (label_names[label]))
      continue;
    has_any = TRUE;
    if (!g_hash_table_contains (self->tracks[label], id))
      g_hash_table_insert (self->tracks[label], id, GUINT_TO_POINTER (++self->n_tracks));
    if (self->box_file)
      add_row (self, time, found, GPOINTER_TO_UINT (g_hash_table_lookup (self->tracks[label], id)),
          &info);
  }
  self->n_frames_with[label] += has_any;
}

static void
count (Census *self, GstSample *sample)
{
  const GstBuffer *frame = gst_sample_get_buffer (sample);
  const gdouble time = frame->pts / 1e9, end = (frame->pts + frame->duration) / 1e9;

  if (time >= self->job->needs.end ||
      end <= MAX (self->job->needs.start, self->job->start / 1e9) + 1e-3)
    return;
  self->n_frames++;
  for (Label label = 0; label < N_LABELS; label++) {
    if (self->job->needs.takes[label] || self->job->needs.takes_all)
      count_label (self, label, sample, time);
  }
}

void
census_attach (Census *self, GstElement *bin, const Job *job)
{
  *self = (Census){ job, .box_file = job->box_file ? g_string_new (HEADER) : NULL };
  for (Label label = 0; label < N_LABELS; label++)
    self->tracks[label] = g_hash_table_new (NULL, NULL);
  g_signal_connect_swapped (bin, "analysed", G_CALLBACK (count), self);
}

void
census_print (const Census *self)
{
  static const gchar *const plurals[N_LABELS] = { "faces", "people" };
  const gchar *frames = self->n_frames == 1 ? "frame" : "frames";
  g_autofree gchar *prefix =
      self->job->label ? g_strconcat (self->job->label, ": ", NULL) : g_strdup ("");

  if (self->n_rows > MAX_ROWS)
    say ("the box file has over 1,000,000 rows, and must be split to be read");
  for (Label label = 0; label < N_LABELS; label++) {
    const guint n_found = g_hash_table_size (self->tracks[label]);

    if (n_found > 0)
      say ("%scovered %u %s in %u of %u %s; check the result before you publish it", prefix,
          n_found, n_found == 1 ? label_names[label] : plurals[label], self->n_frames_with[label],
          self->n_frames, frames);
    else if (self->job->needs.takes[label])
      say ("%sfound no %s in %u %s", prefix, label_names[label], self->n_frames, frames);
  }
}

void
census_clear (Census *self)
{
  for (Label label = 0; label < N_LABELS; label++)
    g_clear_pointer (&self->tracks[label], g_hash_table_unref);
  if (self->box_file)
    g_string_free (self->box_file, TRUE);
}
