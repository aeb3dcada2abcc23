/* What the linear filters share. */
#pragma once

#include "render/video/video.h"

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

/* Gets and returns pictures that have lanes, and lie as @plane does. */
typedef GlfxPicture *(*GlfxPlaneFunc) (GlfxPicture *texels, const GlfxPlane *plane, gpointer data);

/* The same, plane by plane in @area, into @texels. All planes go through each of the
 * NULL-terminated @stages before the next, as llvmpipe stands idle whenever a pass reads what the
 * last one drew. */
void glfx_filter_planes (const GlfxVideo *video, GlfxPicture *weight, GlfxRect area,
    const GlfxPlaneFunc *stages, gpointer data, GlfxPicture **texels);
