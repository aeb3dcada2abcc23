#include "render/filters/linear.h"

#include "shaders.h"

GlfxPicture *
glfx_filter_inputs (GlfxPicture *picture, GlfxAxis axis, GlfxFilterFunc filter, gconstpointer data)
{
  picture = glfx_picture_settle (picture);
  /* Samples that lie side by side in a texel can be filtered only along their columns. */
  if (picture->kind != GLFX_NODE_MATRIX && (picture->kind != GLFX_NODE_UNPACK || axis == GLFX_X))
    return filter (picture, data);

  GlfxPicture *copy = glfx_picture_copy (picture);
  for (guint i = 0; i < GLFX_MAX_INPUTS && picture->inputs[i]; i++)
    copy->inputs[i] =
        glfx_picture_settle (glfx_filter_inputs (picture->inputs[i], axis, filter, data));
  return copy;
}

gdouble
glfx_picture_get_cell (const GlfxPicture *picture, GlfxAxis axis)
{
  return glfx_picture_is_stored (picture) && !picture->bilinear ? picture->grid.step[axis] : 1;
}

GlfxPicture *
glfx_filter_weighted (
    GlfxPicture *picture, GlfxPicture *weight, GlfxFilterFunc filter, gconstpointer data)
{
  if (!weight)
    return filter (picture, data);

  weight = glfx_picture_derive (weight, glfx_never_zero_glsl);

  /* An opaque picture has room for the weight in its alpha, which saves the second filter. */
  GlfxPicture *sum = filter (glfx_picture_settle (glfx_picture_multiply (picture, weight)), data);
  GlfxPicture *mean = glfx_picture_derive (sum, glfx_divide_glsl);
  glfx_picture_set_input (mean, "divisor", picture->opaque ? sum : filter (weight, data));
  mean->opaque = picture->opaque;
  return mean;
}
