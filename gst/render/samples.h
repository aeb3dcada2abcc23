/* The pixel formats that effects read and write, and the terms that describe them. */
#pragma once

#include <gst/video/video.h>

/* Those after GRAY8 are there to carry deep and alpha formats that GStreamer cannot put in GL. */
#define GLFX_FORMATS                                                                             \
  "{ RGBA, BGRA, RGBx, BGRx, A420, Y444, Y42B, YUY2, UYVY, I420, YV12, NV12, P010_10LE, GRAY8, " \
  "AYUV, ARGB64, Y412_LE, Y410, RGB10A2_LE }"

/* The layout of a component. In each row of its plane, it has every `stride`th sample from `offset`
 * on. */
typedef struct {
  guint plane;
  guint offset;
  guint stride;
  /* The pixels that share a sample. */
  guint block_width;
  guint block_height;
} GlfxComponent;

/* An affine map between straight RGBA and the components, as textures hold them: from 0 to 1. */
typedef struct {
  gdouble gains[4][4]; /* [output][input] */
  gdouble offsets[4];
} GlfxColourMap;
