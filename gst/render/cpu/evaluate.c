#include "render/cpu/evaluate.h"

#include "render/picture.h"
#include "render/video/format.h"
#include "shaders.h"

/* This is added to every weight, as in never_zero.glsl, so that the plain blur results where no
 * pixel nearby has any. */
#define LEAST_WEIGHT 0.0001F

/* What a cached raster holds of a picture. Lower numbers are the components. Subsampled chroma has
 * its own amount and divisor. */
enum {
  PART_AMOUNT = GST_VIDEO_MAX_COMPONENTS,
  PART_CHROMA_AMOUNT,
  PART_DIVISOR,
  PART_CHROMA_DIVISOR,
  /* One for each component. */
  PART_CELLS,
};

typedef struct {
  const GlfxPicture *picture;
  guint part;
  GlfxRaster *raster;
} CacheEntry;

GlfxSampling
glfx_evaluation_get_sampling (const GlfxEvaluation *self, const GlfxSpace *space, guint component)
{
  const GlfxComponent layout = glfx_format_get_component (&self->frame.info, component);

  return (GlfxSampling){ self->workspace, space, { layout.block_width, layout.block_height } };
}

static GlfxRaster *
recall (const GlfxEvaluation *self, const GlfxPicture *picture, guint part, GlfxWindow window)
{
  for (guint i = 0; self->cache && i < self->cache->len; i++) {
    const CacheEntry *entry = &g_array_index (self->cache, CacheEntry, i);

    if (entry->picture == picture && entry->part == part &&
        glfx_raster_covers (entry->raster, window))
      return entry->raster;
  }
  return NULL;
}

static GlfxRaster *
remember (GlfxEvaluation *self, const GlfxPicture *picture, guint part, GlfxRaster *raster)
{
  if (!self->cache)
    self->cache = g_array_new (FALSE, FALSE, sizeof (CacheEntry));
  g_array_append_vals (self->cache, &(CacheEntry){ picture, part, raster }, 1);
  return raster;
}

void
glfx_evaluation_end (GlfxEvaluation *self)
{
  g_clear_pointer (&self->cache, g_array_unref);
}

/* Has GL draw the alpha of @picture on @grid, four samples to a texel, and reads that back. */
static GlfxRows
read_alpha (GlfxEvaluation *self, GlfxPicture *picture, GlfxGrid grid, gboolean as_floats)
{
  GlfxCanvas *canvas = picture->space->canvas;
  const GlfxStorage storage = as_floats ? canvas->abilities->floats : canvas->abilities->bytes;
  GlfxPicture *alphas = glfx_picture_new (picture->space, glfx_four_alphas_glsl, NULL);
  GlfxRows rows = { NULL, GST_ROUND_UP_4 (grid.count[GLFX_X]) * (as_floats ? sizeof (gfloat) : 1),
    !as_floats, 0, G_MAXUINT8, 1.F / G_MAXUINT8 };

  glfx_picture_set_texels (alphas, "source", picture);
  glfx_picture_set_uniform (alphas, "cell", GLFX_FLOATS (grid.step[GLFX_X]));
  grid.step[GLFX_X] *= 4;
  grid.count[GLFX_X] = (grid.count[GLFX_X] + 3) / 4;
  rows.data = glfx_workspace_borrow (self->workspace, rows.stride * grid.count[GLFX_Y]);
  if (!glfx_picture_read (alphas, storage, grid, rows.data))
    memset (rows.data, 0, rows.stride * grid.count[GLFX_Y]);
  return rows;
}

static GlfxRaster *
draw_amount (GlfxEvaluation *self, GlfxPicture *picture, GlfxWindow window)
{
  const GlfxGrid grid = { { GLFX_LEFT (window), GLFX_TOP (window) }, { 1, 1 },
    { GLFX_WIDTH (window), GLFX_HEIGHT (window) } };

  return glfx_raster_new_stored (self->workspace, window,
      read_alpha (self, picture, grid, glfx_canvas_reads_floats (picture->space->canvas)));
}

/* GL draws a mask once for each texel of its image, and that of a file only in the first frame. */
static GlfxRaster *
interpolate_mask (GlfxEvaluation *self, GlfxPicture *mask, GlfxWindow window)
{
  const GlfxGrid grid = glfx_picture_settle (mask->inputs[0])->grid;
  const GlfxSampling pixels = { self->workspace, mask->space, { 1, 1 } };
  const GlfxCascade cascade = glfx_cascade_interpolate (&pixels, window, grid, GLFX_CURVE_TENT);
  const GlfxWindow cells = glfx_grid_get_cells (grid);
  guint8 **kept = mask->node.codes;
  GlfxRows rows = { kept ? *kept : NULL, GST_ROUND_UP_4 (grid.count[GLFX_X]), 1, 0, G_MAXUINT8,
    1.F / G_MAXUINT8 };

  if (!rows.data)
    rows = read_alpha (self, mask, grid, FALSE);
  if (kept && !*kept && !mask->space->canvas->error)
    *kept = g_memdup2 (rows.data, rows.stride * grid.count[GLFX_Y]);
  return glfx_cascade_run (&cascade, glfx_raster_new_stored (self->workspace, cells, rows));
}

