#include <math.h>

#include "effect_shaders.h"
#include "effects.h"
#include "lutfile.h"

/* Video has values below black and above white, so a table whose domain ends at 0 or 1 is
 * extrapolated by this much. */
#define HEADROOM 0.5F

/* A table in a square texture of `side` texels. Curves are rows of `columns` points. A lattice is
 * rows of `columns` tiles, one for each blue, with red across each tile and green down it. */
typedef struct {
  const GlfxCubeTable *points;
  gboolean is_lattice;
  gint columns;
  gint side;
  GBytes *texels;
} Table;

typedef struct {
  GlfxCube *cube;
  Table curves;
  Table lattice;
} Lut;

static Table
lay_out (const GlfxCubeTable *points, gboolean is_lattice)
{
  const gint side = is_lattice ? points->size : 1;
  const gfloat *values = &g_array_index (points->values, gfloat, 0);
  Table table = { points, is_lattice, ceil (sqrt (points->size)) };

  table.side = table.columns * side;

  const gsize size = sizeof (gfloat[4]) * table.side * table.side;
  gfloat *texels = g_malloc0 (size);
  for (gint square = 0; square < points->size; square++) {
    for (gint i = 0; i < side * side; i++, values += 3) {
      const gint x = square % table.columns * side + i % side;
      const gint y = square / table.columns * side + i / side;

      memcpy (&texels[4 * (y * table.side + x)], values, 3 * sizeof *values);
    }
  }
  table.texels = g_bytes_new_take (texels, size);
  return table;
}

static gpointer
read_lut (const gchar *path, GError **error)
{
  GlfxCube *cube = glfx_lut_file_read (path, error);

  if (!cube)
    return NULL;

  const Lut lut = { cube, lay_out (&cube->curves, FALSE), lay_out (&cube->lattice, TRUE) };
  return g_memdup2 (&lut, sizeof lut);
}

static void
free_lut (gpointer data)
{
  Lut *lut = data;

  g_bytes_unref (lut->curves.texels);
  g_bytes_unref (lut->lattice.texels);
  glfx_cube_free (lut->cube);
  g_free (lut);
}

static const GlfxParam params[] = {
  { "exposure", GLFX_PARAM_NUMBER, "Stops of light to add", 0, -10, 10 },
  { "contrast", GLFX_PARAM_NUMBER, "Stretches values about mid grey; 1 leaves them", 1, 0, 4 },
  { "saturation", GLFX_PARAM_NUMBER, "0 is black and white, 1 leaves the colours", 1, 0, 4 },
  { "temperature", GLFX_PARAM_NUMBER, "Below 0 is cooler, above is warmer", 0, -1, 1 },
  { "lut", GLFX_PARAM_FILE,
      "A .cube file, 1D or 3D, or a Hald, tiled or strip image, to apply last", .read = read_lut,
      .free = free_lut },
  { NULL },
};

static GlfxPicture *
look_up (GlfxEffect *effect, GlfxPicture *straight, const Table *table)
{
  if (table->side == 0)
    return straight;

  const gfloat *min = table->points->domain_min, *max = table->points->domain_max;
  GlfxPicture *graded = glfx_effect_shade (effect, glfx_grade_lut_glsl, straight);
  gfloat lowest[3], highest[3];

  for (gint c = 0; c < 3; c++) {
    lowest[c] = min[c] == 0 ? -HEADROOM : min[c];
    highest[c] = max[c] == 1 ? 1 + HEADROOM : max[c];
  }
  glfx_picture_set_texels (
      graded, "table", glfx_effect_get_table (effect, table->texels, table->side, table->side));
  glfx_picture_set_constant (graded, "LATTICE_TABLE", table->is_lattice);
  glfx_picture_set_uniform (graded, "size", GLFX_FLOATS (table->points->size));
  glfx_picture_set_uniform (graded, "columns", GLFX_FLOATS (table->columns));
  glfx_picture_set_uniform (graded, "domain_min", min, 3);
  glfx_picture_set_uniform (graded, "domain_max", max, 3);
  glfx_picture_set_uniform (graded, "lowest", lowest, 3);
  glfx_picture_set_uniform (graded, "highest", highest, 3);
  return glfx_picture_mark_opaque (graded, glfx_picture_is_opaque (straight));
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
  const Lut *lut = glfx_effect_get_file (effect, "lut");
  const gdouble exposure = glfx_effect_get_number (effect, "exposure");
  const gboolean opaque = glfx_picture_is_opaque (input);
  GlfxPicture *picture = input;

  if (exposure != 0) {
    picture = glfx_picture_unpremultiply (glfx_picture_to_linear (picture));
    picture = glfx_picture_mark_opaque (
        glfx_effect_shade (effect, glfx_grade_exposure_glsl, picture), opaque);
    glfx_picture_set_uniform (picture, "gain", GLFX_FLOATS (exp2 (exposure)));
    picture = glfx_picture_from_linear (glfx_picture_premultiply (picture));
  }
  if (shifts_colours (effect))
    picture =
        glfx_picture_mark_opaque (glfx_effect_shade (effect, glfx_grade_glsl, picture), opaque);

  if (!lut)
    return picture;
  return glfx_picture_premultiply (look_up (
      effect, look_up (effect, glfx_picture_unpremultiply (picture), &lut->curves), &lut->lattice));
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
  .example = "contrast=1.2 temperature=0.3",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_OPAQUE,
  .render = render,
  .is_neutral = is_neutral,
};
