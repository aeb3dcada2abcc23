#include "effect_shaders.h"
#include "effects.h"

/* A key is treated as a primary colour, such as green, or a secondary one, such as cyan. That
 * depends on where its middle channel lies from its lowest (0) to its highest (1). Between these
 * two fractions, it is a blend of both. */
#define PRIMARY_UP_TO 0.6
#define SECONDARY_FROM 0.9
/* The colours on both sides of an edge are averaged over squares of half of `edge`, but of no more
 * pixels than this. */
#define MAX_CELL 8

static const GlfxParam params[] = {
  { "key-colour", GLFX_PARAM_COLOUR, "The colour of the screen (0xRRGGBB)", 0xff00ff00 },
  { "tolerance", GLFX_PARAM_NUMBER,
      "How far from the key toward grey a colour still vanishes; at 1 grey itself does", 0.74, 0,
      1 },
  { "softness", GLFX_PARAM_NUMBER, "How much further it takes to become opaque", 0.08, 0, 1 },
  { "spill", GLFX_PARAM_NUMBER, "How much of the key's cast is taken from what stays", 1, 0, 1 },
  { "edge", GLFX_PARAM_LENGTH,
      "The width in pixels of the rim where subject and screen mix; 0 is faster", 4, 0, 64 },
  { NULL },
};

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const guint32 colour = glfx_effect_get_number (effect, "key-colour");
  const gint key[] = { colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff };
  gint high = 0, low = 2;

  for (gint c = 0; c < 3; c++) {
    high = key[c] > key[high] ? c : high;
    low = key[c] < key[low] ? c : low;
  }

  const gint median = key[0] + key[1] + key[2] - key[high] - key[low];
  const gdouble middle = (gdouble) (median - key[low]) / MAX (key[high] - key[low], 1);
  const gdouble edge = glfx_effect_get_number (effect, "edge");
  const gboolean unmixes = edge > 0;
  GlfxPicture *keyed = glfx_effect_shade (effect, glfx_key_glsl, NULL);

  glfx_picture_set_input (keyed, "colour", input);
  glfx_picture_set_texels (keyed, "around",
      unmixes ? glfx_picture_downsample (input, CLAMP (edge / 2, 1, MAX_CELL)) : NULL);
  glfx_picture_set_constant (keyed, "UNMIXES", unmixes);
  glfx_picture_set_uniform (keyed, "primary", GLFX_FLOATS (high == 0, high == 1, high == 2));
  glfx_picture_set_uniform (keyed, "secondary", GLFX_FLOATS (low != 0, low != 1, low != 2));
  glfx_picture_set_uniform (keyed, "blend",
      GLFX_FLOATS (CLAMP ((middle - PRIMARY_UP_TO) / (SECONDARY_FROM - PRIMARY_UP_TO), 0, 1)));
  return keyed;
}

const GlfxEffectInfo glfx_key_info = {
  .name = "key",
  .description = "Chroma key: makes a green or blue screen transparent",
  .example = "key-colour=0x00b140",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_LOOKS_AROUND | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
};
