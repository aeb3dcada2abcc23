#include "render/draw.h"

#include "render/pass.h"
#include "shaders.h"

/* Rough costs, in reads of one texel. */
#define SNIPPET_COST 0.25
#define FILTER_COST 8
#define STORE_COST 2.5

/* What one pass may hold. GLES2 promises eight textures, and long programs compile slowly. */
enum {
  MAX_TEXTURES = 8,
  MAX_PICTURES = 40,
};

/* A picture that waits to be drawn holds on to the textures that it is made of. Between effects it
 * may hold this many from the pool, so that a long chain takes no more than a short one. */
#define MAX_HELD_TEXTURES 3

/* What it takes to draw a settled picture in one pass. */
typedef struct {
  gboolean fits;
  /* Textures from the pool. A video's planes do not count, as they are held whatever happens. */
  guint n_held;
  gdouble cost;
} Demand;

static Demand
measure (GlfxPicture *picture)
{
  g_autoptr (GPtrArray) parts = glfx_picture_list (picture);
  Demand demand = { 0 };
  guint n_textures = 0;

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    n_textures += glfx_picture_is_stored (part);
    demand.n_held += part->lease && !part->is_plane;
    demand.cost += glfx_picture_is_stored (part) ? 1 : part->is_costly ? FILTER_COST : SNIPPET_COST;
  }
  demand.fits = parts->len <= MAX_PICTURES && n_textures <= MAX_TEXTURES;
  return demand;
}

/* Replaces the picture by its flattened copy for good, which frees what it was made of. */
static void
bake (GlfxPicture *picture)
{
  picture = glfx_picture_settle (picture);
  glfx_picture_flatten (picture);
  picture->baked = TRUE;
}

static GlfxPicture *
connect_inputs (GlfxPicture *picture)
{
  for (guint i = 0; i < GLFX_MAX_INPUTS; i++) {
    if (picture->inputs[i])
      picture->inputs[i] = glfx_picture_settle (picture->inputs[i]);
    if (picture->inputs[i] && picture->filtered_inputs & 1U << i) {
      picture->inputs[i] = glfx_picture_flatten (picture->inputs[i]);
      picture->inputs[i]->bilinear = picture->is_costly = TRUE;
    }
  }
  picture->filtered_inputs = 0;
  if (picture->node.draw)
    return glfx_picture_settle (picture->node.draw (picture));

  for (guint i = 0; i < GLFX_MAX_INPUTS && !measure (picture).fits; i++) {
    if (picture->inputs[i])
      bake (picture->inputs[i]);
  }
  return picture;
}

GlfxPicture *
glfx_picture_settle (GlfxPicture *picture)
{
  GlfxCanvas *canvas = picture->space->canvas;

  if (picture->settled)
    return glfx_picture_get_current (picture);

  const guint mark = glfx_pictures_mark (canvas), n_loans = glfx_pool_count_loans (canvas->pool);
  GlfxPicture *result = canvas->cpu ? canvas->run_on_cpu (picture) : NULL;

  picture->settled = result = result ? glfx_picture_settle (result) : connect_inputs (picture);
  result->opaque |= picture->opaque;
  result->overshoots |= picture->overshoots;
  if (picture->is_link && measure (result).n_held > MAX_HELD_TEXTURES)
    bake (result);
  if (glfx_pool_count_loans (canvas->pool) > n_loans)
    glfx_pictures_keep (canvas, mark, NULL, 0);
  return glfx_picture_get_current (picture);
}

/* Unpacking evaluates a packed texel once for each of its pixels, so a costly one is stored
 * first. */
static void
store_costly_planes (GlfxPicture *picture)
{
  g_autoptr (GPtrArray) parts = glfx_picture_list (picture);

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    if (part->kind == GLFX_NODE_UNPACK && part->node.size > 0 && part->inputs[0]->is_costly)
      bake (part->inputs[0]);
  }
}

/* llvmpipe is slower along the diagonal where a quad's two triangles meet. So the quad is made
 * twice as wide and high, and the target gets a quarter of it that the diagonal misses. Returns the
 * rectangle that the whole quad covers. */
static GlfxRect
avoid_diagonal (GlfxCanvas *canvas, const GlfxGrid *grid)
{
  const gint width = grid->count[GLFX_X], height = grid->count[GLFX_Y];
  GlfxRect rect = glfx_grid_get_rect (*grid);

  if (canvas->is_llvmpipe && 2 * MAX (width, height) <= canvas->abilities->max_texture_size) {
    canvas->context->gl_vtable->Viewport (-width, 0, 2 * width, 2 * height);
    rect.min[GLFX_X] -= glfx_rect_get_size (rect, GLFX_X);
    rect.max[GLFX_Y] += glfx_rect_get_size (rect, GLFX_Y);
  }
  return rect;
}

