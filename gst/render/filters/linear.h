/* What the linear filters share. */
#pragma once

#include "render/picture.h"

typedef GlfxPicture *(*GlfxFilterFunc) (GlfxPicture *picture, gconstpointer data);

/* A picture that is linear in its inputs can be made from them after they have been filtered along
 * @axis. So the planes of a video are filtered as they are, and only the result is decoded. */
GlfxPicture *glfx_filter_inputs (
    GlfxPicture *picture, GlfxAxis axis, GlfxFilterFunc filter, gconstpointer data);

/* The size of the picture's texels, if it shows the nearest one, or else 1. */
gdouble glfx_picture_get_cell (const GlfxPicture *picture, GlfxAxis axis);

/* What @filter gives if each pixel counts by the alpha of @weight, unless that is NULL. */
GlfxPicture *glfx_filter_weighted (
    GlfxPicture *picture, GlfxPicture *weight, GlfxFilterFunc filter, gconstpointer data);