/* The alpha of any picture, for each pixel. */
static GlfxRaster *
get_alpha (GlfxEvaluation *self, GlfxPicture *picture, GlfxWindow window)
{
  GlfxRaster *raster = recall (self, picture, PART_AMOUNT, window), *inputs[3] = { NULL };
  /* What a baked picture was made of may be gone. */
  const GlfxNodeKind kind = picture->baked ? GLFX_NODE_GLSL : picture->kind;

  if (raster)
    return raster;
  if (kind == GLFX_NODE_SOLID)
    return glfx_raster_new_constant (self->workspace, window, picture->numbers[3]);
  if (kind == GLFX_NODE_MASK && glfx_picture_is_stored (glfx_picture_settle (picture->inputs[0]))) {
    raster = interpolate_mask (self, picture, window);
  } else if (kind == GLFX_NODE_MULTIPLY || kind == GLFX_NODE_RAMP) {
    for (guint i = 0; picture->inputs[i]; i++)
      inputs[i] = get_alpha (self, picture->inputs[i], window);
    raster = kind == GLFX_NODE_MULTIPLY
        ? glfx_raster_combine (window, GLFX_OP_MULTIPLY, inputs[0], inputs[1], NULL, NULL)
        : glfx_raster_combine (window, GLFX_OP_RAMP, inputs[0], NULL, NULL,
              (const gfloat[]){ picture->numbers[0], picture->numbers[1] });
  } else {
    raster = draw_amount (self, picture, window);
  }
  return remember (self, picture, PART_AMOUNT, raster);
}

static gboolean
is_subsampled (const GlfxSampling *sampling)
{
  return sampling->block[GLFX_X] * sampling->block[GLFX_Y] > 1;
}

/* The mean of a picture's alpha over each sample. */
static GlfxRaster *
get_amount (
    GlfxEvaluation *self, GlfxPicture *picture, const GlfxSampling *sampling, GlfxWindow window)
{
  GlfxRaster *raster = is_subsampled (sampling) ? recall (self, picture, PART_CHROMA_AMOUNT, window)
                                                : get_alpha (self, picture, window);

  if (raster)
    return raster;

  const GlfxCascade cascade = glfx_cascade_subsample (sampling, window);
  return remember (self, picture, PART_CHROMA_AMOUNT,
      glfx_raster_store (
          glfx_cascade_run (&cascade, get_alpha (self, picture, cascade.windows[0]))));
}

/* With a weight, it is blur (colour * weight) / blur (weight). */
static GlfxRaster *
blur (GlfxEvaluation *self, GlfxPicture *node, const GlfxSampling *sampling, guint component,
    GlfxWindow window)
{
  const GlfxCascade cascade = glfx_cascade_blur (sampling, window, node->node.size);
  const GlfxWindow read = cascade.windows[0];
  GlfxRaster *colour = glfx_evaluate (self, node->inputs[0], component, read);

  if (!node->inputs[1])
    return glfx_cascade_run (&cascade, colour);

  const guint part = PART_DIVISOR + is_subsampled (sampling);
  GlfxRaster *weight =
      glfx_raster_combine (read, GLFX_OP_OFFSET, get_amount (self, node->inputs[1], sampling, read),
          NULL, NULL, (const gfloat[]){ LEAST_WEIGHT, 0 });
  GlfxRaster *divisor = recall (self, node, part, window);

  if (!divisor)
    divisor = remember (self, node, part, glfx_cascade_run (&cascade, weight));
  return glfx_raster_combine (window, GLFX_OP_DIVIDE,
      glfx_cascade_run (
          &cascade, glfx_raster_combine (read, GLFX_OP_MULTIPLY, colour, weight, NULL, NULL)),
      divisor, NULL, NULL);
}

static gfloat
encode (const GlfxColourMap *map, guint component, gdouble red, gdouble green, gdouble blue)
{
  const gdouble *gains = map->gains[component];

  return map->offsets[component] + gains[0] * red + gains[1] * green + gains[2] * blue;
}

/* Enlarges the cells of a blur or mosaic that GL has run. They are read back once, and encoded for
 * all components. */
