#include "render/cpu/raster.h"

#include <math.h>

enum {
  /* The few bands of this many floats that a tile needs stay in the L2 cache. */
  TILE_WIDTH = 640,
  /* A recipe that is filtered downward is worked out in strips of this width. */
  STRIP_WIDTH = 768,
  /* Waking a thread takes about as long as reading this many samples. */
  SAMPLES_PER_THREAD = 100000,
  /* Samples that a filter reads more often than this are first turned into floats. */
  MAX_READS_OF_CODE = 3,
  /* A recipe whose `cost` is above this is stored rather than computed twice. */
  MAX_SHARED_COST = 32,
};

/* GLFX_BAND rows of floats, or more, with room for a multiple of GLFX_BAND in each. */
typedef struct {
  gfloat *data;
  gsize stride;
  /* What to free, for a tile that owns its memory. */
  gpointer memory;
} Tile;

struct GlfxRaster {
  GlfxWorkspace *workspace;
  GlfxWindow window;
  /* Fills a tile with a window of at most GLFX_BAND rows. */
  void (*read) (const GlfxRaster *self, GlfxWindow part, Tile out);
  /* About how many samples are read to make one. */
  gdouble cost;

  GlfxRaster *inputs[3];
  GlfxRows rows;
  GlfxOp op;
  gfloat k[2];
  const GlfxWeights *weights[GLFX_N_AXES];
  const GlfxWarp *taps;
  gint n_taps;
};

GlfxRows
glfx_rows_skip (GlfxRows rows, gint x, gint y)
{
  rows.data += y * rows.stride + x * (gssize) (rows.size ? rows.size : sizeof (gfloat));
  return rows;
}

static gsize
round_to_band (gint width)
{
  return GST_ROUND_UP_N (width, GLFX_BAND);
}

static Tile
tile_new (gint width, gint height)
{
  /* An aligned allocation would be several times slower. */
  guint8 *memory =
      g_malloc (round_to_band (width) * round_to_band (height) * sizeof (gfloat) + GLFX_CACHE_LINE);

  return (Tile){ (gfloat *) (memory + (-(guintptr) memory & (GLFX_CACHE_LINE - 1))),
    round_to_band (width), memory };
}

