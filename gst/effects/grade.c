#include <math.h>

#include "effect/effect.h"
#include "effects/cube.h"
#include "effects/effects.h"
#include "render/picture.h"
#include "shaders.h"

/* Video goes beyond black and white. A table that ends at either is carried on this much further.
 */
#define HEADROOM 0.5F

/* A table in a texture. Curves are rows of `columns` points. A lattice is rows of `columns`
 * squares, one square for each blue. */
typedef struct {
  const GlfxCubeTable *points;
  gboolean is_lattice;
  gint columns;
  GlfxTexture texture;
} Table;

typedef struct {
  gchar *path;
  GlfxCube *cube;
  Table curves;
  Table lattice;
} Lut;

static const GlfxParam params[] = {
  { "exposure", GLFX_PARAM_NUMBER, "Stops of light to add", 0, -10, 10 },
  { "contrast", GLFX_PARAM_NUMBER, "Stretches values about mid grey; 1 leaves them", 1, 0, 4 },
  { "saturation", GLFX_PARAM_NUMBER, "0 is black and white, 1 leaves the colours", 1, 0, 4 },
  { "temperature", GLFX_PARAM_NUMBER, "Below 0 is cooler, above is warmer", 0, -1, 1 },
  { "lut", GLFX_PARAM_TEXT, "A .cube file, 1D or 3D, to apply last" },
  { NULL },
};

static gboolean
upload_table (Table *table, GstGLContext *context, GError **error)
{
  const gint size = table->points->size;
  const gint side = table->is_lattice ? size : 1;
  const gfloat *values = &g_array_index (table->points->values, gfloat, 0);

  if (size == 0)
    return TRUE;

  table->columns = ceil (sqrt (size));
  const gint width = table->columns * side;
  gfloat *texels = g_new0 (gfloat, 4 * width * width);

  for (gint square = 0; square < size; square++) {
    for (gint i = 0; i < side * side; i++, values += 3) {
      const gint x = square % table->columns * side + i % side;
      const gint y = square / table->columns * side + i / side;

      memcpy (&texels[4 * (y * width + x)], values, 3 * sizeof *values);
    }
  }
  const gboolean made = glfx_texture_init (
      &table->texture, context, glfx_storage_floats (context), width, width, texels, error);
  g_free (texels);
  return made;
}

static void
unload (GlfxEffect *effect)
{
  Lut *lut = glfx_effect_get_state (effect);

  glfx_texture_clear (&lut->curves.texture, effect->context);
  glfx_texture_clear (&lut->lattice.texture, effect->context);
  g_clear_pointer (&lut->cube, glfx_cube_free);
  g_clear_pointer (&lut->path, g_free);
}

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  Lut *lut = glfx_effect_get_state (effect);
  const gchar *path = glfx_effect_get_text (effect, "lut");

  if (g_strcmp0 (path, lut->path) == 0)
    return TRUE;
  unload (effect);
  if (!path)
    return TRUE;

  lut->cube = glfx_cube_load (path, error);
  if (!lut->cube)
    return FALSE;

  lut->curves = (Table){ &lut->cube->curves, .is_lattice = FALSE };
  lut->lattice = (Table){ &lut->cube->lattice, .is_lattice = TRUE };
  if (!upload_table (&lut->curves, effect->context, error) ||
      !upload_table (&lut->lattice, effect->context, error))
    return FALSE;
  lut->path = g_strdup (path);
  return TRUE;
}

static GlfxPicture *
look_up (GlfxPicture *straight, const Table *table)
{
  if (!table->texture.id)
    return straight;

  const GlfxGrid texels = { .step = { 1, 1 },
    .count = { table->texture.width, table->texture.height } };
  const gfloat *min = table->points->domain_min, *max = table->points->domain_max;
  GlfxPicture *graded = glfx_picture_derive (straight, glfx_grade_lut_glsl);
  gfloat lowest[3], highest[3];

  for (gint c = 0; c < 3; c++) {
    lowest[c] = min[c] == 0 ? -HEADROOM : min[c];
    highest[c] = max[c] == 1 ? 1 + HEADROOM : max[c];
  }
  glfx_picture_set_texels (
      graded, "table", glfx_picture_new_stored (straight->canvas, &table->texture, texels));
  glfx_picture_set_constant (graded, "LATTICE_TABLE", table->is_lattice);
  glfx_picture_set_uniform (graded, "size", GLFX_FLOATS (table->points->size));
  glfx_picture_set_uniform (graded, "columns", GLFX_FLOATS (table->columns));
  glfx_picture_set_uniform (graded, "domain_min", min, 3);
  glfx_picture_set_uniform (graded, "domain_max", max, 3);
  glfx_picture_set_uniform (graded, "lowest", lowest, 3);
  glfx_picture_set_uniform (graded, "highest", highest, 3);
  return graded;
}

static gboolean
shifts_colours (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "contrast") != 1 ||
      glfx_effect_get_number (effect, "saturation") != 1 ||
      glfx_effect_get_number (effect, "temperature") != 0;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const Lut *lut = glfx_effect_get_state (effect);
  const gdouble exposure = glfx_effect_get_number (effect, "exposure");
  GlfxPicture *picture = input;

  if (exposure != 0) {
    picture = glfx_picture_straighten (glfx_picture_to_linear (picture));
    picture = glfx_picture_derive (picture, glfx_grade_exposure_glsl);
    glfx_picture_set_uniform (picture, "gain", GLFX_FLOATS (exp2 (exposure)));
    picture = glfx_picture_from_linear (glfx_picture_weight (picture));
  }
  if (shifts_colours (effect))
    picture = glfx_effect_shade (effect, glfx_grade_glsl, picture);
  picture->opaque = input->opaque;

  if (!lut->cube)
    return picture;
  return glfx_picture_weight (
      look_up (look_up (glfx_picture_straighten (picture), &lut->curves), &lut->lattice));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "exposure") == 0 && !shifts_colours (effect) &&
      !glfx_effect_get_text (effect, "lut");
}

const GlfxEffectInfo glfx_grade_info = {
  .name = "grade",
  .description = "Corrects exposure, contrast and colour, and applies a lookup table",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_OPAQUE,
  .state_size = sizeof (Lut),
  .update = update,
  .render = render,
  .unload = unload,
  .is_neutral = is_neutral,
};
