#include "render/video/matrix.h"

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
  matrix->gains[slot][4 * from + to] += gain;
}

static gboolean
is_identity (const GlfxMatrix *matrix)
{
  gdouble deviation = 0;

  for (guint to = 0; to < 4; to++) {
    deviation += fabsf (matrix->offsets[to]);
    for (guint from = 0; from < 4; from++)
      deviation += fabsf (matrix->gains[0][4 * from + to] - (from == to));
  }
  return !matrix->inputs[1] && deviation < 1e-6;
}

GlfxPicture *
glfx_matrix_build (const GlfxMatrix *matrix, const GlfxSpace *space)
{
  if (is_identity (matrix))
    return matrix->inputs[0];

  GlfxPicture *picture = glfx_picture_new (space, glfx_matrix_glsl, NULL);

  for (guint i = 0; i < GLFX_MATRIX_INPUTS && matrix->inputs[i]; i++) {
    const gchar *input = picture->snippet->inputs[i].name;
    g_autofree gchar *gains = g_strconcat ("from_", input, NULL);

    glfx_picture_set_input (picture, input, matrix->inputs[i]);
    glfx_picture_set_uniform (picture, gains, matrix->gains[i], G_N_ELEMENTS (matrix->gains[i]));
  }
  glfx_picture_set_uniform (picture, "offsets", matrix->offsets, G_N_ELEMENTS (matrix->offsets));
  /* Most gains are 0, and the compiler then drops all the work behind them. */
  picture->fixed = TRUE;
  picture->kind = GLFX_NODE_MATRIX;
  return picture;
}
