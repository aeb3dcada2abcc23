/* The frames of one layer in running time, and the choice among them. It has no lock of its own. */

#pragma once

#include "inputs/layermeta.h"

/* When a frame shows. */
typedef struct {
  /* The running time of its timestamp, which is negative before the segment. May be none. */
  GstClockTimeDiff start;
  GstClockTime duration;
} GlfxSpan;

typedef struct {
  GstBuffer *buffer;
  GstVideoInfo info;
  GlfxSpan span;
  /* It plays backward, so earlier frames come later in running time. */
  gboolean reversed;
} GlfxTimedFrame;

typedef struct {
  /* The frame for the last main frame, and those that came after it. */
  GlfxTimedFrame *current;
  GQueue upcoming;
  /* `current` dates from before a flush. */
  gboolean leftover;
  /* No frame is to come that starts before this. */
  GstClockTimeDiff silent_until;
  /* Since the last flush. */
  guint64 n_frames;
  /* The layer has had more than one frame, so it is no still picture. A flush does not change
   * that. */
  gboolean moves;
  gboolean ended;
} GlfxTimeline;

/* Whether a frame that is still to come might suit a main frame better than the current one. */
typedef enum {
  GLFX_PAIRING_OPEN,
  /* A better frame can come only if the current one's duration is wrong. */
  GLFX_PAIRING_LIKELY,
  GLFX_PAIRING_FINAL,
} GlfxPairing;

GstClockTimeDiff glfx_running_time (const GstSegment *segment, GstClockTime timestamp);
GlfxSpan glfx_span_of (const GstSegment *segment, const GstBuffer *buffer);

/* Empties a timeline, or sets up one that is all zeros. */
void glfx_timeline_reset (GlfxTimeline *timeline);

/* The same, but the last frame stays until another comes: a seek may land past the layer's end. */
void glfx_timeline_flush (GlfxTimeline *timeline);

/* Takes over the frame's buffer. */
void glfx_timeline_push (GlfxTimeline *timeline, const GlfxTimedFrame *frame);

/* Makes the first upcoming frame the current one, whatever its time. */
void glfx_timeline_step (GlfxTimeline *timeline);

/* Moves on to the latest frame at or before a main frame, or to the one after that if it starts
 * nearer and within the main frame's first half. So frames that were made for each other pair,
 * however their timestamps were rounded. */
GlfxPairing glfx_timeline_advance (GlfxTimeline *timeline, GlfxSpan main);

/* How well the current frame suits the main one. It is stale if they start more than @timeout
 * apart. */
GlfxLayerTiming glfx_timeline_judge (
    const GlfxTimeline *timeline, GlfxSpan main, GstClockTime timeout);

/* Whether the layer is a single picture, which holds at any time. */
gboolean glfx_timeline_is_still (const GlfxTimeline *timeline);
