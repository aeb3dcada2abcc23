/* llvmpipe takes as long over a texel of one sample as over one of many. So it writes 8-bit planes
 * as floats, whose bits hold sixteen samples to a texel. */
#pragma once

#include "render/plane.h"

gboolean glfx_canvas_can_widen (const GlfxCanvas *canvas);
/* Combines each four of these packed @texels, which are @width pixels wide, into one wide texel. */
GlfxPicture *glfx_texels_widen (GlfxPicture *texels, gdouble width);
