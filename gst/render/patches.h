/* Draws a picture on many rectangles in one call, so that their number costs only vertices. */
#pragma once

#include "render/picture.h"

/* The greatest value that @shape takes on any of the @patches, and @base unless that is NULL. It is
 * kept in 8 bits, and is zero outside @area. @patches, of GlfxPatch, is copied. */
GlfxPicture *glfx_picture_join (
    GlfxPicture *shape, const GArray *patches, GlfxPicture *base, GlfxRect area);

/* Sets the uniform `box`. */
void glfx_picture_set_box (GlfxPicture *picture, GlfxRect box);
