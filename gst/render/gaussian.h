#pragma once

#include "render/picture.h"

/* A Gaussian blur with a sigma of half the @radius and mirrored edges, which is right only inside
 * @area. With @weight, a pixel counts by the alpha of that picture. */
GlfxPicture *glfx_gaussian (
    GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight);
