/* What an image property names: a file, or a live layer of glfxbin as @NAME. */
#pragma once

#include "effect/layermeta.h"
#include "render/picture.h"

typedef struct GlfxImage GlfxImage;

/* Reads a file at once, in any thread. */
GlfxImage *glfx_image_new (const gchar *location, GError **error);
/* Call glfx_image_unload() first, if it was ever drawn. */
void glfx_image_free (GlfxImage *image);
/* In the GL thread. The image can be drawn again afterwards. */
void glfx_image_unload (GlfxImage *image, GstGLContext *context);

const gchar *glfx_image_get_location (const GlfxImage *image);

/* Finds a layer's frame on @buffer, which must outlive the calls below. Fails if no such layer was
 * ever requested. */
gboolean glfx_image_prepare (GlfxImage *image, GstBuffer *buffer, GError **error);

gboolean glfx_image_is_layer (const GlfxImage *image);
/* A layer with no frame yet is stale, and draws as black. */
GlfxLayerTiming glfx_image_get_timing (const GlfxImage *image);
/* A file that makes use of its alpha, or a layer whose format has alpha. */
gboolean glfx_image_has_alpha (const GlfxImage *image);

/* The image stretched to the frame, as a stored picture. */
GlfxPicture *glfx_image_stretch (GlfxImage *image, GlfxCanvas *canvas);
/* The image in its own shape, filling the frame and cropped about its centre. */
GlfxPicture *glfx_image_fill (GlfxImage *image, GlfxCanvas *canvas);
