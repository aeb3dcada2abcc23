#include "render/filters/linear.h"

#include "render/software/lanes.h"
#include "shaders.h"

GlfxPicture *
glfx_filter_inputs (GlfxPicture *picture, GlfxAxis axis, GlfxFilterFunc filter, gconstpointer data)
{
  picture = glfx_picture_resolve (picture);
  if (!picture->linear_along[axis])
    return filter (picture, data);

  GlfxPicture *copy = glfx_picture_copy (picture);
  for (guint i = 0; i < GLFX_MAX_INPUTS && picture->inputs[i]; i++)
    copy->inputs[i] = glfx_filter_inputs (picture->inputs[i], axis, filter, data);
  return copy;
}

gdouble
glfx_picture_get_cell (const GlfxPicture *picture, GlfxAxis axis)
{
  const gboolean has_cells = picture->has_lanes
      ? axis == GLFX_X || !picture->bilinear
      : glfx_picture_is_stored (picture) && !picture->bilinear;

  return has_cells ? picture->grid.step[axis] : 1;
}

static GlfxPicture *
gather_weight (GlfxPicture *weight, const GlfxPlane *plane, GlfxRect area)
{
  return glfx_lanes_derive (glfx_lanes_gather (weight, plane, area), glfx_lanes_weigh_glsl);
}

static GlfxPicture *
weigh_plane (const GlfxPlane *plane, GlfxPicture *weight, GlfxRect area)
{
  GlfxPicture *product =
      glfx_lanes_derive (gather_weight (weight, plane, area), glfx_multiply_glsl);

  glfx_picture_set_input (product, "b", plane->texels);
  return product;
}

static GlfxPicture *
divide_plane (GlfxPicture *sum, GlfxPicture *divisor)
{
  GlfxPicture *mean = glfx_lanes_derive (sum, glfx_lanes_divide_glsl);

  glfx_picture_set_input (mean, "divisor", divisor);
  mean->bilinear = sum->bilinear;
  return glfx_picture_flatten (mean);
}

GlfxPicture *
glfx_filter_weighted (
    GlfxPicture *picture, GlfxPicture *weight, GlfxFilterFunc filter, gconstpointer data)
{
  if (!weight)
    return filter (picture, data);

  weight = glfx_picture_derive (weight, glfx_never_zero_glsl);

  /* An opaque picture has room for the weight in its alpha, which saves the second filter. */
  GlfxPicture *sum = filter (glfx_picture_multiply (picture, weight), data);
  GlfxPicture *mean = glfx_picture_derive (sum, glfx_divide_glsl);
  glfx_picture_set_input (mean, "divisor", picture->opaque ? sum : filter (weight, data));
  mean->opaque = picture->opaque;
  return mean;
}

void
glfx_filter_planes (const GlfxVideo *video, GlfxPicture *weight, GlfxRect area,
    const GlfxPlaneFunc *stages, gpointer data, GlfxPicture **texels)
{
  GlfxCanvas *canvas = video->space->canvas;
  /* The planes, and then their weights. Those of chroma lie alike. */
  GlfxPicture *sums[GST_VIDEO_MAX_PLANES + 2] = { NULL };
  const guint n_planes = video->n_planes, n_weights = weight ? MIN (n_planes, 2) : 0;
  GlfxPicture **weights = sums + n_planes;

  for (guint i = 0; i < n_planes; i++)
    sums[i] = weight ? weigh_plane (&video->planes[i], weight, area) : video->planes[i].texels;
  for (guint i = 0; i < n_weights; i++)
    weights[i] = gather_weight (weight, &video->planes[i], area);

  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);
  for (; *stages; stages++) {
    for (guint i = 0; i < n_planes + n_weights; i++)
      sums[i] = (*stages) (sums[i], &video->planes[i < n_planes ? i : i - n_planes], data);
    glfx_pictures_keep (canvas, mark, sums, n_planes + n_weights);
  }
  for (guint i = 0; i < n_planes; i++)
    texels[i] = weight ? divide_plane (sums[i], weights[MIN (i, 1)]) : sums[i];
}
