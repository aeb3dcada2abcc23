#include "census.h"

#include <gst/video/video.h>
#include <stdio.h>

#define HEADER "start,end,x,y,width,height,track,label,frame-width,frame-height,confidence\n"

enum {
  MAX_ROWS = 1000000
};

static void
add_text (GByteArray *file, const gchar *text)
{
  g_byte_array_append (file, (const guint8 *) text, strlen (text));
}

/* With a point in any locale. */
static void
add_number (GByteArray *file, const gchar *format, gdouble number, const gchar *after)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  add_text (file, g_ascii_formatd (text, sizeof text, format, number));
  add_text (file, after);
}

/* A box file's boxes get no margin, so it is written into them. */
static void
add_row (Census *self, gdouble time, GstVideoRegionOfInterestMeta *found, guint track,
    const GstVideoInfo *info)
{
  const gdouble margin = self->needs.margin;
  const gdouble box[] = { found->x - margin * found->w, found->y - margin * found->h,
    (1 + 2 * margin) * found->w, (1 + 2 * margin) * found->h };
  g_autofree gchar *rest = g_strdup_printf (
      "%u,%s,%d,%d,", track, g_quark_to_string (found->roi_type), info->width, info->height);
  gdouble confidence = 0;

  gst_structure_get_double (
      gst_video_region_of_interest_meta_get_param (found, "detection"), "confidence", &confidence);
  add_number (self->box_file, "%.4f", time, ",,");
  for (gsize i = 0; i < G_N_ELEMENTS (box); i++)
    add_number (self->box_file, "%.2f", box[i], ",");
  add_text (self->box_file, rest);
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
  const GstSegment *segment = gst_sample_get_segment (sample);
  const GstClockTime pts =
      GST_BUFFER_PTS_IS_VALID (frame) ? MAX (frame->pts, segment->start) : segment->start;
  const gdouble time =
      (gdouble) gst_segment_to_stream_time (segment, segment->format, pts) / GST_SECOND;

  if (time >= self->needs.end ||
      time + (gdouble) frame->duration / GST_SECOND <= self->needs.start + 1e-3)
    return;
  self->n_frames++;
  for (Label label = 0; label < N_LABELS; label++) {
    if (self->needs.takes[label] || self->needs.takes_all)
      count_label (self, label, sample, time);
  }
}

void
census_attach (Census *census, GstElement *bin, const Needs *needs, gboolean lists)
{
  *census = (Census){ *needs, .box_file = lists ? g_byte_array_new () : NULL };
  for (Label label = 0; label < N_LABELS; label++)
    census->tracks[label] = g_hash_table_new (NULL, NULL);
  if (lists)
    add_text (census->box_file, HEADER);
  g_signal_connect_swapped (bin, "analysed", G_CALLBACK (count), census);
}

void
census_print (const Census *census, const gchar *prefix)
{
  static const gchar *const plurals[N_LABELS] = { "faces", "people" };
  const gchar *frames = census->n_frames == 1 ? "frame" : "frames";

  if (census->n_rows > MAX_ROWS)
    fprintf (stderr,
        "glfx-render: the box file has over 1,000,000 rows, and must be split to be read\n");
  for (Label label = 0; label < N_LABELS; label++) {
    const guint n_found = g_hash_table_size (census->tracks[label]);

    if (n_found == 0 && !census->needs.takes[label])
      continue;
    fprintf (stderr, "glfx-render: %s%s", prefix ? prefix : "", prefix ? ": " : "");
    if (n_found == 0)
      fprintf (stderr, "found no %s in %u %s\n", label_names[label], census->n_frames, frames);
    else
      fprintf (stderr, "covered %u %s in %u of %u %s; check the result before you publish it\n",
          n_found, n_found == 1 ? label_names[label] : plurals[label], census->n_frames_with[label],
          census->n_frames, frames);
  }
}

void
census_clear (Census *census)
{
  for (Label label = 0; label < N_LABELS; label++)
    g_clear_pointer (&census->tracks[label], g_hash_table_unref);
  g_clear_pointer (&census->box_file, g_byte_array_unref);
}
