/* Scales a part of a frame of any format into a network's input. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  GstVideoConverter *converter;
  /* BGRx, as last sampled. */
  GstVideoFrame pixels;
} GlfxSampler;

/* The pixels will be @width by @height. @part must start on a chroma sample. */
GlfxSampler *glfx_sampler_new (
    const GstVideoInfo *info, GstVideoRectangle part, gint width, gint height);
void glfx_sampler_free (GlfxSampler *sampler);

typedef struct {
  /* The first value for red, green and blue. */
  gfloat *planes[3];
  gsize stride;
  gfloat white;
} GlfxPlanes;

void glfx_sampler_run (GlfxSampler *sampler, const GstVideoFrame *frame, const GlfxPlanes *to);