static void
tile_clear (Tile *tile)
{
  g_free (tile->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tile, tile_clear)

static GlfxRows
as_rows (Tile tile)
{
  return (GlfxRows){ (guint8 *) tile.data, tile.stride * sizeof (gfloat) };
}

static GlfxRaster *
raster_new (GlfxRaster raster)
{
  for (gsize i = 0; i < G_N_ELEMENTS (raster.inputs) && raster.inputs[i]; i++) {
    raster.workspace = raster.inputs[i]->workspace;
    raster.cost += raster.inputs[i]->cost;
  }
  return glfx_workspace_copy (raster.workspace, &raster, sizeof raster);
}

static GlfxRows
find_rows (const GlfxRaster *stored, gint x, gint y)
{
  return glfx_rows_skip (
      stored->rows, x - GLFX_LEFT (stored->window), y - GLFX_TOP (stored->window));
}

static void
read_stored (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  for (gint y = 0; y < GLFX_HEIGHT (part); y++) {
    const GlfxRows row = find_rows (self, GLFX_LEFT (part), GLFX_TOP (part) + y);

    glfx_kernels ()->sum_rows (
        out.data + y * out.stride, &row, &(gfloat){ 1 }, 1, GLFX_WIDTH (part));
  }
}

GlfxRaster *
glfx_raster_new_stored (GlfxWorkspace *workspace, GlfxWindow window, GlfxRows rows)
{
  return raster_new ((GlfxRaster){ workspace, window, read_stored, 1, .rows = rows });
}

static void
fill (GlfxWindow part, Tile out, gfloat value)
{
  const gsize width = round_to_band (GLFX_WIDTH (part));

  for (gsize x = 0; x < width; x++)
    out.data[x] = value;
  for (gint y = 1; y < GLFX_HEIGHT (part); y++)
    memcpy (out.data + y * out.stride, out.data, width * sizeof (gfloat));
}

static void
read_constant (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  fill (part, out, self->k[0]);
}

GlfxRaster *
glfx_raster_new_constant (GlfxWorkspace *workspace, GlfxWindow window, gfloat value)
{
  return raster_new ((GlfxRaster){ workspace, window, read_constant, .k = { value } });
}

static void
read_combined (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  g_auto (Tile) others = tile_new (GLFX_WIDTH (part), 2 * GLFX_BAND);
  const Tile tiles[] = { out, others, { others.data + GLFX_BAND * others.stride, others.stride } };

  for (gsize i = 0; i < G_N_ELEMENTS (tiles) && self->inputs[i]; i++)
    self->inputs[i]->read (self->inputs[i], part, tiles[i]);
  for (gint y = 0; y < GLFX_HEIGHT (part); y++)
    glfx_kernels ()->combine (self->op, out.data + y * out.stride,
        tiles[1].data + y * others.stride, tiles[2].data + y * others.stride, self->k,
        GLFX_WIDTH (part));
}

GlfxRaster *
glfx_raster_combine (
    GlfxWindow window, GlfxOp op, GlfxRaster *a, GlfxRaster *b, GlfxRaster *c, const gfloat k[2])
{
  return raster_new ((GlfxRaster){
      NULL, window, read_combined, 1, { a, b, c }, .op = op, .k = { k ? k[0] : 0, k ? k[1] : 0 } });
}

/* @rows hold the source from the first row that the part reads. */
static void
sum_down (const GlfxWeights *table, GlfxRows rows, gint top, GlfxWindow part, Tile out)
{
  for (gint y = 0; y < GLFX_HEIGHT (part); y++) {
    const gsize index = GLFX_TOP (part) + y - table->wanted.first;
    const GlfxRows taps = glfx_rows_skip (rows, 0, table->starts[index] - top);

    glfx_kernels ()->sum_rows (out.data + y * out.stride, &taps,
        table->weights + index * table->n_taps, table->n_taps, GLFX_WIDTH (part));
  }
}

static void
filter_down (const GlfxRaster *source, const GlfxWeights *table, GlfxWindow part, Tile out)
{
  const GlfxRange needed = glfx_weights_find_sources (table, part.along[GLFX_Y]);

  if (source->read == read_stored &&
      (source->rows.size == 0 ||
          table->n_taps * GLFX_HEIGHT (part) <= MAX_READS_OF_CODE * (needed.end - needed.first))) {
    sum_down (table, find_rows (source, GLFX_LEFT (part), needed.first), needed.first, part, out);
    return;
  }

  g_auto (Tile) strip = tile_new (STRIP_WIDTH, needed.end - needed.first);
  for (gint x = GLFX_LEFT (part); x < part.along[GLFX_X].end; x += STRIP_WIDTH) {
    const GlfxRange columns = { x, MIN (x + STRIP_WIDTH, part.along[GLFX_X].end) };

    for (gint y = needed.first; y < needed.end; y += GLFX_BAND)
      source->read (source, (GlfxWindow){ { columns, { y, MIN (y + GLFX_BAND, needed.end) } } },
          (Tile){ strip.data + (y - needed.first) * strip.stride, strip.stride });
    sum_down (table, as_rows (strip), needed.first, (GlfxWindow){ { columns, part.along[GLFX_Y] } },
        (Tile){ out.data + x - GLFX_LEFT (part), out.stride });
  }
}

static void
read_resampled (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  const GlfxRaster *source = self->inputs[0];
  const GlfxWeights *across = self->weights[GLFX_X], *down = self->weights[GLFX_Y];
  const GlfxRange targets = part.along[GLFX_X];
  g_auto (Tile) between = { NULL };

  if (across) {
    /* The kernel makes whole vectors, so it reads the sources of a few more targets. */
    part.along[GLFX_X] = glfx_weights_find_sources (
        across, (GlfxRange){ targets.first, targets.first + round_to_band (GLFX_WIDTH (part)) });
    between = tile_new (GLFX_WIDTH (part), 2 * GLFX_BAND);
  }
  if (down)
    filter_down (source, down, part, across ? between : out);
  else
    source->read (source, part, across ? between : out);
  if (across)
    glfx_kernels ()->filter_band (
        out.data, out.stride, targets, between.data, between.stride, part.along[GLFX_X], across);
}

GlfxRaster *
glfx_raster_resample (
    GlfxWindow window, GlfxRaster *source, const GlfxWeights *const weights[GLFX_N_AXES])
{
  const GlfxWeights *across = weights[GLFX_X], *down = weights[GLFX_Y];
  const gdouble columns =
      across ? (gdouble) (across->read.end - across->read.first) / GLFX_WIDTH (window) : 1;

  return raster_new ((GlfxRaster){ NULL, window, read_resampled,
      (across ? across->n_taps : 0) + (down ? down->n_taps : 0) * columns, { source },
      .weights = { across, down } });
}

static void
read_warped (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  const GlfxRaster *source = self->inputs[0];

  fill (part, out, 0);
  for (const GlfxWarp *tap = self->taps; tap < self->taps + self->n_taps; tap++) {
    for (gint y = 0; y < GLFX_HEIGHT (part); y++) {
      gfloat start[GLFX_N_AXES], step[GLFX_N_AXES];

      for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
        step[axis] = tap->across[axis];
        start[axis] = tap->origin[axis] + GLFX_LEFT (part) * tap->across[axis] +
            (GLFX_TOP (part) + y) * tap->down[axis] - source->window.along[axis].first;
      }
      glfx_kernels ()->add_line (
          out.data + y * out.stride, GLFX_WIDTH (part), &source->rows, start, step, tap->gain);
    }
  }
}

