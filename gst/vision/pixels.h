/* A frame of any format, ready to be sampled through views. */
#pragma once

#include <gst/video/video.h>

#include "vision/view.h"

typedef struct GlfxPixels GlfxPixels;

/* NULL if @buffer holds no frame of @info that can be mapped. Some formats are first converted, by
 * a @converter that is made if need be and serves the later frames too. */
GlfxPixels *glfx_pixels_new (
    GstBuffer *buffer, const GstVideoInfo *info, GstVideoConverter **converter);
void glfx_pixels_free (GlfxPixels *pixels);

/* A pixel's width over its height, within reason. */
gdouble glfx_pixels_get_aspect (const GstVideoInfo *info);
/* What a frame takes while it is held, with what is made from it. */
gsize glfx_pixels_count_bytes (const GstVideoInfo *info);

typedef enum {
  GLFX_RGB,
  GLFX_BGR,
} GlfxChannelOrder;

/* Returns three planes of floats from 0 to @white, which are 0 beyond the frame. Any thread may
 * call this. Free the result with g_free(). */
gfloat *glfx_pixels_sample (
    GlfxPixels *pixels, const GlfxView *view, GlfxChannelOrder order, gfloat white);
