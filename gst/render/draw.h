/* The GL executor: puts pictures into textures. Each draw is a pass, the unit of cost. All of these
 * settle the picture that they are given. */
#pragma once

#include "render/graph.h"

typedef struct {
  GlfxTexture texture;
  GlfxGrid grid;
} GlfxTarget;

/* A rectangle to draw on, and the value that the uniform `box` has there. */
typedef struct {
  GlfxRect rect, box;
} GlfxPatch;

/* Runs the nodes that the picture is made of, and stores whatever its snippets filter or one pass
 * has no room for. What is left can be drawn in one pass. Returns what stands for the picture. */
GlfxPicture *glfx_picture_settle (GlfxPicture *picture);

/* Draws those texels of the target that touch @rect. */
void glfx_picture_draw (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect);
/* Draws all the others. */
void glfx_picture_draw_around (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect);
/* Draws those that touch any of the patches, in their order. */
void glfx_picture_draw_patches (
    GlfxPicture *picture, const GlfxTarget *target, const GArray *patches);
/* What to draw in its place, into a texture with the canvas's storage. */
GlfxPicture *glfx_picture_offset_rounding (GlfxPicture *picture);

/* A stored picture in a texture from the pool, with nothing drawn in it yet. An @exact one fills
 * its texture and is quicker to read, but its size must not change from frame to frame. */
GlfxPicture *glfx_picture_new_blank (
    const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact);
/* The same, where every texel that is read will have been written. */
GlfxPicture *glfx_picture_borrow (
    const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact);

/* Draws the picture's values at the centres of @grid's cells, and returns them stored. */
GlfxPicture *glfx_picture_render (GlfxPicture *picture, GlfxGrid grid);

/* The picture in a texture: itself if it is stored, else drawn pixel for pixel, once. */
GlfxPicture *glfx_picture_flatten (GlfxPicture *picture);
/* For a picture whose pixels in @area will each be read @reads times: stores them if that is
 * quicker than working them out each time. */
GlfxPicture *glfx_picture_cache (GlfxPicture *picture, GlfxRect area, gdouble reads);

/* Draws the picture on @grid, and copies its RGBA into @pixels. Returns FALSE after any failure. */
gboolean glfx_picture_read (
    GlfxPicture *picture, GlfxStorage storage, GlfxGrid grid, gpointer pixels);
