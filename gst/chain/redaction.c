#include "chain/redaction.h"

#include "chain/messages.h"
#include "inputs/findings.h"
#include "shaders.h"

/* Above the noise that a lossy codec leaves in black, and below the luma of dark blue. */
#define MASK_THRESHOLD (1. / 32)

/* A track's boxes are interpolated toward its next row, so a row this many seconds past the end of
 * the video still has a use. */
#define GLIDE_SLACK 1

#define META_NAME "GlfxMovedMeta"

gboolean
glfx_redaction_check_place (
    const gchar *name, gboolean has_roi, const GlfxWalk *walk, GError **error)
{
  if (walk->n_forks > 0)
    return GLFX_REFUSE (error,
        "glfx%s would leak in a group with several branches, as the other branches still show the "
        "picture: put it before the group",
        name);

  /* A detector that runs after the move sees the moved picture, so its boxes are right. */
  if (walk->moved_by && (walk->boxes_are_older || !has_roi))
    return GLFX_REFUSE (error,
        "glfx%s would leak after glfx%s, which moves pixels out of their boxes: put it first", name,
        walk->moved_by);
  return TRUE;
}

static const GlfxImage *
find_pasted (const GlfxWalk *walk, const gchar *roi)
{
  for (guint i = 0; i < walk->pasted->len; i++) {
    if (glfx_image_may_show (walk->pasted->pdata[i], roi))
      return walk->pasted->pdata[i];
  }
  return NULL;
}

gboolean
glfx_redaction_check_pasted (
    const gchar *name, const gchar *roi, gboolean detects, const GlfxWalk *walk, GError **error)
{
  const GlfxImage *image = find_pasted (walk, detects ? roi : "*");

  return !image ||
      GLFX_REFUSE (error,
          "glfx%s roi=%s would leak what %s shows, as boxes are found before that is laid on. Put "
          "it first to leave that picture as it is, or hide both in a second glfxbin or a second "
          "run",
          name, roi, glfx_image_get_location (image));
}

static gboolean
revoke_mark (GstBuffer *output, GstMeta **meta, gpointer walk)
{
  const gchar *label = glfx_mark_get_label (*meta);

  if (label && find_pasted (walk, label))
    *meta = NULL;
  return TRUE;
}

void
glfx_redaction_revoke_marks (GstBuffer *output, const GlfxWalk *walk)
{
  if (walk->pasted->len > 0)
    gst_buffer_foreach_meta (output, revoke_mark, (gpointer) walk);
}

gboolean
glfx_redaction_check_mask (const gchar *name, const GlfxImage *mask, GError **error)
{
  if (!glfx_image_is_attached (mask) ||
      !g_str_equal (glfx_image_get_location (mask), glfx_analysers[GLFX_PERSON].label))
    return TRUE;
  return GLFX_REFUSE (error,
      "glfx%s mask=@person would leak, as that mask is made for one person at a webcam. Write "
      "roi=person to hide people, or add region-invert=true to hide all else",
      name);
}

