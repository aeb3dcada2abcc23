/* Moves and softens the edge of a mask. */
#pragma once

#include "render/picture.h"

typedef struct {
  /* In pixels. A negative `grow` shrinks the mask. */
  gdouble grow, feather;
  /* The mask is all 0 and 1, and what it covers must stay covered in full. */
  gboolean is_hard;
  /* It covers where it is 0. */
  gboolean is_inverted;
} GlfxMaskEdge;

/* Returns @mask, grown and then feathered. @cell is the size in pixels of the mask's finest detail,
 * and may be under 1. */
GlfxPicture *glfx_mask_shape_edge (
    GlfxPicture *mask, const gdouble cell[GLFX_N_AXES], GlfxMaskEdge edge);
