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
add_row (Census *self, gdouble time, GstVideoRegionOfInterestMeta *face, const GstVideoInfo *info)
{
  const gdouble margin = self->needs.margin;
  const gdouble box[] = { face->x - margin * face->w, face->y - margin * face->h,
    (1 + 2 * margin) * face->w, (1 + 2 * margin) * face->h };
  g_autofree gchar *rest = g_strdup_printf ("%d,face,%d,%d,", face->id, info->width, info->height);
  gdouble confidence = 0;

  gst_structure_get_double (
      gst_video_region_of_interest_meta_get_param (face, "detection"), "confidence", &confidence);
  add_number (self->box_file, "%.4f", time, ",,");
  for (gsize i = 0; i < G_N_ELEMENTS (box); i++)
    add_number (self->box_file, "%.2f", box[i], ",");
  add_text (self->box_file, rest);
  add_number (self->box_file, "%.2f", confidence, "\n");
  self->n_rows++;
}

static GstPadProbeReturn
count (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Census *self = data;
  GstBuffer *frame = probe->data;
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const GstSegment *segment;
  gboolean has_faces = FALSE;
  gpointer state = NULL;
  GstVideoInfo info;

  gst_event_parse_segment (event, &segment);
  gst_video_info_from_caps (&info, caps);

  const GstClockTime pts =
      GST_BUFFER_PTS_IS_VALID (frame) ? MAX (frame->pts, segment->start) : segment->start;
  const gdouble time =
      (gdouble) gst_segment_to_stream_time (segment, segment->format, pts) / GST_SECOND;
  const gboolean is_due = time < self->needs.end &&
      time + (gdouble) frame->duration / GST_SECOND > self->needs.start + 1e-3;
  for (GstMeta *meta; is_due &&
       (meta = gst_buffer_iterate_meta_filtered (
            frame, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));) {
    GstVideoRegionOfInterestMeta *face = (GstVideoRegionOfInterestMeta *) meta;

    has_faces = TRUE;
    g_hash_table_add (self->tracks, GINT_TO_POINTER (face->id));
    if (self->box_file)
      add_row (self, time, face, &info);
  }
  self->n_frames += is_due;
  self->n_frames_with_faces += has_faces;
  return GST_PAD_PROBE_OK;
}

void
census_attach (Census *census, GstPad *sink_pad, const Needs *needs, gboolean lists)
{
  *census = (Census){ *needs, g_hash_table_new (NULL, NULL),
    .box_file = lists ? g_byte_array_new () : NULL };
  if (lists)
    add_text (census->box_file, HEADER);
  gst_pad_add_probe (sink_pad, GST_PAD_PROBE_TYPE_BUFFER, count, census, NULL);
}

void
census_print (const Census *census, const gchar *label)
{
  const guint n_faces = g_hash_table_size (census->tracks);
  const gchar *frames = census->n_frames == 1 ? "frame" : "frames";

  if (census->n_rows > MAX_ROWS)
    fprintf (stderr,
        "glfx-render: the box file has over 1,000,000 rows, and must be split to be read\n");
  fprintf (stderr, "glfx-render: %s%s", label ? label : "", label ? ": " : "");
  if (n_faces == 0)
    fprintf (stderr, "found no face in %u %s\n", census->n_frames, frames);
  else
    fprintf (stderr, "covered %u %s in %u of %u %s; check the result before you publish it\n",
        n_faces, n_faces == 1 ? "face" : "faces", census->n_frames_with_faces, census->n_frames,
        frames);
}

void
census_clear (Census *census)
{
  g_clear_pointer (&census->tracks, g_hash_table_unref);
  g_clear_pointer (&census->box_file, g_byte_array_unref);
}
