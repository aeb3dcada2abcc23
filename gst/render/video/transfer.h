/* Between encoded values and linear light, and from one colour space to another. */
#pragma once

#include "render/picture.h"

/* From HDR to SDR this tone-maps. */
GlfxPicture *glfx_picture_convert (GlfxPicture *picture, GlfxColourSpace from, GlfxColourSpace to);
