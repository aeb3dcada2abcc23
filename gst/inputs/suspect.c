#include "inputs/suspect.h"

#include <gst/base/base.h>

#include "compat/quirks.h"
#include "inputs/boxmeta.h"

enum {
  /* The most frames that are remembered inside an element. That is more than an encoder holds. */
  MAX_INSIDE = 256
};

/* Describes a frame that goes into an element or comes out of it. */
typedef struct {
  /* In running time. The start may be none. */
  GstClockTime start, duration;
  GstVideoInfo info;
  /* For a frame that goes in: an empty buffer with a copy of its boxes, marks and masks. */
  GstBuffer *boxes;
} Record;

/* Its probes share it as a GRcBox. */
struct GlfxSuspect {
  GstElement *element;
  /* From a pad to its probe's id. */
  GHashTable *probes;

  /* Guards the rest. */
  GMutex lock;
  /* A Record for each frame with such metas that has gone in and may yet come out. */
  GQueue inside;
  /* From each label that it has lost to the words of the error message that say how. */
  GHashTable *lost;
  /* Frames before this running time went by unwatched. */
  GstClockTime since;
};

static gboolean
is_one_of (GstElement *element, const gchar *const *names)
{
  GstElementFactory *factory = gst_element_get_factory (element);

  return factory && g_strv_contains (names, GST_OBJECT_NAME (factory));
}

/* Whether the element is known to keep boxes: it passes on the buffers themselves, or is one of
 * glfx's own. */
static gboolean
is_trusted (GstElement *element)
{
  GstElementFactory *factory = gst_element_get_factory (element);

  return factory &&
      (g_strcmp0 (gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory)),
           "coreelements") == 0 ||
          g_str_equal (GST_OBJECT_NAME (factory), "videorate") ||
          g_str_has_prefix (GST_OBJECT_NAME (factory), "glfx") ||
          g_str_has_prefix (GST_OBJECT_NAME (element), "glfxbin:"));
}

static gboolean
rotates_or_warps (GstElement *element)
{
  static const gchar *const warps[] = { "gleffects", "glshader", "gltransformation", "glfiltercube",
    "glfilterglass", NULL };
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;

  if (GST_IS_VIDEO_DIRECTION (element))
    g_object_get (element, "video-direction", &direction, NULL);
  return direction != GST_VIDEO_ORIENTATION_IDENTITY || is_one_of (element, warps);
}

static gboolean
keeps_pixels_in_place (GstElement *element)
{
  static const gchar *const names[] = { "alpha", "alphacolor", "deinterlace", "glalpha",
    "glcolorbalance", "glcolorconvert", "glcolorscale", "gldownload", "glupload", "videoflip",
    NULL };

  return is_one_of (element, names) && !rotates_or_warps (element);
}

static gboolean
is_passing_through (GstElement *element)
{
  return GST_IS_BASE_TRANSFORM (element) &&
      gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (element));
}

static gboolean
has_same_size (const GstVideoInfo *a, const GstVideoInfo *b)
{
  return a->width == b->width && a->height == b->height;
}

static gdouble
get_aspect (const GstVideoInfo *info)
{
  return (gdouble) info->width * info->par_n / info->height / info->par_d;
}

static gboolean
adds_borders (GstElement *element, const GstVideoInfo *in, const GstVideoInfo *out)
{
  gboolean may = FALSE;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (element), "add-borders"))
    g_object_get (element, "add-borders", &may, NULL);
  return may && ABS (get_aspect (out) / get_aspect (in) - 1) * MAX (out->width, out->height) >= 2;
}

/* Whether the boxes that came out no longer lie on what they marked. @before and @after are one box
 * as it went in and as it came out. */
static gboolean
has_misplaced (GstElement *element, const GstVideoInfo *in, const GstVideoInfo *out,
    const GlfxRect *before, const GlfxRect *after)
{
  if (is_passing_through (element) || glfx_quirk_moves_boxes (element))
    return FALSE;
  if (rotates_or_warps (element) || adds_borders (element, in, out))
    return TRUE;

  /* A box is misplaced if it has not moved, though the change of size should have moved it by over
   * two pixels. */
  return in->width > 0 && out->width > 0 && !GST_IS_AGGREGATOR (element) &&
      glfx_rect_equal (*before, *after) &&
      (ABS (out->width - in->width) * before->max[GLFX_X] > 2. * in->width ||
          ABS (out->height - in->height) * before->max[GLFX_Y] > 2. * in->height);
}

