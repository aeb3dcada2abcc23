#include "render/llvmpipe/tiles.h"

#include "render/llvmpipe/anchor.h"
#include "shaders.h"

GlfxPicture *
glfx_tiles_encode (GlfxPicture *picture, const gfloat encoding[4 * 4], GlfxRect area)
{
  GlfxPicture *tiles = glfx_picture_new (picture->space, glfx_tile_glsl, NULL);

  glfx_picture_set_texels (tiles, "source", glfx_picture_anchor (picture, GLFX_PACKED_CHANNELS));
  glfx_picture_set_uniform (tiles, "encoding", encoding, 4 * 4);
  tiles->fixed = TRUE;
  return glfx_picture_render (tiles, glfx_grid_cover (area, GLFX_PACKED_CHANNELS, 2));
}

GlfxPicture *
glfx_tiles_get_plane (GlfxPicture *tiles, const GlfxPlane *plane, guint component)
{
  GlfxPicture *texels = glfx_picture_new (tiles->space, glfx_tile_plane_glsl, NULL);

  glfx_picture_set_texels (texels, "tiles", tiles);
  glfx_picture_set_constant (texels, "PLANE", component);
  glfx_picture_set_constant (texels, "STRIDE", plane->layout.stride);
  return texels;
}
