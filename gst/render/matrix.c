#include "render/matrix.h"

#include <math.h>

#include "shaders.h"

void
glfx_matrix_add (GlfxMatrix *matrix, guint to, gdouble gain, GlfxPicture *input, guint from)
{
  guint slot = 0;

  while (matrix->inputs[slot] && matrix->inputs[slot] != input) {
    slot++;
    g_assert (slot < GLFX_MATRIX_INPUTS);
  }
  matrix->inputs[slot] = input;
  matrix->gains[slot][from][to] += gain;
}

static gboolean
is_identity (const GlfxMatrix *matrix)
{
  gdouble deviation = 0;

  for (guint to = 0; to < 4; to++) {
    deviation += fabsf (matrix->offsets[to]);
    for (guint from = 0; from < 4; from++)
      deviation += fabsf (matrix->gains[0][from][to] - (from == to));
  }
  return !matrix->inputs[1] && deviation < 1e-6;
}

GlfxPicture *
glfx_matrix_build (const GlfxMatrix *matrix, GlfxCanvas *canvas)
{
  if (is_identity (matrix))
    return matrix->inputs[0];

  GlfxPicture *picture = glfx_picture_new (canvas, glfx_matrix_glsl, NULL);
  gfloat gains[sizeof matrix->gains / sizeof (gfloat)];
  guint n_inputs = 0;

  for (; n_inputs < GLFX_MATRIX_INPUTS && matrix->inputs[n_inputs]; n_inputs++)
    glfx_picture_set_input (
        picture, picture->snippet->inputs[n_inputs].name, matrix->inputs[n_inputs]);
  memcpy (gains, matrix->gains, sizeof gains);
  glfx_picture_set_constant (picture, "INPUTS", n_inputs);
  glfx_picture_set_uniform (picture, "gains", gains, G_N_ELEMENTS (gains));
  glfx_picture_set_uniform (picture, "offsets", matrix->offsets, G_N_ELEMENTS (matrix->offsets));
  picture->linear_along[GLFX_X] = picture->linear_along[GLFX_Y] = TRUE;
  return picture;
}
