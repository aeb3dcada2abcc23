#include "vision/tracker.h"

#include <math.h>

/* A box takes in those of the frames this near, as single ones waver or catch only part of a face.
 */
#define STEADY_SECONDS 0.05
/* Speed is measured over this long. */
#define SPEED_SECONDS 0.25
/* A face that is not seen may stray from its course by its size in this many seconds, and by this
 * share of the way. */
#define STRAY_SECONDS 3
#define STRAY_SHARE 0.3
/* Faint sightings alone keep a track going for this long. */
#define FAINT_SECONDS 2
#define MIN_OVERLAP 0.2
/* At a low frame rate a face is held for frames, not for seconds. */
#define MIN_HELD_FRAMES 2

typedef struct {
  GlfxFace face;
  gdouble time;
} Sighting;

typedef struct {
  guint number;
  gdouble last_sure;
  guint n_missed;
  /* In order, and never empty. */
  GArray *sightings;
} Track;

static void
track_free (gpointer data)
{
  Track *track = data;

  g_array_unref (track->sightings);
  g_free (track);
}

void
glfx_tracker_init (GlfxTracker *tracker)
{
  *tracker = (GlfxTracker){ .tracks = g_ptr_array_new_with_free_func (track_free) };
}

void
glfx_tracker_clear (GlfxTracker *tracker)
{
  g_ptr_array_unref (tracker->tracks);
}

void
glfx_tracker_forget (GlfxTracker *tracker)
{
  g_ptr_array_set_size (tracker->tracks, 0);
}

static const Sighting *
get_sighting (const Track *track, guint index)
{
  return &g_array_index (track->sightings, Sighting, index);
}

/* Where the face of sighting @index is at @time, going on as it did on the other side of that. */
static GlfxRect
extrapolate (const Track *track, guint index, gdouble time, gdouble travel[GLFX_N_AXES])
{
  const Sighting *from = get_sighting (track, index), *other = from;
  const gint step = time > from->time ? -1 : 1;
  GlfxRect box = from->face.box;

  for (guint i = index + step;
       i < track->sightings->len && fabs (other->time - from->time) < SPEED_SECONDS; i += step)
    other = get_sighting (track, i);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble moved =
        (box.min[axis] + box.max[axis] - other->face.box.min[axis] - other->face.box.max[axis]) / 2;

    travel[axis] = other == from ? 0 : moved * (time - from->time) / (from->time - other->time);
    box.min[axis] += travel[axis];
    box.max[axis] += travel[axis];
  }
  return box;
}

/* All that the face may have reached: it may have gone on, stopped or turned. */
static GlfxRect
find_reach (const Track *track, guint index, gdouble time)
{
  const Sighting *from = get_sighting (track, index);
  const GlfxRect *box = &from->face.box;
  gdouble travel[GLFX_N_AXES];
  const GlfxRect ahead = extrapolate (track, index, time, travel);
  const gdouble stray = STRAY_SHARE * hypot (travel[GLFX_X], travel[GLFX_Y]) +
      (box->max[GLFX_Y] - box->min[GLFX_Y]) * MIN (fabs (time - from->time), 1) / STRAY_SECONDS;

  return glfx_rect_grow (glfx_rect_unite (*box, ahead), stray, stray);
}

static Track *
find_track (const GlfxTracker *tracker, GlfxRect box, gdouble time)
{
  gdouble best = MIN_OVERLAP, travel[GLFX_N_AXES];
  Track *found = NULL;

  for (guint i = 0; i < tracker->tracks->len; i++) {
    Track *track = tracker->tracks->pdata[i];
    const guint last = track->sightings->len - 1;
    const GlfxRect seen = get_sighting (track, last)->face.box;
    const gdouble ratio =
        (box.max[GLFX_Y] - box.min[GLFX_Y]) / (seen.max[GLFX_Y] - seen.min[GLFX_Y]);
    const gdouble fit = MAX (glfx_rect_overlap (box, seen),
                            glfx_rect_overlap (box, extrapolate (track, last, time, travel))) *
        MIN (ratio, 1 / ratio);

    if (track->n_missed > 0 && fit > best) {
      best = fit;
      found = track;
    }
  }
  return found;
}

void
glfx_tracker_add (GlfxTracker *tracker, const GArray *faces, gdouble time, gdouble threshold)
{
  for (guint i = 0; i < tracker->tracks->len; i++)
    ((Track *) tracker->tracks->pdata[i])->n_missed++;
  for (guint i = 0; i < faces->len; i++) {
    const Sighting sighting = { g_array_index (faces, GlfxFace, i), time };
    const gboolean is_sure = sighting.face.confidence >= threshold;
    Track *track = find_track (tracker, sighting.face.box, time);

    if (!is_sure && (!track || time - track->last_sure > FAINT_SECONDS))
      continue;
    if (!track) {
      track = g_new (Track, 1);
      *track = (Track){ ++tracker->n_tracks,
        .sightings = g_array_new (FALSE, FALSE, sizeof (Sighting)) };
      g_ptr_array_add (tracker->tracks, track);
    }
    track->last_sure = is_sure ? time : track->last_sure;
    track->n_missed = 0;
    g_array_append_val (track->sightings, sighting);
  }
}

/* The box is empty if the track does not reach to @time. */
static GlfxFace
locate (const Track *track, gdouble time)
{
  const guint count = track->sightings->len;
  GlfxFace face = { 0 };
  guint next = 0;

  while (next < count && get_sighting (track, next)->time < time)
    next++;

  const Sighting *before = next > 0 ? get_sighting (track, next - 1) : NULL;
  const Sighting *after = next < count ? get_sighting (track, next) : NULL;
  if (after && after->time == time) {
    face = after->face;
  } else if (before && after) {
    face = before->face;
    face.box = glfx_rect_unite (face.box,
        glfx_rect_intersect (find_reach (track, next - 1, time), find_reach (track, next, time)));
    face.box = glfx_rect_unite (face.box, after->face.box);
  } else if (after ||
      (before && (time - before->time <= GLFX_TRACK_REACH || track->n_missed <= MIN_HELD_FRAMES))) {
    face = (GlfxFace){ find_reach (track, after ? next : next - 1, time),
      (after ? after : before)->face.confidence };
  }
  for (guint i = 0; i < count; i++) {
    if (fabs (get_sighting (track, i)->time - time) <= STEADY_SECONDS)
      face.box = glfx_rect_unite (face.box, get_sighting (track, i)->face.box);
  }
  return face;
}

GArray *
glfx_tracker_locate (GlfxTracker *tracker, gdouble time)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (GlfxTrackedFace));

  for (guint i = 0; i < tracker->tracks->len;) {
    Track *track = tracker->tracks->pdata[i];
    const GlfxTrackedFace tracked = { track->number, locate (track, time) };

    if (glfx_rect_is_empty (tracked.face.box)) {
      g_ptr_array_remove_index (tracker->tracks, i);
      continue;
    }
    g_array_append_val (found, tracked);
    while (track->sightings->len > 2 &&
        get_sighting (track, 2)->time < time - GLFX_TRACK_REACH - SPEED_SECONDS)
      g_array_remove_index (track->sightings, 0);
    i++;
  }
  return found;
}
