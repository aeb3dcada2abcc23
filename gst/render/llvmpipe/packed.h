/* A software renderer takes as long over a texel of one sample as over one of four, and its
 * textures are system memory anyway. So it does best with a stand-in that has several bytes in each
 * texel. */
#pragma once

#include "render/plane.h"

enum {
  GLFX_PACKED_CHANNELS = 4,
  /* Four floats, whose bits are the bytes. */
  GLFX_WIDE_CHANNELS = 16,
};

gboolean glfx_plane_should_pack (const GlfxCanvas *canvas, GstGLMemory *memory, GstMapFlags access);

/* Whether it can have GLFX_WIDE_CHANNELS. */
gboolean glfx_plane_can_widen (const GlfxPlane *plane);

/* Gives a mapped plane a stand-in of so many @channels, and fills it if it is being read. */
void glfx_plane_pack (GlfxPlane *plane, const GlfxSpace *space, guint channels);
/* Copies what was drawn into the plane's memory. */
void glfx_plane_read_back (const GlfxPlane *plane);

/* What a wide stand-in of @plane holds in the place of these @texels. */
GlfxPicture *glfx_plane_widen (const GlfxPlane *plane, GlfxPicture *texels);
