#include "review/moments.h"

#include "inputs/findings.h"

/* Spans that are closer together than this are merged. Near misses get a longer gap, because a
 * detector searches each part of the frame only every few frames. */
#define LEAST_GAP (GST_SECOND / 4)
#define LEAST_GAP_OF_MISSES GST_SECOND
#define LEAST_LENGTH (2 * GST_SECOND / 5)

typedef GstVideoRegionOfInterestMeta Found;

void
moments_init (Moments *self)
{
  *self = (Moments){ g_array_new (FALSE, FALSE, sizeof (Moment)) };
}

void
moments_clear (Moments *self)
{
  g_clear_pointer (&self->all, g_array_unref);
}

gboolean
moment_is_brief (const Moment *moment)
{
  return (moment->kind == MOMENT_HOLD || moment->kind == MOMENT_NO_FACE) &&
      moment->span.to - moment->span.from < LEAST_LENGTH;
}

GlfxRect
found_get_box (const Found *found)
{
  return (GlfxRect){ { found->x, found->y }, { found->x + found->w, found->y + found->h } };
}

static gboolean
overlap (GlfxRect a, GlfxRect b)
{
  return !glfx_rect_is_empty (glfx_rect_intersect (a, b));
}

static gboolean
may_go_on (const Moment *moment, gint64 time)
{
  return moment->span.to + (moment->kind == MOMENT_NEAR_MISS ? LEAST_GAP_OF_MISSES : LEAST_GAP) >=
      time;
}

static void
note (Moments *self, MomentKind kind, GQuark label, const GstBuffer *frame, GlfxRect box)
{
  const Span shown = { frame->pts, frame->pts + frame->duration };

  while (self->first_open < self->all->len &&
      !may_go_on (&g_array_index (self->all, Moment, self->first_open), shown.from))
    self->first_open++;
  for (guint i = self->first_open; i < self->all->len; i++) {
    Moment *moment = &g_array_index (self->all, Moment, i);

    if (moment->kind == kind && moment->label == label && may_go_on (moment, shown.from) &&
        overlap (moment->last, box)) {
      moment->span.to = shown.to;
      moment->last = box;
      return;
    }
  }
  g_array_append_vals (self->all, &(Moment){ kind, label, shown, box, box }, 1);
}

static gboolean
is_taken (const Job *job, const gchar *label)
{
  return job->needs.takes_all || labels_have (job->needs.labels, label);
}

static void
read_mark (
    Moments *self, const Job *job, const GstBuffer *frame, GlfxRect whole, const GstStructure *mark)
{
  const gchar *label = gst_structure_get_string (mark, "label");
  gboolean is_lost = FALSE;
  GlfxRect box;

  if (!is_taken (job, label))
    return;
  if (gst_structure_get_boolean (mark, "lost", &is_lost) && is_lost)
    note (self, MOMENT_LOSS, g_quark_from_string (label), frame, whole);
  if (job->review &&
      gst_structure_get (mark, "near-miss-left", G_TYPE_DOUBLE, &box.min[GLFX_X], "near-miss-top",
          G_TYPE_DOUBLE, &box.min[GLFX_Y], "near-miss-right", G_TYPE_DOUBLE, &box.max[GLFX_X],
          "near-miss-bottom", G_TYPE_DOUBLE, &box.max[GLFX_Y], NULL))
    note (self, MOMENT_NEAR_MISS, g_quark_from_string (label), frame, box);
}

gboolean
found_is_held (Found *found)
{
  gboolean held = FALSE;

  gst_structure_get_boolean (
      gst_video_region_of_interest_meta_get_param (found, "detection"), "held", &held);
  return held;
}

static gboolean
has_box_at (const GPtrArray *boxes, GQuark label, GlfxRect place, gboolean takes_held)
{
  for (guint i = 0; i < boxes->len; i++) {
    Found *found = boxes->pdata[i];

    if (found->roi_type == label && overlap (found_get_box (found), place) &&
        (takes_held || !found_is_held (found)))
      return TRUE;
  }
  return FALSE;
}

/* Notes a moment if @found is a held box, or a person without a face. Holding is normal as a thing
 * leaves the frame, and as another track takes over, so those cases do not count. */
static void
judge_box (Moments *self, const Job *job, const GstBuffer *frame, GlfxRect whole,
    const GPtrArray *boxes, Found *found)
{
  const gchar *label = g_quark_to_string (found->roi_type);
  const GlfxRect box = found_get_box (found);
  GlfxRect top = box;

  top.max[GLFX_Y] -= found->h / 2.;
  if (is_taken (job, label)) {
    if (found_is_held (found) && glfx_rect_contains (glfx_rect_grow (whole, -1, -1), box) &&
        !has_box_at (boxes, found->roi_type, box, FALSE))
      note (self, MOMENT_HOLD, found->roi_type, frame, box);
  } else if (g_str_equal (label, "person") && !found_is_held (found) &&
      !has_box_at (boxes, g_quark_from_static_string ("face"), top, TRUE)) {
    note (self, MOMENT_NO_FACE, found->roi_type, frame, box);
  }
}

void
moments_add_frame (Moments *self, const Job *job, GstBuffer *frame, GlfxRect whole)
{
  g_autoptr (GPtrArray) boxes = g_ptr_array_new ();
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (frame, &state));) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      g_ptr_array_add (boxes, meta);
    else if (glfx_mark_get_label (meta))
      read_mark (self, job, frame, whole, gst_custom_meta_get_structure ((GstCustomMeta *) meta));
  }
  for (guint i = 0; job->review && i < boxes->len; i++)
    judge_box (self, job, frame, whole, boxes, boxes->pdata[i]);
}
