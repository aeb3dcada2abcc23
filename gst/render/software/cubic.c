#include "render/software/cubic.h"

#include <math.h>

#include "render/software/lanes.h"
#include "shaders.h"

enum {
  NARROW_CELL = 8,
  WIDE_CELL = 16,
};

#define MAX_CELL_IN_SIGMAS 2
/* The kernel is not scaled to make up for its tails, so they must not show. */
#define REACH_IN_SIGMAS 3.8

/* The nodes lie this far on either side of a cell's middle, in halves of a cell. */
#define INNER 0.339981
#define OUTER 0.861136

guint
glfx_cubic_choose_cell (const GlfxCanvas *canvas, gdouble sigma)
{
  const gdouble most = sigma * MAX_CELL_IN_SIGMAS;

  /* Zink on lavapipe loses a tap where neighbouring fragments leave a loop at different turns. */
  if (!canvas->is_llvmpipe || canvas->storage.type != GL_FLOAT || !canvas->abilities->loops ||
      most < NARROW_CELL)
    return 0;
  return most < WIDE_CELL ? NARROW_CELL : WIDE_CELL;
}

static GlfxPicture *
new_conversion (const gchar *shader, GlfxPicture *source, const GlfxPlane *plane, guint cell)
{
  GlfxPicture *picture = glfx_picture_new (source->space, shader, NULL);

  glfx_picture_set_texels (picture, picture->snippet->inputs[0].name, source);
  glfx_picture_set_constant (picture, "CELL", cell);
  glfx_picture_set_constant (picture, "STRIDE", plane->layout.stride);
  glfx_picture_set_constant (picture, "WIDTH", plane->layout.block_width);
  return picture;
}

GlfxPicture *
glfx_cubic_gather (
    GlfxPicture *texels, const GlfxPlane *plane, guint cell, gdouble height, GlfxRect area)
{
  GlfxPicture *amounts = new_conversion (glfx_cubic_gather_glsl, texels, plane, cell);

  glfx_picture_set_uniform (amounts, "spacing", GLFX_FLOATS (plane->layout.block_height));
  glfx_picture_set_uniform (amounts, "reach", GLFX_FLOATS (height));
  return glfx_picture_render (
      amounts, glfx_grid_cover (area, (gdouble) cell / plane->layout.stride, height));
}

GlfxPicture *
glfx_cubic_blur (GlfxPicture *amounts, guint cell, gdouble sigma)
{
  const GlfxRect area = glfx_grid_get_rect (amounts->grid);
  const gdouble power = -0.5 / (G_LN2 * sigma * sigma);
  gfloat gaps[] = { OUTER - INNER, OUTER + INNER, 2 * OUTER, 2 * INNER },
         leans[G_N_ELEMENTS (gaps)];
  GlfxPicture *cubics = glfx_picture_new (amounts->space, glfx_cubic_blur_glsl, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (gaps); i++) {
    gaps[i] *= cell / 2.F;
    leans[i] = exp2 (2 * power * cell * gaps[i]);
  }
  glfx_picture_set_texels (cubics, "source", amounts);
  glfx_picture_set_constant (cubics, "CELL", cell);
  glfx_picture_set_uniform (cubics, "power", GLFX_FLOATS (power));
  glfx_picture_set_uniform (cubics, "scale", GLFX_FLOATS (1 / (sigma * sqrt (2 * G_PI))));
  glfx_picture_set_uniform (cubics, "gaps", gaps, G_N_ELEMENTS (gaps));
  glfx_picture_set_uniform (cubics, "bend", GLFX_FLOATS (exp2 (2 * power * cell * cell)));
  glfx_picture_set_uniform (cubics, "leans", leans, G_N_ELEMENTS (leans));
  glfx_picture_set_uniform (cubics, "reach", GLFX_FLOATS (sigma * REACH_IN_SIGMAS + cell / 2.));
  glfx_picture_set_uniform (cubics, "ends", GLFX_FLOATS (area.min[GLFX_X], area.max[GLFX_X]));
  return glfx_picture_render (cubics, amounts->grid);
}

GlfxPicture *
glfx_cubic_sample (GlfxPicture *picture, const GlfxPlane *plane, const GlfxColourMap *encoding,
    guint component, GlfxGrid grid)
{
  const guint cell = grid.step[GLFX_X], stride = plane->layout.stride;
  GlfxPicture *cubics = glfx_picture_new (picture->space, glfx_cubic_sample_glsl, NULL);

  for (guint i = 0; i < 2; i++) {
    const guint c = component + i % stride;
    const gdouble *gains = encoding->gains[c];

    glfx_picture_set_uniform (cubics, i == 0 ? "even" : "odd",
        GLFX_FLOATS (gains[0], gains[1], gains[2], gains[3] + encoding->offsets[c]));
  }
  glfx_picture_set_texels (cubics, "source", picture);
  glfx_picture_set_constant (cubics, "CELL", cell);
  cubics->fixed = TRUE;
  grid.step[GLFX_X] /= stride;
  grid.count[GLFX_X] *= stride;
  cubics = glfx_lanes_lay (glfx_picture_render (cubics, grid), grid);
  cubics->bilinear = TRUE;
  return cubics;
}

GlfxPicture *
glfx_cubic_spread (GlfxPicture *cubics, const GlfxPlane *plane, guint cell, GlfxRect area)
{
  GlfxPicture *texels = new_conversion (glfx_cubic_spread_glsl, cubics, plane, cell);

  texels->is_costly = TRUE;
  return glfx_lanes_lay (texels, glfx_lanes_cover (plane, area, plane->layout.block_height));
}
