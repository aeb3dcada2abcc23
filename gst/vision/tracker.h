/* Links the sightings of successive frames, and says where each thing may be when it was not seen.
 *
 * People delete a track to leave one person visible. So a track must never pass to another person:
 * at a cut, where two cross, or where the likeness changes, it ends and a new one starts. */
#pragma once

#include "vision/sighting.h"

/* For how many seconds a thing stays covered after it was last seen. It is covered for as long
 * before it is first seen, unless the video is live. */
#define GLFX_TRACK_REACH 0.5

typedef struct {
  /* The track's number, from 1. It is 0 until a sighting reaches the threshold, and until then the
   * track covers nothing. */
  guint number;
  /* Of GlfxSighting, in order, and never empty. */
  GArray *sightings;
  /* The number of frames since the last sighting, and of frames missed just before that
   * sighting. */
  guint n_missed, n_missed_before;
  /* The track takes no more sightings, and only covers where its thing may have gone. */
  gboolean has_ended;

  /*< private >*/
  /* Up to this time its thing belongs to the track that it took over from. */
  gdouble since;
  /* The time of the last sighting that reached the threshold. */
  gdouble last_sure;
  guint n_faint;
  gboolean is_crossing;
} GlfxTrack;

typedef struct {
  guint n_numbers;
  /* Of GlfxTrack. */
  GPtrArray *tracks;
  /* The confidence from which a sighting is sure. */
  gdouble threshold;
} GlfxTracker;

void glfx_tracker_init (GlfxTracker *tracker);
void glfx_tracker_clear (GlfxTracker *tracker);
void glfx_tracker_forget (GlfxTracker *tracker);

/* Takes the GlfxSightings of the next frame, the surest first. */
void glfx_tracker_add (
    GlfxTracker *tracker, const GArray *sightings, GlfxPixels *pixels, gboolean is_cut);
/* Gives @track a sighting from an earlier frame that had none of it. Returns FALSE, and does not,
 * if that thing has a track already. */
gboolean glfx_tracker_add_earlier (
    GlfxTracker *tracker, GlfxTrack *track, const GlfxSighting *sighting);

const GlfxSighting *glfx_track_get_last (const GlfxTrack *track);
/* Returns the last sighting, moved to where it would be at @time if it kept its velocity. */
GlfxSighting glfx_track_predict (const GlfxTrack *track, gdouble time);

typedef struct {
  guint number;
  GlfxRect box;
  gdouble confidence;
  /* Where the thing was seen in this frame, or else the union of its sightings before and after. */
  GlfxRect seen;
  /* The thing was not seen in this frame. */
  gboolean is_held;
  /* How far the thing moves in the next GLFX_BOX_AHEAD_SECONDS, as far as that is known. */
  GlfxPoint travel;
} GlfxTrackedBox;

/* Returns an array of GlfxTrackedBox for the frame at @time. A thing stays covered for @hold
 * seconds after it was last seen. Calls must come in order of time, because each one drops the
 * sightings and tracks that only earlier frames need. */
GArray *glfx_tracker_locate (GlfxTracker *tracker, gdouble time, gdouble hold);
