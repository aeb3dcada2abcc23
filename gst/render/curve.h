/* The quick way from a soft picture to a packed plane. */
#pragma once

#include "render/video.h"

/* Widens the plane and returns all of its texels, or returns NULL and leaves it as it is. */
GlfxPicture *glfx_curve_encode (GlfxVideo *video, guint index, GlfxPicture *picture);
