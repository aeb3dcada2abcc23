/* Moves and softens the edge of a mask. */
#pragma once

#include "render/picture.h"

typedef struct {
  gdouble grow, feather;
  /* The mask is all 0 and 1, and what it covers must stay covered in full. */
  gboolean is_hard;
  /* It covers where it is 0. */
  gboolean is_inverted;
} GlfxMaskEdge;

/* The mask has no detail finer than @cell, which may be under a pixel. */
GlfxPicture *glfx_mask_shape_edge (
    GlfxPicture *mask, const gdouble cell[GLFX_N_AXES], GlfxMaskEdge edge);
