/* Work on packed planes as they are, so that each tap serves four samples. A picture "has lanes"
 * if its channels are such samples. */
#pragma once

#include "render/plane.h"

/* The texels of @plane that touch @area, each @height pixels high. */
GlfxGrid glfx_lanes_cover (const GlfxPlane *plane, GlfxRect area, gdouble height);

/* The alpha of @amount at the samples of @plane in @area. It is worked out once. */
GlfxPicture *glfx_lanes_gather (GlfxPicture *amount, const GlfxPlane *plane, GlfxRect area);

/* Returns @picture, marked as having lanes on @grid. */
GlfxPicture *glfx_lanes_lay (GlfxPicture *picture, GlfxGrid grid);
/* A picture that treats each lane of @a, and of any further inputs, on its own. */
GlfxPicture *glfx_lanes_derive (GlfxPicture *a, const gchar *shader);

/* Blurs the rows of stored or cheap @texels, with the frame mirrored. A sample n away counts
 * @ratio ^ (n squared), out to @reach samples. */
GlfxPicture *glfx_lanes_blur (
    GlfxPicture *texels, const GlfxPlane *plane, GlfxGrid grid, gdouble ratio, gint reach);
