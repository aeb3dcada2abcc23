/* A fragment that computes several pixels would read the same packed texel once for each. An
 * anchored picture takes the texel's position from the fragment's instead of the pixel's, so the
 * compiler sees identical reads and merges them. */
#pragma once

#include "render/draw.h"

/* Returns @picture anchored, for a pass in which each fragment reads only the @width pixels that it
 * covers. */
GlfxPicture *glfx_picture_anchor (GlfxPicture *picture, gint width);
