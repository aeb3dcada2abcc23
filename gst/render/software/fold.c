#include "render/software/fold.h"

#include <math.h>

#include "render/software/lanes.h"
#include "shaders.h"

GlfxFold
glfx_fold_plan (GlfxRect area, const gdouble *centre)
{
  GlfxFold fold = { .area = area };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble min = area.min[axis], max = area.max[axis];

    fold.split[axis] = centre ? centre[axis] : ceil ((min + max) / 2);
    fold.sign[axis] = centre ? -1 : 1;
    fold.shift[axis] = centre ? 2 * centre[axis] : fold.split[axis] - min;
    fold.area.min[axis] = centre ? MIN (min, fold.shift[axis] - max) : min;
    fold.area.max[axis] =
        centre ? MIN (ceil (centre[axis]), MIN (max, fold.shift[axis] - min)) : fold.split[axis];
  }
  return fold;
}

static GlfxPicture *
new_folding (const GlfxFold *fold, const GlfxPlane *plane, const gchar *shader)
{
  GlfxPicture *picture = glfx_picture_new (plane->texels->space, shader, NULL);

  glfx_picture_set_constant (picture, "STRIDE", plane->layout.stride);
  glfx_picture_set_constant (picture, "WIDTH", plane->layout.block_width);
  glfx_picture_set_constant (picture, "HEIGHT", plane->layout.block_height);
  glfx_picture_set_uniform (picture, "second",
      GLFX_FLOATS (
          fold->sign[GLFX_X], fold->sign[GLFX_Y], fold->shift[GLFX_X], fold->shift[GLFX_Y]));
  return picture;
}

/* It is drawn in the plane's space, which its texels are read in, and then moved to the other. */
GlfxPicture *
glfx_fold (const GlfxFold *fold, const GlfxPlane *plane, guint offset, const GlfxSpace *space,
    GlfxRect area)
{
  const GlfxGrid grid = glfx_grid_cover (area, 1, 1);
  GlfxPicture *folded = new_folding (fold, plane, glfx_fold_glsl);

  glfx_picture_set_texels (folded, "plane", glfx_picture_flatten (plane->texels));
  glfx_picture_set_constant (folded, "OFFSET", offset);
  return glfx_picture_stretch (
      glfx_picture_render (folded, grid), space, glfx_grid_get_rect (grid));
}

GlfxPicture *
glfx_unfold (
    const GlfxFold *fold, const GlfxPlane *plane, GlfxPicture *const *components, GlfxRect area)
{
  GlfxPicture *texels = new_folding (fold, plane, glfx_unfold_glsl);

  glfx_picture_set_texels (texels, "even", components[0]);
  glfx_picture_set_texels (texels, "odd", components[plane->layout.stride - 1]);
  glfx_picture_set_uniform (
      texels, "split", GLFX_FLOATS (fold->split[GLFX_X], fold->split[GLFX_Y]));
  texels->is_costly = TRUE;
  return glfx_lanes_lay (texels, glfx_lanes_cover (plane, area, plane->layout.block_height));
}
