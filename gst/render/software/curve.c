/* The software renderer's time goes by texels and by taps. A few taps of a soft picture give a
 * polynomial, and that gives the sixteen samples of a wide texel. */

#include "render/software/curve.h"

#include "render/software/packed.h"
#include "shaders.h"

/* Below this, the middle of two rows cannot stand for their mean. */
#define MIN_SOFTNESS 5

/* Over how many sigmas a polynomial through so many points follows a Gaussian's result to half a
 * code or so. From the bound on Chebyshev interpolation, for an edge from black to white. */
#define FEW_POINTS 4
#define FEW_POINTS_SPAN 1.9
#define MANY_POINTS 7
#define MANY_POINTS_SPAN 4

static void
set_layout (
    GlfxPicture *curve, guint plane, const GlfxComponent components[4], const GlfxColourMap *map)
{
  gfloat places[GLFX_PACKED_CHANNELS] = { 0 }, encoding[GLFX_PACKED_CHANNELS][4] = { 0 };

  for (guint c = 0; c < 4 && components[c].stride > 0; c++) {
    const GlfxComponent component = components[c];

    if (component.plane != plane)
      continue;
    for (guint i = 0, byte = component.offset; byte < GLFX_PACKED_CHANNELS;
         i++, byte += component.stride) {
      places[byte] = (i + 0.5) * component.block_width;
      for (guint in = 0; in < 4; in++)
        encoding[byte][in] = G_MAXUINT8 * (map->gains[c][in] + (in == 3 ? map->offsets[c] : 0));
    }
  }
  glfx_picture_set_uniform (curve, "places", places, GLFX_PACKED_CHANNELS);
  glfx_picture_set_uniform (curve, "encoding", encoding[0], 4 * GLFX_PACKED_CHANNELS);
}

/* GL does not promise that the bits of a NaN survive, but llvmpipe keeps them. */
static gboolean
can_widen (const GlfxCanvas *canvas)
{
  return canvas->storage.type == GL_FLOAT && canvas->is_llvmpipe && G_BYTE_ORDER == G_LITTLE_ENDIAN;
}

GlfxPicture *
glfx_curve_encode (GlfxPlane *plane, guint index, const GlfxComponent components[4],
    const GlfxColourMap *map, GlfxPicture *picture)
{
  const GlfxSpace *space = picture->space;
  const gdouble word = plane->texels->grid.step[GLFX_X];
  const gdouble span = word * 15 / 4 / picture->softness;

  if (!can_widen (space->canvas) || !plane->packed || !picture->opaque ||
      picture->softness < MIN_SOFTNESS || span > MANY_POINTS_SPAN)
    return NULL;

  GlfxPicture *curve = glfx_picture_new (space, glfx_curve_glsl, NULL);

  glfx_picture_set_texels (curve, "source", picture);
  glfx_picture_set_constant (curve, "POINTS", span > FEW_POINTS_SPAN ? MANY_POINTS : FEW_POINTS);
  glfx_picture_set_uniform (curve, "word", GLFX_FLOATS (word));
  set_layout (curve, index, components, map);
  curve->fixed = TRUE;
  glfx_plane_pack (plane, space,
      glfx_grid_cover (space->frame, word * GLFX_WIDE_CHANNELS / GLFX_PACKED_CHANNELS,
          plane->texels->grid.step[GLFX_Y]),
      GLFX_WIDE_CHANNELS);
  return curve;
}
