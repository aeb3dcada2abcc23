#include "inputs/detections.h"

#include <math.h>

#include "inputs/findings.h"

/* Boxes are remembered at least this long, so that an effect that is added later can hold them. */
#define MIN_MEMORY (2 * GST_SECOND)

/* Timestamps are rounded, so a frame at the very end of the hold may seem to be past it. */
#define TIME_SLACK GST_MSECOND

/* A box continues an earlier one if it lies within this many of its own sizes of where that was
 * heading. */
#define MAX_JUMP 3

/* A box keeps at least this fraction of its last speed, so that a repeated frame does not make it
 * seem to have stopped. */
#define SPEED_DECAY 0.75

enum {
  MIN_HELD_FRAMES = 2,
  /* Bounds the history of a stream whose timestamps do not advance. */
  MAX_FRAMES = 4096,
  MAX_LABELS = 32,
};

typedef struct {
  GlfxLabelledBox box;
  /* In pixels a second: the velocity of its centre, and the speed of its fastest edge. */
  gdouble velocity[GLFX_N_AXES];
  gdouble speed;
  /* A box in a later frame has been matched to this one. */
  gboolean continued;
} Detection;

typedef struct {
  GstClockTime time;
  guint64 number;
  GArray *found;
} Frame;

struct GlfxDetections {
  /* The recent frames that had boxes, the latest first. */
  GQueue frames;
  Frame now;
  gdouble size[GLFX_N_AXES];
  /* How long frames are remembered: the longest hold that has been asked for, or MIN_MEMORY. */
  GstClockTime memory;
  /* The labels that have come on boxes, and on marks. Unused entries are 0. */
  GQuark labels[MAX_LABELS], marks[MAX_LABELS];
  /* A box has come from a detector that leaves no marks. */
  gboolean has_unmarked_box;
};

/* An earlier detection that the next frame may continue. */
typedef struct {
  Detection *last;
  gdouble seconds;
  gdouble expected[GLFX_N_AXES];
  Detection *nearest;
  gdouble distance;
} Track;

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

static GstClockTime
get_age (const GlfxDetections *detections, const Frame *frame)
{
  return ABS (GST_CLOCK_DIFF (frame->time, detections->now.time));
}

static gboolean
is_held (const GlfxDetections *detections, const Frame *frame, GstClockTime hold)
{
  const guint64 frames_since = detections->now.number - frame->number;

  return frames_since == 0 ||
      (hold > 0 &&
          (frames_since <= MIN_HELD_FRAMES || get_age (detections, frame) <= hold + TIME_SLACK));
}

static gdouble
get_size (const Detection *detection)
{
  const GlfxRect rect = detection->box.rect;

  return MAX (glfx_rect_get_size (rect, GLFX_X), glfx_rect_get_size (rect, GLFX_Y));
}

static gint
compare_tracks (gconstpointer a, gconstpointer b)
{
  const Track *left = a, *right = b;

  return (left->expected[GLFX_X] > right->expected[GLFX_X]) -
      (left->expected[GLFX_X] < right->expected[GLFX_X]);
}

/* Returns a Track for each detection that is not continued yet, sorted by its expected x. */
static GArray *
list_tracks (const GlfxDetections *detections)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (Track));

  for (const GList *link = detections->frames.head; link && tracks->len < GLFX_MAX_BOXES;
       link = link->next) {
    const Frame *frame = link->data;

    for (guint i = 0; i < frame->found->len; i++) {
      Track track = { &g_array_index (frame->found, Detection, i),
        (gdouble) get_age (detections, frame) / GST_SECOND, .distance = INFINITY };

      for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
        track.expected[axis] = glfx_rect_get_centre (track.last->box.rect, axis) +
            track.last->velocity[axis] * track.seconds;
      if (!track.last->continued && track.seconds > 0)
        g_array_append_val (tracks, track);
    }
  }
  g_array_sort (tracks, compare_tracks);
  return tracks;
}