/* A tap that only shifts interpolates the same four neighbours at every sample, so a row is a
 * weighted sum of whole rows. */
static void
read_shifted (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  const GlfxRaster *source = self->inputs[0];
  g_autofree gssize *offsets = g_new (gssize, 4 * self->n_taps);
  g_autofree gfloat *weights = g_new (gfloat, 4 * self->n_taps);
  gint count = 0;

  for (gint i = 0; i < 4 * self->n_taps; i++) {
    const GlfxWarp *tap = &self->taps[i / 4];
    const gdouble x = floor (tap->origin[GLFX_X]) + (i & 1),
                  y = floor (tap->origin[GLFX_Y]) + (i >> 1 & 1);

    offsets[count] = (gssize) y * source->rows.stride + (gssize) x * (gssize) sizeof (gfloat);
    weights[count] =
        tap->gain * (1 - fabs (x - tap->origin[GLFX_X])) * (1 - fabs (y - tap->origin[GLFX_Y]));
    count += weights[count] > 1e-7F;
  }
  for (gint y = 0; y < GLFX_HEIGHT (part); y++) {
    const GlfxRows row = find_rows (source, GLFX_LEFT (part), GLFX_TOP (part) + y);

    glfx_kernels ()->sum_taps (
        out.data + y * out.stride, &row, offsets, weights, count, GLFX_WIDTH (part));
  }
}

GlfxRaster *
glfx_raster_warp (GlfxWindow window, GlfxRaster *source, const GlfxWarp *taps, gint n_taps)
{
  const gboolean only_shifts = taps->across[GLFX_Y] == 0 && taps[n_taps - 1].across[GLFX_Y] == 0;

  return raster_new (
      (GlfxRaster){ NULL, window, only_shifts ? read_shifted : read_warped, 4 * n_taps, { source },
          .taps = glfx_workspace_copy (source->workspace, taps, n_taps * sizeof *taps),
          .n_taps = n_taps });
}

static void
read_patched (const GlfxRaster *self, GlfxWindow part, Tile out)
{
  const GlfxRaster *around = self->inputs[0], *patch = self->inputs[1];
  const GlfxWindow inside = glfx_window_intersect (part, patch->window);

  around->read (around, part, out);
  if (glfx_window_is_empty (inside))
    return;

  g_auto (Tile) tile = tile_new (GLFX_WIDTH (inside), GLFX_BAND);
  patch->read (patch, inside, tile);
  for (gint y = 0; y < GLFX_HEIGHT (inside); y++)
    memcpy (out.data + (GLFX_TOP (inside) - GLFX_TOP (part) + y) * out.stride + GLFX_LEFT (inside) -
            GLFX_LEFT (part),
        tile.data + y * tile.stride, GLFX_WIDTH (inside) * sizeof (gfloat));
}

GlfxRaster *
glfx_raster_patch (GlfxWindow window, GlfxRaster *around, GlfxRaster *patch)
{
  return raster_new ((GlfxRaster){ NULL, window, read_patched, 0, { around, patch } });
}

