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
  /* How many pixels scaling has spread each one by. */
  gdouble spread;
  /* Unless its `copy` is empty, the picture shows there a second time. */
  GlfxPlacement echo;
  GlfxColourSpace colours;
} GlfxStage;

GlfxStage glfx_stage_start (const GstVideoInfo *info);
gboolean glfx_stage_has_same_frame (const GlfxStage *a, const GlfxStage *b);
/* Its width over its height, on screen. */
gdouble glfx_stage_get_shape (const GlfxStage *stage);

/* The frame that @size asks for, with square pixels. A side of 0 keeps the shape. */
GlfxStage glfx_stage_resize (const GlfxStage *before, gint width, gint height);
/* Completes a resized stage. Returns FALSE if it now has more echoes than it can follow. */
gboolean glfx_stage_place (GlfxStage *stage, const GlfxStage *before, GlfxPlacement placement);

/* From the element's input. */
GlfxRect glfx_stage_map (const GlfxStage *stage, GlfxRect rect);
/* Appends to @boxes, of GlfxRect, where each of them shows again. */
void glfx_stage_add_echoes (const GlfxStage *stage, GArray *boxes);