/* A binary search for the first track that is expected at @left or to the right of it. */
static guint
find_first_track (const GArray *tracks, gdouble left)
{
  guint low = 0;

  for (guint high = tracks->len; low < high;) {
    const guint middle = (low + high) / 2;

    if (g_array_index (tracks, Track, middle).expected[GLFX_X] < left)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Offers @detection to the nearest track with its label, which keeps the nearest of its offers. The
 * search goes outward both ways along x, and stops where x alone is too far. */
static void
claim_track (GArray *tracks, Detection *detection)
{
  const gdouble x = glfx_rect_get_centre (detection->box.rect, GLFX_X),
                y = glfx_rect_get_centre (detection->box.rect, GLFX_Y);
  const gint start = find_first_track (tracks, x);
  gdouble least = MAX_JUMP * get_size (detection);
  Track *best = NULL;

  for (gint step = -1; step <= 1; step += 2) {
    for (gint i = start - (step < 0); i >= 0 && i < (gint) tracks->len; i += step) {
      Track *track = &g_array_index (tracks, Track, i);
      const gdouble across = track->expected[GLFX_X] - x, down = track->expected[GLFX_Y] - y;

      if (fabs (across) >= least)
        break;
      if (track->last->box.label == detection->box.label &&
          across * across + down * down < least * least) {
        least = hypot (across, down);
        best = track;
      }
    }
  }
  if (best && least < best->distance) {
    best->nearest = detection;
    best->distance = least;
  }
}

static void
continue_track (const Track *track)
{
  Detection *last = track->last, *next = track->nearest;

  last->continued = TRUE;
  next->speed = SPEED_DECAY * last->speed;
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble low = (next->box.rect.min[axis] - last->box.rect.min[axis]) / track->seconds;
    const gdouble high = (next->box.rect.max[axis] - last->box.rect.max[axis]) / track->seconds;

    next->velocity[axis] = (low + high) / 2;
    next->speed = MAX (next->speed, MAX (fabs (low), fabs (high)));
  }
}

static void
measure_motion (const GlfxDetections *detections, GArray *found)
{
  g_autoptr (GArray) tracks = list_tracks (detections);

  for (guint i = 0; i < found->len; i++)
    claim_track (tracks, &g_array_index (found, Detection, i));
  for (guint i = 0; i < tracks->len; i++) {
    if (g_array_index (tracks, Track, i).nearest)
      continue_track (&g_array_index (tracks, Track, i));
  }
}

/* Held boxes keep their place in the picture when its size changes. */
static void
resize (GlfxDetections *detections, GlfxAxis axis, gdouble size)
{
  const gdouble old_size = detections->size[axis];

  for (const GList *link = detections->frames.head; link && size != old_size; link = link->next) {
    const Frame *frame = link->data;

    for (guint i = 0; i < frame->found->len; i++) {
      Detection *detection = &g_array_index (frame->found, Detection, i);

      detection->box.rect.min[axis] *= size / old_size;
      detection->box.rect.max[axis] *= size / old_size;
      detection->velocity[axis] *= size / old_size;
      detection->speed = MAX (detection->speed, fabs (detection->velocity[axis]));
    }
  }
  detections->size[axis] = size;
}

static void
note_label (GQuark labels[MAX_LABELS], GQuark label)
{
  guint i = 0;

  while (i < MAX_LABELS && labels[i] && labels[i] != label)
    i++;
  if (i < MAX_LABELS)
    labels[i] = label;
}

static gboolean
has_label (const GQuark labels[MAX_LABELS], const gchar *roi)
{
  for (guint i = 0; i < MAX_LABELS && labels[i]; i++) {
    if (glfx_roi_matches (roi, labels[i]))
      return TRUE;
  }
  return FALSE;
}

void
glfx_detections_add_frame (
    GlfxDetections *detections, GstBuffer *buffer, const GstVideoInfo *info, GstClockTime time)
{
  GQueue *frames = &detections->frames;
  g_autoptr (GArray) boxes = glfx_boxes_read (buffer);
  gpointer state = NULL;

  for (const gchar *label; (label = glfx_buffer_iterate_marks (buffer, &state));)
    note_label (detections->marks, g_quark_from_string (label));
  detections->now = (Frame){ time, detections->now.number + 1 };
  while (frames->length >= MAX_FRAMES ||
      (frames->tail && !is_held (detections, frames->tail->data, detections->memory)))
    frame_free (g_queue_pop_tail (frames));
  resize (detections, GLFX_X, info->width);
  resize (detections, GLFX_Y, info->height);
  if (boxes->len == 0)
    return;

  Frame *frame = g_memdup2 (&detections->now, sizeof (Frame));
  frame->found = g_array_sized_new (FALSE, FALSE, sizeof (Detection), boxes->len);
  for (guint i = 0; i < boxes->len; i++) {
    const Detection detection = { g_array_index (boxes, GlfxLabelledBox, i) };

    g_array_append_val (frame->found, detection);
    note_label (detections->labels, detection.box.label);
    if (!detections->has_unmarked_box)
      detections->has_unmarked_box = !detection.box.label ||
          !glfx_buffer_has_mark (buffer, g_quark_to_string (detection.box.label));
  }
  if (boxes->len <= GLFX_MAX_BOXES)
    measure_motion (detections, frame->found);
  g_queue_push_head (frames, frame);
}

gboolean
glfx_detections_are_new (const GlfxDetections *detections)
{
  return detections->frames.head && is_held (detections, detections->frames.head->data, 0);
}

gboolean
glfx_detections_have_had (const GlfxDetections *detections, const gchar *roi)
{
  return has_label (detections->labels, roi) || has_label (detections->marks, roi);
}

gboolean
glfx_detections_were_marked (const GlfxDetections *detections, const gchar *roi)
{
  return has_label (detections->marks, roi);
}

gboolean
glfx_detections_lack_mark (const GlfxDetections *detections, const gchar *roi, GstBuffer *buffer)
{
  for (guint i = 0; i < MAX_LABELS && detections->marks[i]; i++) {
    if (glfx_roi_matches (roi, detections->marks[i]) &&
        !glfx_buffer_has_mark (buffer, g_quark_to_string (detections->marks[i])))
      return TRUE;
  }
  return FALSE;
}

gboolean
glfx_detections_may_be_sought (const GlfxDetections *detections, const gchar *label)
{
  return detections->has_unmarked_box || has_label (detections->marks, label);
}

gchar *
glfx_detections_list_labels (const GlfxDetections *detections)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < MAX_LABELS && detections->labels[i]; i++)
    g_string_append_printf (
        list, "%s%s", i > 0 ? "," : "", g_quark_to_string (detections->labels[i]));
  return g_string_free (list, FALSE);
}

