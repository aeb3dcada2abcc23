#include "vision/tracker.h"

#include <math.h>

#include "inputs/findings.h"

/* A box also includes the track's sightings within this many seconds, because a single one jitters
 * or catches only part of a face. */
#define STEADY_SECONDS 0.05
/* Speed is measured over this long. */
#define SPEED_SECONDS 0.25
/* A velocity is extrapolated for at most this many times as long as it was measured. */
#define MAX_FORESIGHT 2
/* An unseen thing may stray from its predicted course by its own size in STRAY_SECONDS, plus
 * STRAY_FRACTION of the predicted distance. */
#define STRAY_SECONDS 3
#define STRAY_FRACTION 0.3
/* Faint sightings alone keep a track going for FAINT_SECONDS. One that has never reached the
 * threshold ends after MAX_FAINT of them. */
#define FAINT_SECONDS 2
#define MAX_FAINT 5
/* A sighting continues a track only if rate_fit() is above this. */
#define MIN_OVERLAP 0.2
/* Two things count as crossing from when a sighting fits a second track better than CROSSES_FROM,
 * until that fit falls to CROSSES_TO. */
#define CROSSES_FROM 0.5
#define CROSSES_TO 0.3
/* A box is held for at least this many frames, which matters at a low frame rate. */
#define MIN_HELD_FRAMES 2

