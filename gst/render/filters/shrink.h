/* Makes a picture smaller without aliasing. */
#pragma once

#include "render/picture.h"

/* Returns the picture in @area as cells of size @step, which must divide the frame evenly and be 1
 * or about 2 or more. Each is a tent-weighted mean, with the frame mirrored at its edges. Adds the
 * variance of that filter, in pixels squared, to @variance. */
GlfxPicture *glfx_picture_shrink (GlfxPicture *picture, GlfxRect area,
    const gdouble step[GLFX_N_AXES], gdouble variance[GLFX_N_AXES]);
