/* The boxes that detectors have attached to recent frames, and how they move. */

#pragma once

#include "inputs/boxmeta.h"
#include "inputs/shapetext.h"

typedef struct GlfxDetections GlfxDetections;

/* What is added on each side of a box: a fraction of its size, but at least `least` pixels. */
typedef struct {
  gdouble fraction, least[GLFX_N_AXES];
} GlfxMargin;

GlfxDetections *glfx_detections_new (void);
void glfx_detections_free (GlfxDetections *detections);
void glfx_detections_clear (GlfxDetections *detections);

/* Notes the boxes of the next frame. */
void glfx_detections_add_frame (
    GlfxDetections *detections, GstBuffer *buffer, const GstVideoInfo *info, GstClockTime time);

/* Whether the latest frame has any boxes. */
gboolean glfx_detections_are_new (const GlfxDetections *detections);

/* Whether @roi matches one of the first few labels that have come, on a box or a mark. */
gboolean glfx_detections_have_had (const GlfxDetections *detections, const gchar *roi);

/* Whether any frame has had a mark that @roi matches. */
gboolean glfx_detections_were_marked (const GlfxDetections *detections, const gchar *roi);
/* Whether @buffer lacks such a mark that an earlier frame had. */
gboolean glfx_detections_lack_mark (
    const GlfxDetections *detections, const gchar *roi, GstBuffer *buffer);

/* Whether there has been any sign of a detector that may look for @label. */
gboolean glfx_detections_may_be_sought (const GlfxDetections *detections, const gchar *label);

/* The first few labels that have come, for a message. */
gchar *glfx_detections_list_labels (const GlfxDetections *detections);

/* Appends a GlfxRect to @boxes, in pixels and with its @margin, for each different box that @roi
 * matches in the last @hold seconds, or two frames if that is longer. A box that its detector has
 * since lost is grown to hold wherever it may have moved. Stops and returns FALSE past
 * GLFX_MAX_BOXES. */
gboolean glfx_detections_find (
    GlfxDetections *detections, const gchar *roi, gdouble hold, GlfxMargin margin, GArray *boxes);
