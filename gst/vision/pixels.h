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

/* Returns NULL if @buffer holds no frame of @info that can be mapped. Formats other than plain
 * 8-bit Y'CbCr are converted first. @converter is then created if it is NULL, and can be used again
 * for later frames. */
GlfxPixels *glfx_pixels_new (
    GstBuffer *buffer, const GstVideoInfo *info, GstVideoConverter **converter);
GlfxPixels *glfx_pixels_ref (GlfxPixels *pixels);
void glfx_pixels_unref (GlfxPixels *pixels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxPixels, glfx_pixels_unref)

/* Returns the luma in the frame's own pixels, halved @level times or as often as it can be. It
 * belongs to @pixels, and must not be written. */
GlfxGrey glfx_pixels_get_luma (GlfxPixels *pixels, guint level);

/* The pixel aspect ratio, clamped to between 1/4 and 4. */
gdouble glfx_pixels_get_aspect (const GstVideoInfo *info);
/* The memory that a held frame takes, with its pyramid and any converted copy. */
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
