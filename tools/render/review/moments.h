/* The spans of a video in which something may have been left in view. */
#pragma once

#include <gst/video/video.h>

#include "job.h"
#include "render/geometry.h"

/* The page has a name for each, in this order. */
typedef enum {
  /* A detector has seen something, but not surely enough. */
  MOMENT_NEAR_MISS,
  /* A box stays in the middle of the frame, though nothing is seen in it. */
  MOMENT_HOLD,
  /* What is followed is lost. */
  MOMENT_LOSS,
  /* A person has no box on the face. */
  MOMENT_NO_FACE,
} MomentKind;

typedef struct {
  MomentKind kind;
  GQuark label;
  Span span;
  /* Where it is in its first frame and in its last. A loss has the whole frame. */
  GlfxRect first, last;
} Moment;

typedef struct {
  /* Of Moment, in the order of their starts. */
  GArray *all;

  /*< private >*/
  /* No earlier one can still go on. */
  guint first_open;
} Moments;

void moments_init (Moments *self);
void moments_add_frame (Moments *self, const Job *job, GstBuffer *frame, GlfxRect whole);
void moments_clear (Moments *self);

/* A detector misses single frames all the time, and that deserves no look. */
gboolean moment_is_brief (const Moment *moment);

GlfxRect found_get_box (const GstVideoRegionOfInterestMeta *found);
/* Whether its thing was not seen in this frame. */
gboolean found_is_held (GstVideoRegionOfInterestMeta *found);
