/* A fragment that works out several pixels would read one texel of a plane for each of them. If the
 * texel's place comes from the fragment's, those taps are the same, and the compiler merges them.
 */
#pragma once

#include "render/draw.h"

/* The same picture, for a pass whose fragments are @width pixels wide and read only themselves. */
GlfxPicture *glfx_picture_anchor (GlfxPicture *picture, gint width);
