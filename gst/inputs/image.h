/* What an image property names: a file, or a live layer of glfxbin as @NAME. */
#pragma once

#include "inputs/analysers.h"
#include "inputs/layermeta.h"
#include "render/picture.h"

typedef enum {
  GLFX_CHANNEL_AUTO,
  GLFX_CHANNEL_ALPHA,
  GLFX_CHANNEL_LUMA,
} GlfxMaskChannel;

typedef struct GlfxImage GlfxImage;

/* Reads a file at once, in any thread. */
GlfxImage *glfx_image_new (const gchar *location, GError **error);
void glfx_image_free (GlfxImage *image);

const gchar *glfx_image_get_location (const GlfxImage *image);

/* Finds a layer's frame or the video's profile on @buffer, which must outlive the calls below.
 * Fails if no such layer was ever requested, unless it is @person and the frames are analysed from
 * now on. */
gboolean glfx_image_prepare (
    GlfxImage *image, GstBuffer *buffer, gboolean is_analysed, GError **error);

/* Whether it is a mask that an analyser attaches, and not a layer from a pad. */
gboolean glfx_image_is_attached (const GlfxImage *image);
/* Whether it may show something that @roi is meant to find. A layer may show anything. A file is
 * searched once, for the labels that glfx can find. */
gboolean glfx_image_may_show (GlfxImage *image, const gchar *roi);

/* A layer with no frame yet is stale, and draws as black. */
GlfxLayerTiming glfx_image_get_timing (const GlfxImage *image);

/* The pictures below are in the colour space of the video, except for a mask. */

/* A layer's frame, in a space of its own. */
GlfxPicture *glfx_image_get_layer (const GlfxImage *image, const GlfxSpace *space);
/* The image stretched to the frame, or an attached one to @source, as an amount in every channel.
 * Its first input is stored. */
GlfxPicture *glfx_image_get_mask (
    GlfxImage *image, const GlfxSpace *space, GlfxRect source, GlfxMaskChannel channel);
/* Its display aspect ratio, or 0 for a layer that has no frame. */
gdouble glfx_image_get_aspect (const GlfxImage *image);
/* The image, scaled by a Lanczos filter to @rect. */
GlfxPicture *glfx_image_scale (GlfxImage *image, const GlfxSpace *space, GlfxRect rect);
/* The image in its own aspect ratio, filling the frame and cropped about its centre. */
GlfxPicture *glfx_image_fill (GlfxImage *image, const GlfxSpace *space);
