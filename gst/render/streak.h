/* The mean of a picture along a path through each pixel: the smooth motion and radial blurs. */
#pragma once

#include "render/picture.h"

/* At t, from 0 to 1, the path through p is at centre + (p - centre) x zoom ^ t + travel x t +
 * start. One of zoom and travel must be neutral. The mean is taken evenly over the path's length.
 */
typedef struct {
  gdouble centre[GLFX_N_AXES];
  gdouble zoom;
  gdouble start[GLFX_N_AXES];
  gdouble travel[GLFX_N_AXES];
} GlfxPath;

/* The result is right only inside @area. */
GlfxPicture *glfx_streak (GlfxPicture *picture, const GlfxPath *path, GlfxRect area);