gboolean
glfx_redaction_check_row_times (
    const gchar *name, const GArray *rows, gdouble end, GstElement *element)
{
  gint64 duration;

  /* Only a part of the video may have been asked for. */
  if (gst_pad_peer_query_duration (element->sinkpads->data, GST_FORMAT_TIME, &duration))
    end = MAX (end, (gdouble) duration / GST_SECOND);
  for (guint i = 0; i < rows->len; i++) {
    const GlfxTimedBox *row = &g_array_index (rows, GlfxTimedBox, i);

    if (row->start >= end + (row->track ? GLIDE_SLACK : 0)) {
      GST_ELEMENT_WARNING (element, LIBRARY, SETTINGS,
          ("The box in line %u of glfx%s never applies: it starts at %g s, and the video ends at "
           "%g s. Write times in seconds, not in frames; a spreadsheet turns 0:04 into four "
           "minutes",
              row->line, name, row->start, end),
          (NULL));
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
glfx_redaction_refuse_row (
    const gchar *name, const GlfxTimedBox *row, const GlfxStage *stage, GError **error)
{
  if (glfx_lengths_are_fractions (row->box, G_N_ELEMENTS (row->box)))
    return GLFX_REFUSE (error, "The box in line %u of glfx%s would hide one pixel: %s", row->line,
        name, GLFX_FRACTIONS_ADVICE);
  if (glfx_timed_box_is_astray (row, stage))
    return GLFX_REFUSE (error,
        "The box in line %u of glfx%s was measured on a frame of %gx%g, which an earlier element "
        "has reframed: put glfx%s first, or into the same glfxbin as glfxfit",
        row->line, name, row->measured_on[GLFX_X], row->measured_on[GLFX_Y], name);
  return glfx_redaction_refuse_shape (name, "The box in line", row->line, stage->frame, error);
}

gboolean
glfx_redaction_refuse_echo (const gchar *name, GError **error)
{
  return GLFX_REFUSE (error,
      "glfx%s would leak after glfxfit, whose bars show the picture again, as only rectangles are "
      "followed there: put it first",
      name);
}

gboolean
glfx_redaction_refuse_region (const gchar *name, GlfxRect region, GError **error)
{
  return GLFX_REFUSE (error,
      "The box of glfx%s lies wholly off the frame, so it would hide nothing. Its numbers are "
      "fractions of the frame, from 0 to 1; if yours are pixels, write box=%.0f,%.0f,%.0f,%.0f",
      name, region.min[GLFX_X], region.min[GLFX_Y], region.max[GLFX_X] - region.min[GLFX_X],
      region.max[GLFX_Y] - region.min[GLFX_Y]);
}

gboolean
glfx_redaction_refuse_shape (
    const gchar *name, const gchar *kind, guint number, GlfxRect frame, GError **error)
{
  return GLFX_REFUSE (error,
      "%s %u of glfx%s would hide nothing: it has no area, or lies wholly off the frame, which is "
      "%.0fx%.0f here",
      kind, number, name, frame.max[GLFX_X], frame.max[GLFX_Y]);
}

GlfxPicture *
glfx_redaction_harden (GlfxPicture *mask, gboolean inverted)
{
  GlfxPicture *hard = glfx_picture_derive (mask, glfx_step_glsl);

  glfx_picture_set_uniform (
      hard, "edge", GLFX_FLOATS (inverted ? 1 - MASK_THRESHOLD : MASK_THRESHOLD));
  hard->fixed = TRUE;
  return hard;
}

GlfxRect
glfx_redaction_widen (const GlfxFrameContext *frame, GlfxRect rect)
{
  const gint *block = frame->chroma_block;

  return glfx_rect_is_empty (rect)
      ? rect
      : glfx_grid_get_rect (glfx_grid_cover (rect, block[GLFX_X], block[GLFX_Y]));
}

GlfxPicture *
glfx_redaction_seal (
    const GlfxFrameContext *frame, GlfxPicture *input, GlfxPicture *hidden, GlfxPicture *coverage)
{
  const GlfxVideo *video = frame->video;

  if (frame->chroma_block[GLFX_X] * frame->chroma_block[GLFX_Y] == 1)
    return input;

  GlfxPicture *shared = glfx_picture_new (input->space, glfx_shared_chroma_glsl, NULL);
  glfx_picture_set_texels (shared, "coverage", coverage);
  glfx_picture_set_constant (shared, "COLUMNS", frame->chroma_block[GLFX_X]);
  glfx_picture_set_constant (shared, "ROWS", frame->chroma_block[GLFX_Y]);
  if (input == video->picture && GST_VIDEO_INFO_IS_YUV (video->info) &&
      glfx_format_get_component (video->info, GST_VIDEO_COMP_Y).block_height == 1)
    hidden = glfx_video_show (video, GLFX_NODE_GREY_VIDEO);
  return glfx_picture_mix (input, hidden, shared);
}

/* Without tags, a custom meta is copied by every filter on the way. */
static gpointer
register_meta (gpointer unused)
{
  static const gchar *no_tags[] = { NULL };

  gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL);
  return NULL;
}

static GstCustomMeta *
find_meta (GstBuffer *buffer)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, register_meta, NULL);
  return gst_buffer_get_custom_meta (buffer, META_NAME);
}

void
glfx_moved_meta_read (const GlfxFrameContext *frame, GlfxWalk *walk)
{
  GstCustomMeta *meta = find_meta (frame->buffer);

  walk->stage = glfx_stage_start (frame->info);
  if (!meta)
    return;

  const GstStructure *mark = gst_custom_meta_get_structure (meta);
  const GlfxStage *written =
      g_bytes_get_data (g_value_get_boxed (gst_structure_get_value (mark, "stage")), NULL);
  const GlfxRect now = walk->stage.frame;

  walk->moved_by = gst_structure_get_string (mark, "effect");
  gst_structure_get_boolean (mark, "had-boxes", &walk->boxes_are_older);
  walk->stage.spread = written->spread * now.max[GLFX_Y] / written->frame.max[GLFX_Y];
  walk->stage.echo = (GlfxPlacement){ glfx_rect_map (written->echo.picture, written->frame, now),
    glfx_rect_map (written->echo.copy, written->frame, now) };
}

void
glfx_moved_meta_write (GstBuffer *buffer, const GlfxFrameContext *frame, const GlfxWalk *walk)
{
  if (!walk->drawn_mover && walk->stage.spread == 0)
    return;

  GstCustomMeta *meta = find_meta (buffer);
  GstStructure *mark =
      gst_custom_meta_get_structure (meta ? meta : gst_buffer_add_custom_meta (buffer, META_NAME));
  g_autoptr (GBytes) stage = g_bytes_new (&walk->stage, sizeof walk->stage);

  gst_structure_set (mark, "stage", G_TYPE_BYTES, stage, NULL);
  if (walk->drawn_mover)
    gst_structure_set (mark, "effect", G_TYPE_STRING, walk->drawn_mover, "had-boxes",
        G_TYPE_BOOLEAN, glfx_detections_are_new (frame->detections), NULL);
}
