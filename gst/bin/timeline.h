/* The frames of one layer in running time, and the choice among them. It has no lock of its own. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  GstBuffer *buffer;
  GstVideoInfo info;
  /* In running time, which is negative before the segment. None if there is no timestamp. */
  GstClockTimeDiff start;
  GstClockTime duration;
} GlfxTimedFrame;

typedef struct {
  /* The latest frame whose time has come, and those that wait for theirs. */
  GlfxTimedFrame *current;
  GQueue upcoming;
  /* `current` dates from before a flush. */
  gboolean leftover;
  /* No frame is to come that starts before this. */
  GstClockTimeDiff silent_until;
  guint64 n_frames;
  gboolean ended;
} GlfxTimeline;

/* The running time at which something with this timestamp and duration starts. */
GstClockTimeDiff glfx_running_start (
    const GstSegment *segment, GstClockTime timestamp, GstClockTime duration);

/* Empties a timeline, or sets up one that is all zeros. */
void glfx_timeline_reset (GlfxTimeline *timeline);
/* The same, but the last frame stays until another comes: a seek may land past the layer's end. */
void glfx_timeline_flush (GlfxTimeline *timeline);

/* Takes over the frame's buffer. */
void glfx_timeline_push (GlfxTimeline *timeline, const GlfxTimedFrame *frame);
/* Makes the first upcoming frame the current one, whatever its time. */
void glfx_timeline_step (GlfxTimeline *timeline);

/* Moves on to a main frame. Returns whether its frame is settled: none to come would be better. */
gboolean glfx_timeline_advance (
    GlfxTimeline *timeline, GstClockTimeDiff time, GstClockTime duration);

/* The latest frame at or before `time`, else the first, else NULL. It is `stale` if it belongs to
 * another part of the stream, or lies more than `timeout` from `time`. */
const GlfxTimedFrame *glfx_timeline_pick (
    const GlfxTimeline *timeline, GstClockTimeDiff time, GstClockTime timeout, gboolean *stale);

/* A single picture, which holds at any time. */
gboolean glfx_timeline_is_still (const GlfxTimeline *timeline);
