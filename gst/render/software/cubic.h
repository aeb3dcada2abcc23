/* Over a cell of two sigmas, a Gaussian and its result are both cubics to half a code. So four
 * numbers stand for all of a cell's samples in a row, and one texel holds them. They belong to
 * Gauss and Legendre's four nodes. A plane with two components has a texel for each in a cell. */
#pragma once

#include "render/plane.h"

/* The width of the cells for what is as soft as @sigma leaves it, or 0 if none will do. */
guint glfx_cubic_choose_cell (const GlfxCanvas *canvas, gdouble sigma);

/* What glfx_cubic_blur() needs of @texels, which lie as @plane does, in rows that a tent shrinks to
 * @height. They may come from glfx_plane_read_wide(). */
GlfxPicture *glfx_cubic_gather (
    GlfxPicture *texels, const GlfxPlane *plane, guint cell, gdouble height, GlfxRect area);
/* Blurs the rows of stored @amounts, with the frame mirrored, and stores their cubics. */
GlfxPicture *glfx_cubic_blur (GlfxPicture *amounts, guint cell, gdouble sigma);

/* The cubics of a soft @picture for the plane that starts with @component, on the cells of @grid.
 */
GlfxPicture *glfx_cubic_sample (GlfxPicture *picture, const GlfxPlane *plane,
    const GlfxColourMap *encoding, guint component, GlfxGrid grid);

/* The lanes of @plane in @area. */
GlfxPicture *glfx_cubic_spread (
    GlfxPicture *cubics, const GlfxPlane *plane, guint cell, GlfxRect area);
