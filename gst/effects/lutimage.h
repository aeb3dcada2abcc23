/* Lookup tables whose points are the pixels of an image. */
#pragma once

#include "cube.h"

/* The image is @width by @height, and errors call it @name. */
GlfxCube *glfx_lut_image_read (
    const gchar *path, const gchar *name, gint width, gint height, GError **error);
