/* What the linear filters share. */
#pragma once

#include "render/picture.h"

typedef GlfxPicture *(*GlfxFilterFunc) (GlfxPicture *picture, gconstpointer data);

/* Applies @filter along @axis. If the picture is linear in its inputs, those are filtered instead,
 * which gives the same result. So the planes of a video are filtered as they are, and only the
 * result is decoded. */
GlfxPicture *glfx_filter_inputs (
    GlfxPicture *picture, GlfxAxis axis, GlfxFilterFunc filter, gconstpointer data);

/* The size of the picture's texels, if it shows the nearest one, or else 1. */
gdouble glfx_picture_get_cell (const GlfxPicture *picture, GlfxAxis axis);

/* Normalised convolution: filter (picture * w) / filter (w), where w is the alpha of @weight. If
 * @weight is NULL, it is just the filter. */
GlfxPicture *glfx_filter_weighted (
    GlfxPicture *picture, GlfxPicture *weight, GlfxFilterFunc filter, gconstpointer data);