/* The record's `info` is all zero unless the pad has raw video. */
static Record
describe (GstPad *pad, const GstBuffer *buffer)
{
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const GstSegment *segment = NULL;
  Record record = { GST_CLOCK_TIME_NONE,
    GST_BUFFER_DURATION_IS_VALID (buffer) ? MAX (buffer->duration, 1) : 1 };

  if (event)
    gst_event_parse_segment (event, &segment);
  /* What a muxer or a payloader gives out is no frame, whatever its time. */
  const gboolean is_packet = caps && GST_PAD_IS_SRC (pad) &&
      !gst_structure_has_field (gst_caps_get_structure (caps, 0), "width");

  if (segment && segment->format == GST_FORMAT_TIME && !is_packet) {
    record.start = gst_segment_to_running_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
    record.duration = MAX ((gdouble) record.duration / ABS (segment->rate), 1);
  }
  if (caps && gst_structure_has_name (gst_caps_get_structure (caps, 0), "video/x-raw"))
    gst_video_info_from_caps (&record.info, caps);
  return record;
}

static void
record_free (gpointer data)
{
  Record *record = data;

  gst_buffer_unref (record->boxes);
  g_free (record);
}

static gboolean
holds_middle_of (const Record *outer, const Record *inner)
{
  const GstClockTime middle = inner->start + inner->duration / 2;

  return middle >= outer->start && middle < outer->start + outer->duration;
}

static gboolean
is_timed (const Record *record)
{
  return GST_CLOCK_TIME_IS_VALID (record->start);
}

/* An element may hold frames back, drop them or retime them, so they are matched by their times. */
static gboolean
is_same_frame (const Record *in, const Record *out)
{
  return !is_timed (in) || !is_timed (out) || in->start == out->start ||
      holds_middle_of (in, out) || holds_middle_of (out, in);
}

static const GlfxLabelledBox *
find_label (const GArray *boxes, GQuark label)
{
  for (guint i = 0; i < boxes->len; i++) {
    if (g_array_index (boxes, GlfxLabelledBox, i).label == label)
      return &g_array_index (boxes, GlfxLabelledBox, i);
  }
  return NULL;
}

static void
inspect (GlfxSuspect *suspect, const Record *in, const Record *out, const GArray *after)
{
  g_autoptr (GArray) before = glfx_boxes_read (in->boxes);
  g_autoptr (GHashTable) judged = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < before->len; i++) {
    const GlfxLabelledBox *box = &g_array_index (before, GlfxLabelledBox, i);
    gpointer label = GUINT_TO_POINTER (box->label);

    if (!g_hash_table_add (judged, label))
      continue;

    const GlfxLabelledBox *kept = find_label (after, box->label);
    if (!kept)
      g_hash_table_insert (suspect->lost, label, "drops");
    else if (has_misplaced (suspect->element, &in->info, &out->info, &box->rect, &kept->rect))
      g_hash_table_insert (suspect->lost, label, "moves the picture from under");
  }
}

/* Compares a frame that comes out with those that went in. Boxes that the element has dropped
 * without moving the picture are attached again, and other losses are noted. Takes @frame, and
 * returns it or a copy. */
static GstBuffer *
note_exit (GlfxSuspect *suspect, const Record *out, GstBuffer *frame)
{
  static const gchar *const blenders[] = { "deinterlace", NULL };
  g_autoptr (GArray) after = glfx_boxes_read (frame);
  const gboolean gives_back = after->len == 0 && keeps_pixels_in_place (suspect->element);
  /* How many frames before and after its own an output may take pixels from. */
  const guint reach = gives_back && is_one_of (suspect->element, blenders) ? 2 : 0;

  for (GList *link = suspect->inside.head, *next; link; link = next) {
    Record *in = link->data;

    next = link->next;
    if (reach > 0 || is_same_frame (in, out)) {
      if (gives_back && has_same_size (&in->info, &out->info)) {
        frame = gst_buffer_make_writable (frame);
        glfx_boxes_copy (frame, in->boxes);
      } else {
        inspect (suspect, in, out, after);
      }
    }
    if (!is_timed (in) || !is_timed (out) ||
        in->start + MAX (reach, 1) * in->duration <= out->start) {
      record_free (in);
      g_queue_delete_link (&suspect->inside, link);
    }
  }
  return frame;
}

static void
note_entry (GlfxSuspect *suspect, Record *in, GstBuffer *frame)
{
  g_autoptr (GstBuffer) boxes = gst_buffer_new ();
  gpointer state = NULL;

  if (!GST_CLOCK_TIME_IS_VALID (suspect->since))
    suspect->since = is_timed (in) ? in->start : 0;
  glfx_boxes_copy (boxes, frame);
  if (!gst_buffer_iterate_meta (boxes, &state))
    return;

  in->boxes = g_steal_pointer (&boxes);
  g_queue_push_tail (&suspect->inside, g_memdup2 (in, sizeof *in));
  if (suspect->inside.length > MAX_INSIDE)
    record_free (g_queue_pop_head (&suspect->inside));
}

