/* Finds the faces in single frames with YuNet, at several scales. */
#pragma once

#include <gst/video/video.h>

#include "render/geometry.h"

typedef struct {
  GlfxRect box;
  gdouble confidence;
} GlfxFace;

typedef struct GlfxDetector GlfxDetector;

/* It looks at a longer side of at most @size pixels. */
GlfxDetector *glfx_detector_new (
    GBytes *model, const GstVideoInfo *info, gint size, GError **error);
void glfx_detector_free (GlfxDetector *detector);

/* Returns an array of GlfxFace, the surest first. */
GArray *glfx_detector_run (
    GlfxDetector *detector, const GstVideoFrame *frame, gdouble threshold, GError **error);

/* How much of the smaller of two boxes lies in the other, from 0 to 1. */
gdouble glfx_rect_overlap (GlfxRect a, GlfxRect b);