static void
draw_cells (
    GlfxPicture *picture, const GlfxTarget *target, GlfxWindow cells, const GArray *triangles)
{
  GlfxCanvas *canvas = picture->space->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  const GlfxGrid *grid = &target->grid;

  store_costly_planes (glfx_picture_settle (picture));
  if (glfx_window_is_empty (cells) ||
      !glfx_canvas_set_target (canvas, &target->texture, grid->count[GLFX_X], grid->count[GLFX_Y]))
    return;

  gl->Enable (GL_SCISSOR_TEST);
  gl->Scissor (GLFX_LEFT (cells), GLFX_TOP (cells), GLFX_WIDTH (cells), GLFX_HEIGHT (cells));
  glfx_pass_run (picture, triangles ? glfx_grid_get_rect (*grid) : avoid_diagonal (canvas, grid),
      triangles, cells);
  gl->Disable (GL_SCISSOR_TEST);
}

void
glfx_picture_draw_patches (GlfxPicture *picture, const GlfxTarget *target, const GArray *patches)
{
  static const gboolean is_far[][GLFX_N_AXES] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 0 }, { 1, 1 },
    { 0, 1 } };
  g_autoptr (GArray) triangles = g_array_new (FALSE, FALSE, sizeof (GlfxCorner));

  for (guint n = 0; n < patches->len; n++) {
    const GlfxPatch *patch = &g_array_index (patches, GlfxPatch, n);
    const GlfxWindow cells = glfx_grid_find_cells (target->grid, patch->rect);
    const gdouble *min = patch->box.min, *max = patch->box.max;
    GlfxCorner corner = { .box = { min[GLFX_X], min[GLFX_Y], max[GLFX_X], max[GLFX_Y] } };

    for (gsize i = 0; i < G_N_ELEMENTS (is_far); i++) {
      for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
        corner.texcoord[axis] =
            (gdouble) (is_far[i][axis] ? cells.along[axis].end : cells.along[axis].first) /
            target->grid.count[axis];
      g_array_append_val (triangles, corner);
    }
  }
  draw_cells (picture, target, glfx_grid_get_cells (target->grid), triangles);
}

void
glfx_picture_draw (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect)
{
  draw_cells (picture, target, glfx_grid_find_cells (target->grid, rect), NULL);
}

void
glfx_picture_draw_around (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect)
{
  const GlfxWindow hole = glfx_grid_find_cells (target->grid, rect);
  GlfxWindow rest = glfx_grid_get_cells (target->grid);

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    GlfxWindow before = rest, after = rest;

    before.along[axis].end = hole.along[axis].first;
    after.along[axis].first = hole.along[axis].end;
    rest.along[axis] = hole.along[axis];
    draw_cells (picture, target, before, NULL);
    draw_cells (picture, target, after, NULL);
  }
}

static void
poison (GlfxCanvas *canvas, const GlfxTexture *texture, GlfxStorage storage)
{
  const gsize row_size = (gsize) storage.size * texture->width;
  g_autofree guint8 *nans =
      memset (g_malloc_n (row_size, texture->height), 0xff, row_size * texture->height);

  glfx_canvas_upload (canvas, texture->id, &(GlfxBitmap){ nans, row_size, row_size, storage },
      (GlfxGrid){ .count = { texture->width, texture->height } });
}

GlfxPicture *
glfx_picture_borrow (const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact)
{
  GlfxCanvas *canvas = space->canvas;
  const gint width = grid.count[GLFX_X], height = grid.count[GLFX_Y];
  GlfxTexture texture = { .width = width, .height = height };
  GlfxLease lease = 0;

  if (!canvas->error)
    lease =
        glfx_pool_borrow (canvas->pool, storage, width, height, exact, &texture, &canvas->error);
  if (lease && canvas->poisons)
    poison (canvas, &texture, storage);

  GlfxPicture *blank = glfx_picture_new_stored (space, &texture, grid);
  /* The program can always shift and crop, so that another place or size in the next frame needs no
   * new one. Only the smallest GPUs are spared those two instructions, for an exact texture. */
  if (!exact || canvas->is_llvmpipe || canvas->abilities->loops) {
    glfx_picture_set_constant (blank, "CROPPED", TRUE);
    glfx_picture_set_constant (blank, "SHIFTED", TRUE);
  }
  blank->lease = lease;
  return blank;
}

