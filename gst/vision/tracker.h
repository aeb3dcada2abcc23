/* Links the sightings of successive frames, and says where each thing may be when it was not seen.
 *
 * People delete a track to leave one person visible. So a track must never pass to another person:
 * at a cut, where two cross, or where the likeness changes, it ends and a new one starts. */
#pragma once

#include "vision/sighting.h"

/* Seconds that a thing is covered for after it was seen, and before where frames may wait. */
#define GLFX_TRACK_REACH 0.5

typedef struct {
  /* From 1. It is 0 until a sighting is sure, and until then the track covers nothing. */
  guint number;
  /* Of GlfxSighting, in order, and never empty. */
  GArray *sightings;
  /* The frames since its last sighting, and those that had none just before that. */
  guint n_missed, n_missed_before;
  /* It takes no more sightings, and only covers where its thing may have gone. */
  gboolean has_ended;

  /*< private >*/
  /* Up to this time its thing belongs to the track that it took over from. */
  gdouble since;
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
/* Its last sighting, moved on to @time at the speed that it had. */
GlfxSighting glfx_track_predict (const GlfxTrack *track, gdouble time);

typedef struct {
  guint number;
  GlfxRect box;
  gdouble confidence;
  /* Where it was seen in that frame, or else just before and after. */
  GlfxRect seen;
  gboolean is_held;
  /* How far it goes in the next GLFX_BOX_AHEAD_SECONDS, as far as that is known. */
  GlfxPoint travel;
} GlfxTrackedBox;

/* Returns an array of GlfxTrackedBox. A thing is covered for @hold seconds after it was last seen.
 * What only earlier times need is then forgotten. */
GArray *glfx_tracker_locate (GlfxTracker *tracker, gdouble time, gdouble hold);