typedef struct {
  GlfxSuspect *suspect;
  GstPad *pad;
} Probe;

static gboolean
note_buffer (GstBuffer **buffer, guint index, gpointer data)
{
  const Probe *probe = data;
  Record record = describe (probe->pad, *buffer);

  if (GST_PAD_IS_SINK (probe->pad))
    note_entry (probe->suspect, &record, *buffer);
  else
    *buffer = note_exit (probe->suspect, &record, *buffer);
  return TRUE;
}

static GstPadProbeReturn
on_data (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GlfxSuspect *suspect = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&suspect->lock);

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    GstBuffer *buffer = info->data;

    note_buffer (&buffer, 0, &(Probe){ suspect, pad });
    info->data = buffer;
  } else if (info->type & GST_PAD_PROBE_TYPE_BUFFER_LIST) {
    info->data = gst_buffer_list_make_writable (info->data);
    gst_buffer_list_foreach (info->data, note_buffer, &(Probe){ suspect, pad });
  } else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP) {
    g_queue_clear_full (&suspect->inside, record_free);
    suspect->since = 0;
  }
  return GST_PAD_PROBE_OK;
}

static void
suspect_clear (gpointer data)
{
  GlfxSuspect *suspect = data;

  g_queue_clear_full (&suspect->inside, record_free);
  g_hash_table_unref (suspect->lost);
  g_mutex_clear (&suspect->lock);
  gst_object_unref (suspect->element);
}

static void
suspect_unref (gpointer suspect)
{
  g_atomic_rc_box_release_full (suspect, suspect_clear);
}

static void
remove_probe (gpointer pad, gpointer id, gpointer unused)
{
  gst_pad_remove_probe (pad, GPOINTER_TO_SIZE (id));
}

void
glfx_suspect_free (GlfxSuspect *suspect)
{
  g_hash_table_foreach (suspect->probes, remove_probe, NULL);
  g_hash_table_unref (suspect->probes);
  suspect_unref (suspect);
}

/* Whether frames have come out of @src_pad already, and may well have lost their boxes. */
static gboolean
may_have_lost (GstElement *element, GstPad *src_pad)
{
  static const gchar *const converters[] = { "videoconvert", NULL };
  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (src_pad, GST_EVENT_SEGMENT, 0);

  if (!segment || is_passing_through (element) || is_one_of (element, converters))
    return FALSE;
  if (GST_IS_BASE_TRANSFORM (element))
    return !gst_base_transform_is_in_place (GST_BASE_TRANSFORM (element));
  return GST_IS_AGGREGATOR (element) || keeps_pixels_in_place (element);
}

GlfxSuspect *
glfx_suspect_new (GstElement *element, GstPad *src_pad)
{
  if (is_trusted (element))
    return NULL;

  GlfxSuspect *suspect = g_atomic_rc_box_new0 (GlfxSuspect);

  suspect->element = gst_object_ref (element);
  suspect->probes = g_hash_table_new_full (NULL, NULL, gst_object_unref, NULL);
  suspect->lost = g_hash_table_new (NULL, NULL);
  suspect->since = may_have_lost (element, src_pad) ? GST_CLOCK_TIME_NONE : 0;
  g_mutex_init (&suspect->lock);
  return suspect;
}

void
glfx_suspect_watch_pad (GlfxSuspect *suspect, GstPad *pad)
{
  if (g_hash_table_contains (suspect->probes, pad))
    return;

  const gulong id = gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      on_data, g_atomic_rc_box_acquire (suspect), suspect_unref);
  g_hash_table_insert (suspect->probes, gst_object_ref (pad), GSIZE_TO_POINTER (id));
}

gboolean
glfx_suspect_check (GlfxSuspect *suspect, const gchar *roi, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&suspect->lock);
  GstElementFactory *factory = gst_element_get_factory (suspect->element);
  GHashTableIter iter;
  gpointer label, verb;

  for (g_hash_table_iter_init (&iter, suspect->lost);
       g_hash_table_iter_next (&iter, &label, &verb);) {
    if (glfx_roi_matches (roi, GPOINTER_TO_UINT (label))) {
      g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
          "The element \"%s\" (%s) %s the boxes that roi=%s needs: put it before the detector, or "
          "after the effect",
          GST_OBJECT_NAME (suspect->element),
          factory ? GST_OBJECT_NAME (factory) : G_OBJECT_TYPE_NAME (suspect->element),
          (const gchar *) verb, roi);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
glfx_suspect_has_missed (GlfxSuspect *suspect, GstClockTime time)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&suspect->lock);

  /* Once a later frame is here, the times are of no more use: a new stream may start them anew. */
  if (suspect->since <= time)
    suspect->since = 0;
  return suspect->since > 0;
}