static void
track_free (gpointer data)
{
  GlfxTrack *track = data;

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

static const GlfxSighting *
get_sighting (const GlfxTrack *track, guint index)
{
  return &g_array_index (track->sightings, GlfxSighting, index);
}

const GlfxSighting *
glfx_track_get_last (const GlfxTrack *track)
{
  return get_sighting (track, track->sightings->len - 1);
}

/* Extrapolates how far the thing moves from sighting @index to @time, which may be earlier or
 * later. The velocity comes from the sightings on the other side of @index. */
static GlfxPoint
find_travel (const GlfxTrack *track, guint index, gdouble time)
{
  const GlfxSighting *from = get_sighting (track, index), *other = from;
  const gint step = time > from->time ? -1 : 1;

  for (guint i = index + step;
       i < track->sightings->len && fabs (other->time - from->time) < SPEED_SECONDS; i += step)
    other = get_sighting (track, i);

  const gdouble part =
      other == from ? 0 : MIN ((time - from->time) / (from->time - other->time), MAX_FORESIGHT);
  return (GlfxPoint){ part * (from->centre.x - other->centre.x),
    part * (from->centre.y - other->centre.y) };
}

static GlfxRect
move (GlfxRect box, GlfxPoint by)
{
  return (GlfxRect){ { box.min[GLFX_X] + by.x, box.min[GLFX_Y] + by.y },
    { box.max[GLFX_X] + by.x, box.max[GLFX_Y] + by.y } };
}

GlfxSighting
glfx_track_predict (const GlfxTrack *track, gdouble time)
{
  const GlfxPoint travel = find_travel (track, track->sightings->len - 1, time);
  GlfxSighting sighting = *glfx_track_get_last (track);

  sighting.box = move (sighting.box, travel);
  sighting.centre = (GlfxPoint){ sighting.centre.x + travel.x, sighting.centre.y + travel.y };
  return sighting;
}

/* Returns a box around every place that the thing of sighting @index may have reached at @time,
 * whether it went on, stopped or turned. */
static GlfxRect
find_reach (const GlfxTrack *track, guint index, gdouble time)
{
  const GlfxSighting *from = get_sighting (track, index);
  const GlfxPoint travel = find_travel (track, index, time);
  const gdouble side =
      MIN (glfx_rect_get_size (from->box, GLFX_Y), 1.25 * glfx_rect_get_size (from->box, GLFX_X));
  const gdouble stray = STRAY_FRACTION * hypot (travel.x, travel.y) +
      side * MIN (fabs (time - from->time), 1) / STRAY_SECONDS;

  return glfx_rect_grow (glfx_rect_unite (from->box, move (from->box, travel)), stray, stray);
}

/* A track that the next frame may continue: where it was last seen, and where it is expected. */
typedef struct {
  GlfxTrack *track;
  GlfxRect seen, expected;
} Candidate;

/* Rates from 0 to 1 how well @box continues a track: its overlap with the last or the expected box,
 * times the ratio of the smaller height to the larger. */
static gdouble
rate_fit (const Candidate *candidate, GlfxRect box)
{
  const gdouble ratio =
      glfx_rect_get_size (box, GLFX_Y) / glfx_rect_get_size (candidate->seen, GLFX_Y);

  return MAX (glfx_rect_overlap (box, candidate->seen),
             glfx_rect_overlap (box, candidate->expected)) *
      MIN (ratio, 1 / ratio);
}

/* Returns the track that @box fits best, among those without a sighting in this frame yet, or NULL.
 * Sets @rival to the best fit among the other confirmed tracks. */
static GlfxTrack *
find_track (const GArray *candidates, GlfxRect box, gdouble *rival)
{
  gdouble best = MIN_OVERLAP;
  GlfxTrack *found = NULL;

  *rival = 0;
  for (guint i = 0; i < candidates->len; i++) {
    const Candidate *candidate = &g_array_index (candidates, Candidate, i);
    const gdouble fit = rate_fit (candidate, box);

    if (candidate->track->n_missed > 0 && fit > best) {
      *rival = found && found->number ? MAX (*rival, best) : *rival;
      best = fit;
      found = candidate->track;
    } else if (candidate->track->number) {
      *rival = MAX (*rival, fit);
    }
  }
  return found;
}

static GlfxTrack *
start_track (GlfxTracker *tracker)
{
  GlfxTrack *track = g_new0 (GlfxTrack, 1);

  track->sightings = glfx_sightings_new ();
  track->n_missed = G_MAXINT;
  track->since = -INFINITY;
  g_ptr_array_add (tracker->tracks, track);
  return track;
}

/* Ends @track, and returns the one that takes over from it. */
static GlfxTrack *
hand_over (GlfxTracker *tracker, GlfxTrack *track)
{
  GlfxTrack *next = start_track (tracker);

  next->number = ++tracker->n_numbers;
  next->last_sure = track->last_sure;
  next->n_missed = 1;
  next->since = glfx_track_get_last (track)->time;
  track->has_ended = TRUE;
  track->n_missed = 0;
  return next;
}

static void
note_if_sure (GlfxTracker *tracker, GlfxTrack *track, const GlfxSighting *sighting)
{
  if (sighting->confidence < tracker->threshold)
    return;
  track->number = track->number ? track->number : ++tracker->n_numbers;
  track->last_sure = MAX (track->last_sure, sighting->time);
}

static void
add_sighting (GlfxTracker *tracker, const GArray *candidates, const GlfxSighting *sighting,
    GlfxPixels *pixels, gboolean is_cut)
{
  gdouble rival;
  GlfxTrack *track = find_track (candidates, sighting->box, &rival);
  const gboolean crosses = rival > (track && track->is_crossing ? CROSSES_TO : CROSSES_FROM);

  if (track && sighting->confidence < tracker->threshold &&
      (track->number ? sighting->time - track->last_sure > FAINT_SECONDS
                     : ++track->n_faint >= MAX_FAINT))
    return;
  if (!track)
    track = start_track (tracker);
  else if (track->number &&
      (is_cut || crosses != track->is_crossing ||
          glfx_sightings_differ (glfx_track_get_last (track), sighting, pixels)))
    track = hand_over (tracker, track);
  track->is_crossing = crosses;
  track->n_missed_before = track->n_missed - 1;
  track->n_missed = 0;
  g_array_append_vals (track->sightings, sighting, 1);
  note_if_sure (tracker, track, sighting);
}

void
glfx_tracker_add (
    GlfxTracker *tracker, const GArray *sightings, GlfxPixels *pixels, gboolean is_cut)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (guint i = 0; i < tracker->tracks->len; i++) {
    GlfxTrack *track = tracker->tracks->pdata[i];

    track->n_missed++;
    if (!track->has_ended && sightings->len > 0)
      g_array_append_vals (candidates,
          &(Candidate){ track, glfx_track_get_last (track)->box,
              glfx_track_predict (track, g_array_index (sightings, GlfxSighting, 0).time).box },
          1);
  }

  const guint n_older = tracker->tracks->len;
  for (guint i = 0; i < sightings->len; i++)
    add_sighting (tracker, candidates, &g_array_index (sightings, GlfxSighting, i), pixels, is_cut);
  for (guint i = n_older; i-- > 0;) {
    GlfxTrack *track = tracker->tracks->pdata[i];

    track->has_ended |= is_cut;
    if (!track->number && (track->n_missed > 0 || is_cut))
      g_ptr_array_remove_index (tracker->tracks, i);
  }
}

