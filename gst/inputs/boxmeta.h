/* The boxes that detectors attach to a frame: regions of interest, and analytics detections. */

#pragma once

#include "inputs/stage.h"

typedef struct {
  GQuark label;
  GlfxRect rect;
  /* Where a detector that looks ahead has seen it GLFX_BOX_AHEAD_SECONDS later, or else `rect`. */
  GlfxRect ahead;
  /* The detector did not see the object in this frame, and has carried the box over from others. */
  gboolean is_held;
  /* Seconds for which its detector goes on attaching it after it was last seen. */
  gdouble hold;
  /* A margin that the box includes already, and that is therefore taken off roi-margin. */
  gdouble margin;
  /* The region of interest that it was read from, or NULL. It lasts as long as the buffer. */
  const GstVideoRegionOfInterestMeta *meta;
} GlfxLabelledBox;

/* Returns an array of GlfxLabelledBox, in pixels. */
GArray *glfx_boxes_read (GstBuffer *buffer);

/* Whether @meta holds boxes, a mark or an attached mask. */
gboolean glfx_meta_is_finding (const GstMeta *meta);
/* Copies all such metas. */
void glfx_boxes_copy (GstBuffer *to, GstBuffer *from);
/* Gives @to the boxes that show in @stage, as regions of interest, and the marks. */
void glfx_boxes_move (GstBuffer *to, GstBuffer *from, const GlfxStage *stage);

/* Returns a copy of @roi, or fails unless it is a comma-separated list of labels, or "*". */
gpointer glfx_roi_read (const gchar *roi, GError **error);
/* The labels of @roi, in lower case. */
GStrv glfx_roi_split (const gchar *roi);
gboolean glfx_roi_matches (const gchar *roi, GQuark label);
