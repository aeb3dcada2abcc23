/* The boxes that detectors attach to a frame: regions of interest, and analytics detections. */

#pragma once

#include <gst/video/video.h>

#include "render/geometry.h"

typedef struct {
  GQuark label;
  GlfxRect rect;
} GlfxLabelledBox;

/* Returns an array of GlfxLabelledBox, in pixels. */
GArray *glfx_boxes_read (GstBuffer *buffer);

void glfx_boxes_copy (GstBuffer *to, GstBuffer *from);

/* Returns a copy of @roi, or fails unless it is a comma-separated list of labels, or "*". */
gpointer glfx_roi_read (const gchar *roi, GError **error);
gboolean glfx_roi_matches (const gchar *roi, GQuark label);