static gboolean
has_sighting (const GlfxTrack *track, const GlfxSighting *sighting)
{
  for (guint i = 0; i < track->sightings->len; i++) {
    if (get_sighting (track, i)->time == sighting->time)
      return glfx_rect_is_same_thing (get_sighting (track, i)->box, sighting->box);
  }
  return FALSE;
}

gboolean
glfx_tracker_add_earlier (GlfxTracker *tracker, GlfxTrack *track, const GlfxSighting *sighting)
{
  guint index = track->sightings->len;

  for (guint i = 0; i < tracker->tracks->len; i++) {
    const GlfxTrack *other = tracker->tracks->pdata[i];

    if (other->number && has_sighting (other, sighting))
      return FALSE;
  }
  while (index > 0 && get_sighting (track, index - 1)->time > sighting->time)
    index--;
  g_array_insert_vals (track->sightings, index, sighting, 1);
  note_if_sure (tracker, track, sighting);
  return TRUE;
}

/* The box is empty if the track does not reach to @time. */
static GlfxTrackedBox
locate (const GlfxTrack *track, gdouble time, gdouble hold)
{
  const guint count = track->sightings->len;
  GlfxRect box = { 0 };
  guint next = 0;

  while (next < count && get_sighting (track, next)->time < time)
    next++;

  const GlfxSighting *before = next > 0 ? get_sighting (track, next - 1) : NULL;
  const GlfxSighting *after = next < count ? get_sighting (track, next) : NULL;
  if (after && after->time == time) {
    before = NULL;
  } else if (before && after) {
    box = glfx_rect_unite (glfx_rect_unite (before->box, after->box),
        glfx_rect_intersect (find_reach (track, next - 1, time), find_reach (track, next, time)));
  } else if (after || time - glfx_track_get_last (track)->time <= hold ||
      track->n_missed <= MIN_HELD_FRAMES) {
    box = find_reach (track, after ? next : next - 1, time);
  }
  for (guint i = 0; i < count; i++) {
    if (fabs (get_sighting (track, i)->time - time) <= STEADY_SECONDS)
      box = glfx_rect_unite (box, get_sighting (track, i)->box);
  }

  const GlfxSighting *first = get_sighting (track, before ? next - 1 : next), *later = first;
  for (guint i = next; i < count && get_sighting (track, i)->time <= time + GLFX_BOX_AHEAD_SECONDS;
       i++)
    later = get_sighting (track, i);
  return (GlfxTrackedBox){ track->number, box, first->confidence,
    glfx_rect_unite (first->box, (after ? after : first)->box), first->time != time,
    { later->centre.x - first->centre.x, later->centre.y - first->centre.y } };
}

GArray *
glfx_tracker_locate (GlfxTracker *tracker, gdouble time, gdouble hold)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (GlfxTrackedBox));

  for (guint i = 0; i < tracker->tracks->len;) {
    GlfxTrack *track = tracker->tracks->pdata[i];
    const GlfxTrackedBox tracked = locate (track, time, hold);

    if (glfx_rect_is_empty (tracked.box)) {
      g_ptr_array_remove_index (tracker->tracks, i);
      continue;
    }
    if (track->number && time > track->since)
      g_array_append_val (found, tracked);
    while (track->sightings->len > 2 &&
        get_sighting (track, 2)->time < time - GLFX_TRACK_REACH - SPEED_SECONDS)
      g_array_remove_index (track->sightings, 0);
    i++;
  }
  return found;
}
