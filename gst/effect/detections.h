/* The boxes that detectors have attached to recent frames. */
#pragma once

#include <gst/video/video.h>

#include "render/geometry.h"

/* Past this many boxes, an effect covers the whole frame. */
enum {
  GLFX_MAX_BOXES = 4096
};

typedef struct GlfxDetections GlfxDetections;

gboolean glfx_meta_holds_boxes (const GstMeta *meta);
/* Fails if boxes may have been lost from @buffer on its way here. */
gboolean glfx_boxes_check_intact (GstBuffer *buffer, GError **error);

GlfxDetections *glfx_detections_new (void);
void glfx_detections_free (GlfxDetections *detections);
void glfx_detections_clear (GlfxDetections *detections);

/* Notes the boxes of the next frame, and returns whether it has any. */
gboolean glfx_detections_add_frame (
    GlfxDetections *detections, GstBuffer *buffer, const GstVideoInfo *info, GstClockTime time);

/* Appends to @boxes, of GlfxRect, each different box of the last @hold seconds whose type is in the
 * comma-separated @types, as shares of the frame. Stops and returns FALSE past the limit. */
gboolean glfx_detections_find (
    GlfxDetections *detections, const gchar *types, gdouble hold, GArray *boxes);
