/* A picture whose channels are sums of multiples of the channels of up to four others. Decoding and
 * encoding every format is one of these. */
#pragma once

#include "render/picture.h"

enum {
  GLFX_MATRIX_INPUTS = 4
};

typedef struct {
  GlfxPicture *inputs[GLFX_MATRIX_INPUTS];
  gfloat gains[GLFX_MATRIX_INPUTS][4 * 4]; /* a column for each channel of the input */
  gfloat offsets[4];
} GlfxMatrix;

/* Adds @gain times channel @from of @input to channel @to. */
void glfx_matrix_add (GlfxMatrix *matrix, guint to, gdouble gain, GlfxPicture *input, guint from);

GlfxPicture *glfx_matrix_build (const GlfxMatrix *matrix, const GlfxSpace *space);
