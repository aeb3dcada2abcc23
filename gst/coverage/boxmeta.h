/* The boxes that detectors attach to a frame: regions of interest, and analytics detections. */

#pragma once

#include <gst/video/video.h>

#include "render/geometry.h"

typedef struct {
  GQuark label;
  GlfxRect rect;
  /* Seconds for which its detector goes on attaching it after it was last seen. */
  gdouble hold;
} GlfxLabelledBox;

/* Returns an array of GlfxLabelledBox, in pixels. */
GArray *glfx_boxes_read (GstBuffer *buffer);

/* Copies attached masks too. */
void glfx_boxes_copy (GstBuffer *to, GstBuffer *from);

/* Returns a copy of @roi, or fails unless it is a comma-separated list of labels, or "*". */
gpointer glfx_roi_read (const gchar *roi, GError **error);
gboolean glfx_roi_matches (const gchar *roi, GQuark label);
