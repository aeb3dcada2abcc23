/* Encodes 4:2:0 in one pass, in tiles of four by two pixels. Each pixel is computed once, and never
 * stored as four floats. */
#pragma once

#include "render/plane.h"

/* The codes of @picture in @area. @encoding is a mat4, from red, green, blue and 1 to Y'CbCr. */
GlfxPicture *glfx_tiles_encode (GlfxPicture *picture, const gfloat encoding[4 * 4], GlfxRect area);
/* The texels of the packed plane that starts with @component. */
GlfxPicture *glfx_tiles_get_plane (GlfxPicture *tiles, const GlfxPlane *plane, guint component);
