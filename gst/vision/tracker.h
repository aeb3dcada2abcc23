/* Links the faces of successive frames, and says where each may be when it was not seen. */
#pragma once

#include "vision/detector.h"

/* Seconds that a face is covered for after it was seen, and before where frames may wait. */
#define GLFX_TRACK_REACH 0.5

typedef struct {
  guint n_tracks;
  GPtrArray *tracks;
} GlfxTracker;

typedef struct {
  /* From 1. */
  guint track;
  GlfxFace face;
} GlfxTrackedFace;

void glfx_tracker_init (GlfxTracker *tracker);
void glfx_tracker_clear (GlfxTracker *tracker);
void glfx_tracker_forget (GlfxTracker *tracker);

/* Takes an array of GlfxFace, the surest first. One under @threshold may only continue a track. */
void glfx_tracker_add (GlfxTracker *tracker, const GArray *faces, gdouble time, gdouble threshold);

/* Returns an array of GlfxTrackedFace. What only earlier times need is then forgotten. */
GArray *glfx_tracker_locate (GlfxTracker *tracker, gdouble time);
