#pragma once

#include "render/picture.h"

/* How far it reaches, in the larger of the pixels before and after. */
#define GLFX_LANCZOS_LOBES 3

/* All of @picture, scaled to @rect of @space. */
GlfxPicture *glfx_picture_scale (GlfxPicture *picture, const GlfxSpace *space, GlfxRect rect);
