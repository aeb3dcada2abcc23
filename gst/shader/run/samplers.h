/* The textures that a user's shader reads: in straight alpha, and each filled by its picture.
 * Where they are `flipped`, their bottom row comes first. All of this runs in the GL thread. */
#pragma once

#include "inputs/image.h"

/* Upside down if @flipped, and else @input itself. */
GlfxPicture *glfx_picture_flip (GlfxPicture *input, gboolean flipped);

/* Returns @picture in straight alpha, in a texture of exactly its size that lasts for this frame
 * only. */
GlfxPicture *glfx_store_for_sampler (GlfxPicture *picture, gboolean flipped);

/* An upside-down copy, for this frame only. */
GlfxTexture glfx_texture_flip (GlfxCanvas *canvas, const GlfxTexture *texture);

/* A file or a @LAYER that is given to a sampler. It is a GRcBox. */
typedef struct GlfxSamplerImage GlfxSamplerImage;

GlfxSamplerImage *glfx_sampler_image_new (
    GstGLContext *context, const gchar *location, gboolean flipped, GError **error);
void glfx_sampler_image_unref (GlfxSamplerImage *image);

/* Call for each frame. Fails if there is no such layer. */
gboolean glfx_sampler_image_prepare (
    GlfxSamplerImage *image, GstBuffer *buffer, gboolean is_analysed, GError **error);
/* A layer comes in the video's colour space. A file may be data, such as noise or a stencil, so it
 * is converted only if it @is_shown. */
GlfxTexture glfx_sampler_image_get_texture (
    GlfxSamplerImage *image, const GlfxSpace *space, gboolean is_shown);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxSamplerImage, glfx_sampler_image_unref)
