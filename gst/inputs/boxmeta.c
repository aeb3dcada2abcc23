#include "inputs/boxmeta.h"

#include "inputs/findings.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Detectors store a box that starts off screen in the unsigned fields, hence the signed types. */
static GlfxLabelledBox *
add_box (GArray *boxes, GQuark label, gint x, gint y, gdouble width, gdouble height)
{
  const GlfxRect rect = { { x, y }, { x + width, y + height } };
  const GlfxLabelledBox box = { label, rect, rect };

  g_array_append_val (boxes, box);
  return &g_array_index (boxes, GlfxLabelledBox, boxes->len - 1);
}

static void
read_details (GlfxLabelledBox *box, const GstStructure *details)
{
  gst_structure_get_double (details, "hold", &box->hold);
  gst_structure_get_double (details, "margin", &box->margin);
  gst_structure_get_boolean (details, "held", &box->is_held);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    gdouble sizes = 0;

    gst_structure_get_double (details, axis == GLFX_X ? "ahead-x" : "ahead-y", &sizes);
    box->ahead.min[axis] += sizes * glfx_rect_get_size (box->rect, axis);
    box->ahead.max[axis] += sizes * glfx_rect_get_size (box->rect, axis);
  }
}

GArray *
glfx_boxes_read (GstBuffer *buffer)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (GlfxLabelledBox));
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *) meta;
      const GstStructure *details = gst_video_region_of_interest_meta_get_param (roi, "detection");

      GlfxLabelledBox *box = add_box (boxes, roi->roi_type, roi->x, roi->y, roi->w, roi->h);

      box->meta = roi;
      if (details)
        read_details (box, details);
    }
#ifdef HAVE_ANALYTICS
    if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE) {
      gpointer inner_state = NULL;
      GstAnalyticsODMtd object;
      gint x, y, w, h;

      while (gst_analytics_relation_meta_iterate ((GstAnalyticsRelationMeta *) meta, &inner_state,
          gst_analytics_od_mtd_get_mtd_type (), &object)) {
        if (gst_analytics_od_mtd_get_location (&object, &x, &y, &w, &h, NULL))
          add_box (boxes, gst_analytics_od_mtd_get_obj_type (&object), x, y, w, h);
      }
    }
#endif
  }
  return boxes;
}

gboolean
glfx_meta_is_finding (const GstMeta *meta)
{
#ifdef HAVE_ANALYTICS
  if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE)
    return TRUE;
#endif
  return meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE ||
      meta->info->api == glfx_mask_meta_api_get_type () ||
      meta->info->api == glfx_mark_meta_api_get_type ();
}

void
glfx_boxes_copy (GstBuffer *to, GstBuffer *from)
{
  GstMetaTransformCopy whole = { .region = FALSE, .size = -1 };
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (from, &state));) {
    if (glfx_meta_is_finding (meta))
      meta->info->transform_func (to, meta, from, _gst_meta_transform_copy, &whole);
  }
}

void
glfx_boxes_move (GstBuffer *to, GstBuffer *from, const GlfxStage *stage)
{
  g_autoptr (GArray) boxes = glfx_boxes_read (from);
  gpointer state = NULL;

  for (const gchar *label; (label = glfx_buffer_iterate_marks (from, &state));)
    glfx_buffer_add_mark (to, label);
  for (guint i = 0; i < boxes->len; i++) {
    const GlfxLabelledBox *box = &g_array_index (boxes, GlfxLabelledBox, i);
    const GlfxRect shown = glfx_rect_intersect (glfx_stage_map (stage, box->rect), stage->frame);

    if (glfx_rect_is_empty (shown))
      continue;

    const GlfxGrid pixels = glfx_grid_cover (shown, 1, 1);
    GstVideoRegionOfInterestMeta *roi =
        gst_buffer_add_video_region_of_interest_meta_id (to, box->label, pixels.origin[GLFX_X],
            pixels.origin[GLFX_Y], pixels.count[GLFX_X], pixels.count[GLFX_Y]);
    if (!box->meta)
      continue;
    roi->id = box->meta->id;
    roi->parent_id = box->meta->parent_id;
    for (const GList *link = box->meta->params; link; link = link->next)
      gst_video_region_of_interest_meta_add_param (roi, gst_structure_copy (link->data));
  }
}

/* Refuses the symbols that people write for "or", "and", "not" and "any". No detector has them in a
 * label, so such a @roi would match nothing and leave everything showing. */
gpointer
glfx_roi_read (const gchar *roi, GError **error)
{
  if (g_regex_match_simple (
          "[;|&+!?^~]|[^,\\s]\\*|\\*[^,\\s]|(^|,)\\s*-|^[,\\s]*$", roi, G_REGEX_RAW, 0)) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "roi=%.64s would match nothing: list each label to cover, with commas, as in "
        "roi=face,plate, or write roi=* for all",
        roi);
    return NULL;
  }
  return g_strdup (roi);
}

/* Detectors differ in how they write "Face", and a missed match would leave it showing. */
GStrv
glfx_roi_split (const gchar *roi)
{
  g_autofree gchar *lower = g_ascii_strdown (roi, -1);
  GStrv labels = g_strsplit (lower, ",", -1);

  for (gchar **label = labels; *label; label++)
    g_strstrip (*label);
  return labels;
}

gboolean
glfx_roi_matches (const gchar *roi, GQuark label)
{
  g_auto (GStrv) wanted = glfx_roi_split (roi);

  for (gchar **name = wanted; *name; name++) {
    if (g_str_equal (*name, "*") ||
        (label && g_ascii_strcasecmp (*name, g_quark_to_string (label)) == 0))
      return TRUE;
  }
  return FALSE;
}
