/* The frame as it is at one place in a chain, where effects before may have changed its size or
 * its colour space. */
#pragma once

#include <gst/video/video.h>

#include "render/colourspace.h"
#include "render/geometry.h"

typedef struct {
  GlfxRect frame;
  gdouble pixel_aspect;
  /* The element's input: its own frame, and where that lies in this one. */
  GlfxRect input, source;
  /* How many pixels beyond its own place scaling may have spread a pixel's colour. */
  gdouble spread;
  /* Where the picture shows a second time, as in glfxfit's blurred bars. Its `copy` is empty if it
   * does not. */
  GlfxPlacement echo;
  GlfxColourSpace colours;
} GlfxStage;

GlfxStage glfx_stage_start (const GstVideoInfo *info);
gboolean glfx_stage_has_same_frame (const GlfxStage *a, const GlfxStage *b);
/* Its display aspect ratio. */
gdouble glfx_stage_get_aspect (const GlfxStage *stage);

/* The stage with a frame of this size, and square pixels. A side of 0 keeps the aspect ratio. */
GlfxStage glfx_stage_resize (const GlfxStage *before, gint width, gint height);
/* Completes a resized stage with where the picture goes. Returns FALSE if both @before and
 * @placement have an echo, as a stage can describe only one. */
gboolean glfx_stage_place (GlfxStage *stage, const GlfxStage *before, GlfxPlacement placement);

/* Maps @rect from the element's input to this stage's frame. */
GlfxRect glfx_stage_map (const GlfxStage *stage, GlfxRect rect);
/* @boxes holds GlfxRect. Appends the places where they show a second time in the echo. */
void glfx_stage_add_echoes (const GlfxStage *stage, GArray *boxes);
