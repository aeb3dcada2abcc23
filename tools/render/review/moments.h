/* The spans of a video in which something may have been left in view. */
#pragma once

#include <gst/video/video.h>

#include "job.h"
#include "render/geometry.h"

/* The page has a name for each, in this order. */
typedef enum {
  /* A detector has seen something, but not surely enough. */
  MOMENT_NEAR_MISS,
  /* A box is held away from the frame's edges, though nothing is detected in it. */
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
  /* The moment's box in its first frame and in its last. A loss has the whole frame. */
  GlfxRect first, last;
} Moment;

typedef struct {
  /* Of Moment, in the order of their starts. */
  GArray *all;

  /*< private >*/
  /* The moments before this index have ended, and cannot be extended. */
  guint first_open;
} Moments;

void moments_init (Moments *self);
void moments_add_frame (Moments *self, const Job *job, GstBuffer *frame, GlfxRect whole);
void moments_clear (Moments *self);

/* Whether a moment is too short to show. A detector misses single frames all the time. */
gboolean moment_is_brief (const Moment *moment);

GlfxRect found_get_box (const GstVideoRegionOfInterestMeta *found);
/* Whether the box is only held: its thing was not detected in this frame. */
gboolean found_is_held (GstVideoRegionOfInterestMeta *found);
