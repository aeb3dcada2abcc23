/* The pixel formats that effects read and write: where their samples lie, and what they mean. */
#pragma once

#include <gst/video/video.h>

/* Those after GRAY8 are there to carry deep and alpha formats that GStreamer cannot put in GL. */
#define GLFX_FORMATS                                                                             \
  "{ RGBA, BGRA, RGBx, BGRx, A420, Y444, Y42B, YUY2, UYVY, I420, YV12, NV12, P010_10LE, GRAY8, " \
  "AYUV, ARGB64, Y412_LE, Y410, RGB10A2_LE }"

/* Completes @info. The field opaque=true in @caps says that the format's alpha is only padding. */
void glfx_format_read_caps (GstVideoInfo *info, const GstCaps *caps);
gboolean glfx_format_has_alpha (const GstVideoInfo *info);
guint glfx_format_count_components (const GstVideoInfo *info);

/* A plane's row is a run of samples. A component has one in every `stride`, from `offset` on. */
typedef struct {
  guint plane;
  guint offset;
  guint stride;
  /* The pixels that share a sample. */
  guint block_width;
  guint block_height;
} GlfxComponent;

GlfxComponent glfx_format_get_component (const GstVideoInfo *info, guint component);

/* Whether the same bytes mean the same in both. */
gboolean glfx_format_is_same (const GstVideoInfo *a, const GstVideoInfo *b);

/* An affine map between straight RGBA and the components, as textures hold them: from 0 to 1. */
typedef struct {
  gdouble gains[4][4]; /* [output][input] */
  gdouble offsets[4];
} GlfxColourMap;

GlfxColourMap glfx_format_get_decoding (const GstVideoInfo *info);
/* For Y'CbCr: to grey, with no regard to chroma. */
GlfxColourMap glfx_format_get_luma_decoding (const GstVideoInfo *info);
GlfxColourMap glfx_format_get_encoding (const GstVideoInfo *info);

/* The texture value of one code. */
gdouble glfx_format_get_code_size (const GstVideoInfo *info, guint component);
