/* A frame of any format, ready to be sampled through views. */
#pragma once

#include <gst/video/video.h>

#include "vision/view.h"

G_BEGIN_DECLS

/* It is reference counted. */
typedef struct GlfxPixels GlfxPixels;

/* A view of 8-bit luma. */
typedef struct {
  guint8 *data;
  gint width, height;
  gssize stride;
} GlfxGrey;

/* NULL if @buffer holds no frame of @info that can be mapped. Some formats are first converted, by
 * a @converter that is made if need be and serves the later frames too. */
GlfxPixels *glfx_pixels_new (
    GstBuffer *buffer, const GstVideoInfo *info, GstVideoConverter **converter);
GlfxPixels *glfx_pixels_ref (GlfxPixels *pixels);
void glfx_pixels_unref (GlfxPixels *pixels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxPixels, glfx_pixels_unref)

/* The luma in the frame's own pixels, halved @level times or as often as it can be. Do not write
 * it.
 */
GlfxGrey glfx_pixels_get_luma (GlfxPixels *pixels, guint level);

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

G_END_DECLS