static GlfxRaster *
spread_cells (GlfxEvaluation *self, GlfxPicture *node, const GlfxSampling *sampling,
    guint component, GlfxWindow window)
{
  GlfxPicture *stored = node->inputs[0] ? node->inputs[0] : node;
  const GlfxGrid grid = stored->grid;
  const GlfxWindow cells = glfx_grid_get_cells (grid);
  const GlfxCascade cascade = glfx_cascade_interpolate (
      sampling, window, grid, stored == node ? GLFX_CURVE_TENT : GLFX_CURVE_BOX);

  if (!recall (self, stored, PART_CELLS + component, cells)) {
    const GlfxColourMap map = glfx_format_get_encoding (&self->frame.info);
    const gsize count = (gsize) grid.count[GLFX_X] * grid.count[GLFX_Y];
    gfloat *rgba = glfx_workspace_borrow (self->workspace, 4 * count * sizeof (gfloat));

    glfx_picture_read (stored, node->space->canvas->abilities->floats, grid, rgba);
    for (guint c = 0; c < GST_VIDEO_COMP_A; c++) {
      gfloat *values = glfx_workspace_borrow (self->workspace, count * sizeof (gfloat));

      for (gsize i = 0; i < count; i++)
        values[i] = encode (&map, c, rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2]);
      remember (self, stored, PART_CELLS + c,
          glfx_raster_new_stored (self->workspace, cells,
              (GlfxRows){ (guint8 *) values, grid.count[GLFX_X] * sizeof (gfloat) }));
    }
  }
  return glfx_cascade_run (&cascade, recall (self, stored, PART_CELLS + component, cells));
}

static GlfxRaster *
evaluate_node (GlfxEvaluation *self, GlfxPicture *node, guint component, GlfxWindow window)
{
  const GlfxSampling sampling = glfx_evaluation_get_sampling (self, node->space, component);
  GlfxPicture *input = node->inputs[0];
  const GlfxColourMap map = glfx_format_get_encoding (&self->frame.info);
  GlfxCascade cascade;

  if (node->settled && (node->kind == GLFX_NODE_BLUR || node->kind == GLFX_NODE_MOSAIC))
    return spread_cells (self, node->settled, &sampling, component, window);
  switch (node->kind) {
    case GLFX_NODE_SOLID:
      return glfx_raster_new_constant (self->workspace, window,
          encode (&map, component, node->numbers[0], node->numbers[1], node->numbers[2]));
    case GLFX_NODE_MIX: {
      /* The filtered picture goes first, as it needs the larger window of their common input, which
       * the other then finds in the cache. */
      GlfxRaster *above = glfx_evaluate (self, node->inputs[1], component, window);
      GlfxRaster *below = glfx_evaluate (self, input, component, window);

      return glfx_raster_combine (window, GLFX_OP_MIX, below, above,
          get_amount (self, node->inputs[2], &sampling, window), NULL);
    }
    case GLFX_NODE_BLUR:
      return blur (self, node, &sampling, component, window);
    case GLFX_NODE_STREAK:
      return glfx_streak_run (&sampling, window, &node->node.path,
          glfx_evaluate (self, input, component,
              glfx_streak_find_source (&sampling, window, &node->node.path)));
    case GLFX_NODE_MOSAIC:
    case GLFX_NODE_SCALE:
      cascade = node->kind == GLFX_NODE_MOSAIC
          ? glfx_cascade_mosaic (&sampling, window, node->node.size)
          : glfx_cascade_scale (&sampling, window, input->space, node->node.area);
      return glfx_cascade_run (
          &cascade, glfx_evaluate (self, input, component, cascade.windows[0]));
    default:
      if (node->kind == GLFX_NODE_GREY_VIDEO && component != GST_VIDEO_COMP_Y)
        return glfx_raster_new_constant (self->workspace, window, map.offsets[component]);
      return glfx_raster_new_stored (self->workspace,
          glfx_sampling_cover (&sampling, node->space->frame),
          glfx_frame_get_rows (&self->frame, component));
  }
}

GlfxRaster *
glfx_evaluate (GlfxEvaluation *self, GlfxPicture *picture, guint component, GlfxWindow window)
{
  const GlfxSampling sampling = glfx_evaluation_get_sampling (self, picture->space, component);
  GlfxRaster *raster = recall (self, picture, component, window);

  if (raster)
    return glfx_raster_share (raster);
  if (!picture->outside)
    return remember (self, picture, component, evaluate_node (self, picture, component, window));

  const GlfxWindow changed =
      glfx_window_intersect (window, glfx_sampling_cover (&sampling, picture->changed));
  if (glfx_window_is_empty (changed))
    return glfx_evaluate (self, picture->outside, component, window);
  raster = evaluate_node (self, picture, component, changed);
  if (!glfx_raster_covers (raster, window))
    raster = glfx_raster_patch (
        window, glfx_evaluate (self, picture->outside, component, window), raster);
  return remember (self, picture, component, raster);
}