/* The texture is cleared because bilinear filtering touches texels beyond the picture, and a NaN
 * there survives a weight of 0. On a tiled GPU, clearing also saves loading the old contents. */
GlfxPicture *
glfx_picture_new_blank (const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact)
{
  GlfxPicture *blank = glfx_picture_borrow (space, storage, grid, exact);

  if (!exact || !space->canvas->software)
    glfx_canvas_clear (space->canvas, &blank->texture);
  return blank;
}

static gboolean
is_frame_sized (const GlfxSpace *space, GlfxGrid grid)
{
  return grid.count[GLFX_X] == space->frame.max[GLFX_X] &&
      grid.count[GLFX_Y] == space->frame.max[GLFX_Y];
}

/* Mesa cuts halves off instead of rounding them, so a flat colour would sink with each pass. */
GlfxPicture *
glfx_picture_offset_rounding (GlfxPicture *picture)
{
  if (picture->space->canvas->storage.type != picture->space->canvas->abilities->halves.type)
    return picture;

  /* It is marked as settled, as settling would store an input that already fills a pass. */
  GlfxPicture *raised = glfx_picture_new (picture->space, glfx_raise_glsl, NULL);
  raised->inputs[0] = glfx_picture_settle (picture);
  raised->settled = raised;
  return raised;
}

GlfxPicture *
glfx_picture_render (GlfxPicture *picture, GlfxGrid grid)
{
  const GlfxSpace *space = glfx_picture_settle (picture)->space;
  /* The texels just beyond the picture must not be NaN. On the software renderer, drawing one more
   * row and column is quicker than clearing the texture. */
  const gboolean overdraws = space->canvas->software;
  GlfxPicture *stored = (overdraws ? glfx_picture_borrow : glfx_picture_new_blank) (
      space, space->canvas->storage, grid, is_frame_sized (space, grid));

  grid.count[GLFX_X] = MIN (grid.count[GLFX_X] + overdraws, stored->texture.width);
  grid.count[GLFX_Y] = MIN (grid.count[GLFX_Y] + overdraws, stored->texture.height);

  const GlfxTarget target = { stored->texture, grid };
  if (picture->outside) {
    glfx_picture_draw (glfx_picture_offset_rounding (picture), &target, picture->changed);
    glfx_picture_draw_around (
        glfx_picture_offset_rounding (picture->outside), &target, picture->changed);
  } else {
    draw_cells (glfx_picture_offset_rounding (picture), &target, glfx_grid_get_cells (grid), NULL);
  }
  stored->opaque = picture->opaque;
  stored->overshoots = picture->overshoots;
  return stored;
}

GlfxPicture *
glfx_picture_flatten (GlfxPicture *picture)
{
  picture = glfx_picture_settle (picture);
  if (glfx_picture_is_stored (picture))
    return picture;

  if (!picture->flat) {
    picture->flat = glfx_picture_render (picture, glfx_grid_cover (picture->space->frame, 1, 1));
    picture->baked = measure (picture).cost > STORE_COST;
  }
  /* A copy that was made earlier may have no other reader left, and must keep its texture. */
  g_ptr_array_add (picture->space->canvas->alive, picture->flat);
  return picture->flat;
}

GlfxPicture *
glfx_picture_cache (GlfxPicture *picture, GlfxRect area, gdouble reads)
{
  const gdouble cost = measure (picture = glfx_picture_settle (picture)).cost;

  /* Storing costs one evaluation and the store, and then one texel for each read. */
  if (reads * cost <= cost + STORE_COST + reads)
    return glfx_picture_settle (picture);
  if (picture->flat || glfx_rect_contains (area, picture->space->frame))
    return glfx_picture_flatten (picture);
  return glfx_picture_render (picture, glfx_grid_cover (area, 1, 1));
}

gboolean
glfx_picture_read (GlfxPicture *picture, GlfxStorage storage, GlfxGrid grid, gpointer pixels)
{
  const GlfxSpace *space = picture->space;
  GlfxCanvas *canvas = space->canvas;
  const GlfxPicture *stored =
      glfx_picture_borrow (space, storage, grid, is_frame_sized (space, grid));

  draw_cells (picture, &(GlfxTarget){ stored->texture, grid }, glfx_grid_get_cells (grid), NULL);
  if (!canvas->error)
    canvas->context->gl_vtable->ReadPixels (
        0, 0, grid.count[GLFX_X], grid.count[GLFX_Y], GL_RGBA, storage.type, pixels);
  glfx_pool_end_loan (canvas->pool, stored->lease);
  return !canvas->error;
}
