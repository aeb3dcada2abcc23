/* Puts pictures into textures. Each draw is a pass, the unit of cost. */
#pragma once

#include "render/graph.h"

typedef struct {
  GlfxTexture texture;
  GlfxGrid grid;
} GlfxTarget;

/* Draws those texels of the target that touch @rect. */
void glfx_picture_draw (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect);
/* Draws all the others. */
void glfx_picture_draw_around (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect);

/* A stored picture in a texture from the pool, with nothing drawn in it yet. An @exact one fills
 * its texture and is quicker to read, but its size must not change from frame to frame. */
GlfxPicture *glfx_picture_new_blank (
    const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact);

/* Draws the picture's values at the centres of @grid's cells, and returns them stored. */
GlfxPicture *glfx_picture_render (GlfxPicture *picture, GlfxGrid grid);

/* The picture in a texture: itself if it is stored, else drawn pixel for pixel, once. */
GlfxPicture *glfx_picture_flatten (GlfxPicture *picture);
/* Flattens it for good, and lets go of what it was made of. */
void glfx_picture_bake (GlfxPicture *picture);
/* For a picture whose pixels in @area will each be read @reads times: stores them if that is
 * quicker than working them out each time. */
GlfxPicture *glfx_picture_cache (GlfxPicture *picture, GlfxRect area, gdouble reads);

/* The greatest value of @n_pictures pictures, in 8 bits, each zero outside its own rectangle. */
GlfxPicture *glfx_picture_draw_maximum (
    GlfxPicture *const *pictures, const GlfxRect *rects, guint n_pictures, GlfxRect area);

/* Draws the picture on @grid, and copies its RGBA into @pixels. Returns FALSE after any failure. */
gboolean glfx_picture_read (
    GlfxPicture *picture, GlfxStorage storage, GlfxGrid grid, gpointer pixels);
/* Whether any pixel in @area has an alpha of 1. It waits for GL to draw them. */
gboolean glfx_picture_has_opaque_pixel (GlfxPicture *picture, GlfxRect area);
/* Likewise, whether it is less than opaque at any of some points across the frame. */
gboolean glfx_picture_is_see_through (GlfxPicture *picture);

/* Gives back the textures borrowed since @mark, from glfx_pool_get_latest(), that none of the
 * @kept pictures needs. Other pictures made since then must not be used again. Returns how many
 * stay borrowed. */
guint glfx_pictures_keep (
    GlfxCanvas *canvas, GlfxLease mark, GlfxPicture *const *kept, gsize n_kept);
