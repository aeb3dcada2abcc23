#include "effect/detections.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Boxes are kept at least this long, for effects that have yet to be swapped in. */
#define MIN_MEMORY (2 * GST_SECOND)
/* Timestamps are rounded, so a frame at the very end of the hold may seem to be past it. */
#define TIME_SLACK GST_USECOND

/* For a stream whose timestamps do not advance. */
enum {
  MAX_FRAMES = 4096
};

typedef struct {
  GQuark type;
  GlfxRect box;
} Detection;

typedef struct {
  GstClockTime time;
  GArray *found;
} Frame;

struct GlfxDetections {
  /* Those with boxes, the latest first. */
  GQueue frames;
  GstClockTime now;
  GstClockTime memory;
};

static void
frame_free (gpointer data)
{
  Frame *frame = data;

  g_array_unref (frame->found);
  g_free (frame);
}

GlfxDetections *
glfx_detections_new (void)
{
  GlfxDetections *detections = g_new0 (GlfxDetections, 1);

  detections->memory = MIN_MEMORY;
  return detections;
}

void
glfx_detections_clear (GlfxDetections *detections)
{
  g_queue_clear_full (&detections->frames, frame_free);
}

void
glfx_detections_free (GlfxDetections *detections)
{
  glfx_detections_clear (detections);
  g_free (detections);
}

gboolean
glfx_meta_holds_boxes (const GstMeta *meta)
{
#ifdef HAVE_ANALYTICS
  if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE)
    return TRUE;
#endif
  return meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE;
}

gboolean
glfx_boxes_check_intact (GstBuffer *buffer, GError **error)
{
#ifdef HAVE_ANALYTICS
  guint major, minor, micro, nano;

  gst_version (&major, &minor, &micro, &nano);
  if (minor == 28 && micro < 3 && gst_buffer_get_analytics_relation_meta (buffer)) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
        "GStreamer 1.28.%u loses analytics detections whenever a frame is copied, so \"roi\" would "
        "miss them: update to 1.28.3 or later",
        micro);
    return FALSE;
  }
#endif
  return TRUE;
}

/* Detectors store a box that starts off screen in the unsigned fields, hence the signed types. */
static void
add_box (GArray *found, const GstVideoInfo *info, GQuark type, gint x, gint y, gdouble w, gdouble h)
{
  const Detection detection = { type,
    { .min = { (gdouble) x / info->width, (gdouble) y / info->height },
        .max = { (x + w) / info->width, (y + h) / info->height } } };

  g_array_append_val (found, detection);
}

static void
read_boxes (GstBuffer *buffer, const GstVideoInfo *info, GArray *found)
{
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      const GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *) meta;

      add_box (found, info, roi->roi_type, roi->x, roi->y, roi->w, roi->h);
    }
#ifdef HAVE_ANALYTICS
    if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE) {
      gpointer inner_state = NULL;
      GstAnalyticsODMtd object;
      gint x, y, w, h;

      while (gst_analytics_relation_meta_iterate ((GstAnalyticsRelationMeta *) meta, &inner_state,
          gst_analytics_od_mtd_get_mtd_type (), &object)) {
        if (gst_analytics_od_mtd_get_location (&object, &x, &y, &w, &h, NULL))
          add_box (found, info, gst_analytics_od_mtd_get_obj_type (&object), x, y, w, h);
      }
    }
#endif
  }
}

static gboolean
is_older (const GlfxDetections *detections, const Frame *frame, GstClockTime age)
{
  return (GstClockTime) ABS (GST_CLOCK_DIFF (frame->time, detections->now)) > age + TIME_SLACK;
}

gboolean
glfx_detections_add_frame (
    GlfxDetections *detections, GstBuffer *buffer, const GstVideoInfo *info, GstClockTime time)
{
  GQueue *frames = &detections->frames;
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Detection));

  detections->now = time;
  while (frames->length >= MAX_FRAMES ||
      (frames->tail && is_older (detections, frames->tail->data, detections->memory)))
    frame_free (g_queue_pop_tail (frames));

  read_boxes (buffer, info, found);
  if (found->len == 0)
    return FALSE;

  const Frame frame = { time, g_steal_pointer (&found) };
  g_queue_push_head (frames, g_memdup2 (&frame, sizeof frame));
  return TRUE;
}

/* Detectors differ in how they write "Face", and a missed match would leave it showing. */
static gboolean
is_wanted (gchar **types, GQuark type)
{
  const gchar *name = type ? g_quark_to_string (type) : "";

  for (; *types; types++) {
    if (g_str_equal (*types, "*") || (**types && g_ascii_strcasecmp (*types, name) == 0))
      return TRUE;
  }
  return FALSE;
}

gboolean
glfx_detections_find (GlfxDetections *detections, const gchar *types, gdouble hold, GArray *boxes)
{
  const GstClockTime age = hold * GST_SECOND;
  g_auto (GStrv) wanted = g_strsplit (types, ",", -1);
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);

  for (gchar **type = wanted; *type; type++)
    g_strstrip (*type);
  detections->memory = MAX (detections->memory, age);

  for (const GList *link = detections->frames.head; link; link = link->next) {
    const Frame *frame = link->data;
    guint n_matches = 0;

    if (is_older (detections, frame, age))
      break;
    for (guint i = 0; i < frame->found->len; i++) {
      const Detection *detection = &g_array_index (frame->found, Detection, i);

      if (!is_wanted (wanted, detection->type))
        continue;
      /* A box that holds still would otherwise count once for each frame of the hold. */
      if (g_hash_table_add (seen, g_bytes_new_static (&detection->box, sizeof detection->box)))
        g_array_append_val (boxes, detection->box);
      if (++n_matches > GLFX_MAX_BOXES || boxes->len > GLFX_MAX_BOXES)
        return FALSE;
    }
  }
  return TRUE;
}
