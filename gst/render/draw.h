/* The GL executor, which draws pictures into textures. Each draw is one pass. The functions that
 * draw a picture settle it first. */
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

/* Prepares a picture to be drawn in one pass: runs the nodes that it is made of, and stores the
 * inputs that its snippets filter or that the pass has no room for. Returns the picture to use in
 * its place. */
GlfxPicture *glfx_picture_settle (GlfxPicture *picture);

/* Draws those texels of the target that touch @rect. */
void glfx_picture_draw (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect);
/* Draws the texels that do not touch @rect. */
void glfx_picture_draw_around (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect);
/* Draws the texels that touch each GlfxPatch in @patches, in their order. */
void glfx_picture_draw_patches (
    GlfxPicture *picture, const GlfxTarget *target, const GArray *patches);
/* Returns the picture to draw into a texture of the canvas's storage: if that is half floats, one
 * that is raised a little to make up for their rounding. */
GlfxPicture *glfx_picture_offset_rounding (GlfxPicture *picture);

/* A stored picture in a texture from the pool, with nothing drawn in it yet. An @exact one fills
 * its texture and is quicker to read, but its size must not change from frame to frame. */
GlfxPicture *glfx_picture_new_blank (
    const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact);
/* The same without clearing the texture, for a caller that writes every texel that will be read. */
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
