/* llvmpipe takes as long over a texel of one sample as over one of many. So it writes 8-bit planes
 * as floats, whose bits hold sixteen samples to a texel. */
#pragma once

#include "render/plane.h"

gboolean glfx_canvas_can_widen (const GlfxCanvas *canvas);
/* What a wide stand-in holds in the place of these packed @texels, which are @width pixels wide. */
GlfxPicture *glfx_texels_widen (GlfxPicture *texels, gdouble width);
