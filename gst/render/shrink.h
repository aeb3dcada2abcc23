/* Makes a picture smaller without aliasing. */
#pragma once

#include "render/picture.h"

/* Returns the picture in @area as cells of size @step, which must divide the frame evenly and be 1
 * or about 2 or more. Each is a tent-weighted mean, with the frame mirrored at its edges. Adds the
 * variance of that filter, in pixels squared, to @variance. */
GlfxPicture *glfx_picture_shrink (GlfxPicture *picture, GlfxRect area,
    const gdouble step[GLFX_N_AXES], gdouble variance[GLFX_N_AXES]);

/* The plain means of squares of @side pixels, stored. Each pixel is worked out once and never
 * stored at full size, so this is the quick way to start on a picture that will be blurred. */
GlfxPicture *glfx_picture_bin (GlfxPicture *input, gint side);