gboolean
glfx_raster_covers (const GlfxRaster *self, GlfxWindow window)
{
  const GlfxWindow common = glfx_window_intersect (self->window, window);

  return GLFX_WIDTH (common) == GLFX_WIDTH (window) && GLFX_HEIGHT (common) == GLFX_HEIGHT (window);
}

GlfxRaster *
glfx_raster_copy (const GlfxRaster *self, GlfxWindow window)
{
  const gsize stride = round_to_band (GLFX_WIDTH (window));
  const GlfxRows rows = as_rows ((Tile){
      glfx_workspace_borrow (self->workspace, stride * GLFX_HEIGHT (window) * sizeof (gfloat)),
      stride });

  glfx_raster_write (self, window, rows, 0, 0);
  return glfx_raster_new_stored (self->workspace, window, rows);
}

GlfxRaster *
glfx_raster_store (GlfxRaster *self)
{
  if (self->read != read_stored)
    *self = *glfx_raster_copy (self, self->window);
  return self;
}

GlfxRaster *
glfx_raster_share (GlfxRaster *self)
{
  return self->cost > MAX_SHARED_COST ? glfx_raster_store (self) : self;
}

void
glfx_raster_discard (const GlfxRaster *self)
{
  glfx_workspace_give_back (self->workspace, self->rows.data);
}

typedef struct {
  const GlfxRaster *raster;
  GlfxWindow window;
  GlfxRows rows;
  guint32 kept, set;
  gint bands_per_task;
} Writing;

static void
write_tile (const Writing *job, GlfxWindow part, Tile tile)
{
  const GlfxRows corner = glfx_rows_skip (job->rows, GLFX_LEFT (part) - GLFX_LEFT (job->window),
      GLFX_TOP (part) - GLFX_TOP (job->window));

  /* A whole band of floats needs no tile in between. */
  if (corner.size == 0 && GLFX_HEIGHT (part) == GLFX_BAND &&
      corner.stride % (GLFX_BAND * sizeof (gfloat)) == 0) {
    job->raster->read (
        job->raster, part, (Tile){ (gfloat *) corner.data, corner.stride / sizeof (gfloat) });
    return;
  }
  job->raster->read (job->raster, part, tile);
  for (gint y = 0; y < GLFX_HEIGHT (part); y++) {
    const GlfxRows row = glfx_rows_skip (corner, 0, y);

    if (row.size == 0)
      memcpy (row.data, tile.data + y * tile.stride, GLFX_WIDTH (part) * sizeof (gfloat));
    else
      glfx_kernels ()->store_row (
          &row, tile.data + y * tile.stride, GLFX_WIDTH (part), job->kept, job->set);
  }
}

static void
write_bands (gconstpointer data, gint number)
{
  const Writing *job = data;
  const gint right = job->window.along[GLFX_X].end,
             top = GLFX_TOP (job->window) + number * job->bands_per_task * GLFX_BAND;
  const gint bottom = MIN (top + job->bands_per_task * GLFX_BAND, job->window.along[GLFX_Y].end);
  g_auto (Tile) tile = tile_new (TILE_WIDTH, GLFX_BAND);

  for (gint y = top; y < bottom; y += GLFX_BAND) {
    for (gint x = GLFX_LEFT (job->window); x < right; x += TILE_WIDTH)
      write_tile (job,
          (GlfxWindow){
              { { x, MIN (x + TILE_WIDTH, right) }, { y, MIN (y + GLFX_BAND, bottom) } } },
          tile);
  }
}

void
glfx_raster_write (
    const GlfxRaster *self, GlfxWindow window, GlfxRows rows, guint32 kept, guint32 set)
{
  const gint n_bands = round_to_band (GLFX_HEIGHT (window)) / GLFX_BAND;
  /* Neighbouring bands read the same rows, so a thread takes a few at a time. */
  const Writing job = { self, window, rows, kept, set, 1 + n_bands / 32 };
  const gdouble work = (self->cost + 1) * GLFX_WIDTH (window) * GLFX_HEIGHT (window);

  glfx_workspace_run (self->workspace, write_bands, &job,
      (n_bands + job.bands_per_task - 1) / job.bands_per_task,
      MIN (work / SAMPLES_PER_THREAD, n_bands));
}
