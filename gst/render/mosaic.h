#pragma once

#include "render/picture.h"

/* Blocks of @size, from the top left, that each show the mean of their pixels. The result is right
 * only inside @area. */
GlfxPicture *glfx_mosaic (GlfxPicture *picture, gdouble size, GlfxRect area);
