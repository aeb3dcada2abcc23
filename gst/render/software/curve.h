/* The quick way from a soft picture to a packed plane. */
#pragma once

#include "render/plane.h"

/* Widens the plane and returns all of its texels, or returns NULL and leaves it as it is. The plane
 * holds those @components whose `plane` is @index. */
GlfxPicture *glfx_curve_encode (GlfxPlane *plane, guint index, const GlfxComponent components[4],
    const GlfxColourMap *map, GlfxPicture *picture);
