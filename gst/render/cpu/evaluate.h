/* Turns the pictures of the graph into rasters. Colours are worked out in the components of the
 * video, which the filters allow as they are linear. An amount that is made by GLSL, as a shape's
 * coverage is, is drawn by GL and read back, so that its rules exist only once. */
#pragma once

#include "render/cpu/filters.h"
#include "render/cpu/frame.h"

typedef struct {
  GlfxWorkspace *workspace;
  /* The element's input, mapped. */
  GstVideoFrame frame;
  /*< private >*/
  GArray *cache;
} GlfxEvaluation;

GlfxSampling glfx_evaluation_get_sampling (
    const GlfxEvaluation *self, const GlfxSpace *space, guint component);
/* @picture must be one that the CPU can run. */
GlfxRaster *glfx_evaluate (
    GlfxEvaluation *self, GlfxPicture *picture, guint component, GlfxWindow window);
void glfx_evaluation_end (GlfxEvaluation *self);
