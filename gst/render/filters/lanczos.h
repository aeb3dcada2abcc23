#pragma once

#include "render/picture.h"
#include "render/plan/weights.h"

/* All of @picture, scaled to @rect of @space. */
GlfxPicture *glfx_picture_scale (GlfxPicture *picture, const GlfxSpace *space, GlfxRect rect);