/* Returns a rectangle that holds the box after @seconds, whether it has gone on, sped up, stopped
 * or turned. */
static GlfxRect
predict (const Detection *detection, gdouble seconds)
{
  GlfxRect ahead = detection->box.rect;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    ahead.min[axis] += detection->velocity[axis] * seconds;
    ahead.max[axis] += detection->velocity[axis] * seconds;
  }
  return glfx_rect_grow (glfx_rect_unite (detection->box.rect, ahead), detection->speed * seconds,
      detection->speed * seconds);
}

gboolean
glfx_detections_find (
    GlfxDetections *detections, const gchar *roi, gdouble hold, GlfxMargin margin, GArray *boxes)
{
  const GstClockTime age = ceil (hold * GST_SECOND);
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  GQuark label = 0;
  gboolean matches = glfx_roi_matches (roi, label);

  detections->memory = MAX (detections->memory, age);
  for (const GList *link = detections->frames.head; link && is_held (detections, link->data, age);
       link = link->next) {
    const Frame *frame = link->data;
    const gdouble seconds = (gdouble) get_age (detections, frame) / GST_SECOND;
    guint n_matches = 0;

    for (guint i = 0; i < frame->found->len; i++) {
      const Detection *detection = &g_array_index (frame->found, Detection, i);
      const GlfxRect bare = predict (detection, detection->continued ? 0 : seconds);
      const gdouble fraction = MAX (margin.fraction - detection->box.margin, 0);
      const GlfxRect rect = glfx_rect_grow (bare,
          MAX (fraction * glfx_rect_get_size (bare, GLFX_X), margin.least[GLFX_X]),
          MAX (fraction * glfx_rect_get_size (bare, GLFX_Y), margin.least[GLFX_Y]));

      if (detection->box.label != label)
        matches = glfx_roi_matches (roi, label = detection->box.label);
      if (!matches ||
          (detection->box.hold > 0 &&
              !is_held (detections, frame, MAX (hold - detection->box.hold, 0) * GST_SECOND)))
        continue;

      /* A box that holds still would otherwise count once for each frame of the hold. */
      if (g_hash_table_add (seen, g_bytes_new (&rect, sizeof rect)))
        g_array_append_val (boxes, rect);
      if (++n_matches > GLFX_MAX_BOXES || boxes->len > GLFX_MAX_BOXES)
        return FALSE;
    }
  }
  return TRUE;
}
