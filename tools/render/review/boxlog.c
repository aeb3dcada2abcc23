#include "review/boxlog.h"

static void
track_free (gpointer data)
{
  Track *track = data;

  g_array_unref (track->samples);
  g_free (track);
}

static void
tally_free (gpointer data)
{
  Tally *tally = data;

  g_free (tally->label);
  g_hash_table_unref (tally->tracks);
  g_free (tally);
}

static gboolean
has_label (gconstpointer tally, gconstpointer label)
{
  return g_ascii_strcasecmp (((const Tally *) tally)->label, label) == 0;
}

/* NULL if the effects do not take this label. */
static Tally *
find_tally (BoxLog *self, const gchar *label, gboolean is_named)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (self->tallies, label, has_label, &index))
    return self->tallies->pdata[index];
  if (!is_named && !self->job->needs.takes_all)
    return NULL;

  Tally *tally = g_new (Tally, 1);
  *tally = (Tally){ g_ascii_strdown (label, -1), is_named, g_hash_table_new (NULL, NULL) };
  g_ptr_array_add (self->tallies, tally);
  return tally;
}

static void
add_sample (BoxLog *self, Track *track, GstVideoRegionOfInterestMeta *found)
{
  const GstStructure *details = gst_video_region_of_interest_meta_get_param (found, "detection");
  gdouble confidence = 0, included = 0;

  gst_structure_get_double (details, "confidence", &confidence);
  gst_structure_get_double (details, "margin", &included);

  const gdouble margin = MAX (self->job->needs.margin - included, 0);
  const Sample sample = { self->times->len - 1, confidence, found_is_held (found),
    glfx_rect_grow (found_get_box (found), margin * found->w, margin * found->h) };
  Sample *last = track->samples->len > 0
      ? &g_array_index (track->samples, Sample, track->samples->len - 1)
      : NULL;

  if (last && last->frame == sample.frame)
    last->box = glfx_rect_unite (last->box, sample.box);
  else
    g_array_append_val (track->samples, sample);
}

static void
count_box (BoxLog *self, GstVideoRegionOfInterestMeta *found)
{
  Tally *tally = find_tally (self, g_quark_to_string (found->roi_type), FALSE);

  if (!tally)
    return;
  tally->n_frames += tally->last_frame != self->times->len;
  tally->last_frame = self->times->len;

  Track *track = g_hash_table_lookup (tally->tracks, GINT_TO_POINTER (found->id));
  if (!track) {
    track = g_new (Track, 1);
    *track = (Track){ tally->label, g_array_new (FALSE, FALSE, sizeof (Sample)) };
    g_hash_table_insert (tally->tracks, GINT_TO_POINTER (found->id), track);
    g_ptr_array_add (self->tracks, track);
  }
  if (self->job->box_file || self->job->review)
    add_sample (self, track, found);
}

static void
count (BoxLog *self, GstSample *sample)
{
  GstBuffer *frame = gst_sample_get_buffer (sample);
  const Span shown = { frame->pts, frame->pts + frame->duration };
  gpointer state = NULL;
  GstVideoInfo info;

  if (shown.from / 1e9 >= self->job->needs.end ||
      shown.to / 1e9 <= MAX (self->job->needs.start, self->job->start / 1e9) + 1e-3)
    return;
  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  g_array_append_val (self->times, shown.from);
  self->end = shown.to;
  self->width = info.width;
  self->height = info.height;
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (
                           frame, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));)
    count_box (self, (GstVideoRegionOfInterestMeta *) meta);
  moments_add_frame (
      &self->moments, self->job, frame, (GlfxRect){ .max = { info.width, info.height } });
}

void
box_log_attach (BoxLog *self, GstElement *bin, const Job *job)
{
  *self = (BoxLog){ job, g_ptr_array_new_with_free_func (tally_free),
    g_ptr_array_new_with_free_func (track_free), g_array_new (FALSE, FALSE, sizeof (gint64)) };
  moments_init (&self->moments);
  for (guint i = 0; i < job->needs.labels->len; i++)
    find_tally (self, job->needs.labels->pdata[i], TRUE);
  g_signal_connect_swapped (bin, "analysed", G_CALLBACK (count), self);
}

void
box_log_clear (BoxLog *self)
{
  g_clear_pointer (&self->tallies, g_ptr_array_unref);
  g_clear_pointer (&self->tracks, g_ptr_array_unref);
  g_clear_pointer (&self->times, g_array_unref);
  moments_clear (&self->moments);
}
