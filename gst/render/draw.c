#include "render/draw.h"

#include <gst/gl/gstglfuncs.h>
#include <math.h>

#include "render/pass.h"
#include "shaders.h"

/* Rough costs, in reads of one texel. */
#define SNIPPET_COST 0.25
#define FILTER_COST 8
#define STORE_COST 2.5

/* Along each side. */
#define SURVEY_POINTS 128

enum {
  BLEND_MAX = 0x8008
};

typedef struct {
  gint min[GLFX_N_AXES];
  gint max[GLFX_N_AXES];
} Cells;

static Cells
find_cells (GlfxGrid grid, GlfxRect rect)
{
  Cells cells;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble min = floor ((rect.min[axis] - grid.origin[axis]) / grid.step[axis]);
    const gdouble max = ceil ((rect.max[axis] - grid.origin[axis]) / grid.step[axis]);

    cells.min[axis] = CLAMP (min, 0, grid.count[axis]);
    cells.max[axis] = CLAMP (max, cells.min[axis], grid.count[axis]);
  }
  return cells;
}

/* Decoding reads a texel of a plane for each of its pixels. */
static void
store_costly_planes (GlfxPicture *picture)
{
  g_autoptr (GPtrArray) parts = glfx_picture_list (picture);

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    if (part->sample_size > 0 && part->inputs[0]->is_costly)
      glfx_picture_bake (part->inputs[0]);
  }
}

/* llvmpipe is slower along the quad's diagonal, so there the target gets a quarter that is clear of
 * it. Returns what the whole quad then covers. */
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
draw_cells (GlfxPicture *picture, const GlfxTarget *target, Cells cells)
{
  GlfxCanvas *canvas = picture->space->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  const gint width = cells.max[GLFX_X] - cells.min[GLFX_X];
  const gint height = cells.max[GLFX_Y] - cells.min[GLFX_Y];
  const GlfxGrid *grid = &target->grid;

  store_costly_planes (picture);
  if (width == 0 || height == 0 ||
      !glfx_canvas_set_target (canvas, &target->texture, grid->count[GLFX_X], grid->count[GLFX_Y]))
    return;

  gl->Enable (GL_SCISSOR_TEST);
  gl->Scissor (cells.min[GLFX_X], cells.min[GLFX_Y], width, height);
  glfx_pass_run (picture, avoid_diagonal (canvas, grid), width, height);
  gl->Disable (GL_SCISSOR_TEST);
}

static Cells
all_cells (GlfxGrid grid)
{
  return (Cells){ .max = { grid.count[GLFX_X], grid.count[GLFX_Y] } };
}

void
glfx_picture_draw (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect)
{
  draw_cells (picture, target, find_cells (target->grid, rect));
}

void
glfx_picture_draw_around (GlfxPicture *picture, const GlfxTarget *target, GlfxRect rect)
{
  const Cells hole = find_cells (target->grid, rect);
  Cells rest = all_cells (target->grid);

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    Cells before = rest, after = rest;

    before.max[axis] = rest.min[axis] = hole.min[axis];
    after.min[axis] = rest.max[axis] = hole.max[axis];
    draw_cells (picture, target, before);
    draw_cells (picture, target, after);
  }
}

static void
poison (GlfxCanvas *canvas, const GlfxTexture *texture, GlfxStorage storage)
{
  const gsize size = 4 * sizeof (gfloat) * texture->width * texture->height;
  g_autofree guint8 *nans = memset (g_malloc (size), 0xff, size);

  glfx_texture_upload (texture, canvas->context, storage.type, nans);
}

static GlfxPicture *
borrow (const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact)
{
  GlfxCanvas *canvas = space->canvas;
  const gint width = grid.count[GLFX_X], height = grid.count[GLFX_Y];
  GlfxTexture texture = { .width = width, .height = height };
  GlfxLease lease = 0;
  GError *error = NULL;

  if (!canvas->error)
    lease = glfx_pool_borrow (canvas->pool, storage, width, height, exact, &texture, &error);
  if (error)
    glfx_canvas_fail (canvas, error);
  if (lease && canvas->poisons)
    poison (canvas, &texture, storage);

  GlfxPicture *blank = glfx_picture_new_stored (space, &texture, grid);
  /* Whatever its place and size now: the next frame's must not need another program. On
   * llvmpipe that costs so little that it is done for all. */
  if (!exact || canvas->is_llvmpipe) {
    glfx_picture_set_constant (blank, "CROPPED", TRUE);
    glfx_picture_set_constant (blank, "SHIFTED", TRUE);
  }
  blank->lease = lease;
  return blank;
}

/* A filter touches the texels beyond the picture, and a NaN there survives a weight of 0. On a
 * tiled GPU, clearing also saves loading what the texture held. */
GlfxPicture *
glfx_picture_new_blank (const GlfxSpace *space, GlfxStorage storage, GlfxGrid grid, gboolean exact)
{
  GlfxPicture *blank = borrow (space, storage, grid, exact);

  if ((!exact || !space->canvas->software) &&
      glfx_canvas_set_target (space->canvas, &blank->texture, 1, 1))
    glfx_canvas_clear (space->canvas);
  return blank;
}

static gboolean
is_frame_sized (const GlfxSpace *space, GlfxGrid grid)
{
  return grid.count[GLFX_X] == space->frame.max[GLFX_X] &&
      grid.count[GLFX_Y] == space->frame.max[GLFX_Y];
}

/* Mesa cuts halves off instead of rounding them, so a flat colour would sink with each pass. */
static GlfxPicture *
offset_rounding (GlfxPicture *picture)
{
  if (picture->space->canvas->storage.type != picture->space->canvas->abilities->halves.type)
    return picture;

  /* glfx_picture_derive() would try to store a picture that already fills a pass. */
  GlfxPicture *raised = glfx_picture_new (picture->space, glfx_raise_glsl, NULL);
  raised->inputs[0] = glfx_picture_settle (picture);
  return raised;
}

GlfxPicture *
glfx_picture_render (GlfxPicture *picture, GlfxGrid grid)
{
  const GlfxSpace *space = picture->space;
  /* The software renderer draws one more row and column sooner than it clears floats. */
  const gboolean overdraws = space->canvas->software;
  GlfxPicture *stored = (overdraws ? borrow : glfx_picture_new_blank) (
      space, space->canvas->storage, grid, is_frame_sized (space, grid));

  grid.count[GLFX_X] = MIN (grid.count[GLFX_X] + overdraws, stored->texture.width);
  grid.count[GLFX_Y] = MIN (grid.count[GLFX_Y] + overdraws, stored->texture.height);

  const GlfxTarget target = { stored->texture, grid };
  if (picture->outside) {
    glfx_picture_draw (offset_rounding (picture), &target, picture->changed);
    glfx_picture_draw_around (offset_rounding (picture->outside), &target, picture->changed);
  } else {
    draw_cells (offset_rounding (picture), &target, all_cells (grid));
  }
  stored->opaque = picture->opaque;
  return stored;
}

GlfxPicture *
glfx_picture_render_coarse (GlfxPicture *picture, GlfxRect area, gdouble step_x, gdouble step_y)
{
  step_x = MAX (step_x, 1);
  step_y = MAX (step_y, 1);

  /* The outermost pixels need a cell beyond them to lean toward. */
  const GlfxRect rimmed = glfx_rect_grow (area, step_x - 1, step_y - 1);
  GlfxPicture *coarse = glfx_picture_render (picture, glfx_grid_cover (rimmed, step_x, step_y));
  coarse->bilinear = step_x > 1 || step_y > 1;
  return coarse;
}

static gdouble
estimate_cost (GlfxPicture *picture)
{
  g_autoptr (GPtrArray) parts = glfx_picture_list (picture);
  gdouble cost = 0;

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    cost += glfx_picture_is_stored (part) ? 1 : part->is_costly ? FILTER_COST : SNIPPET_COST;
  }
  return cost;
}

GlfxPicture *
glfx_picture_flatten (GlfxPicture *picture)
{
  picture = glfx_picture_resolve (picture);
  if (glfx_picture_is_stored (picture))
    return picture;

  if (!picture->flat) {
    picture->flat = glfx_picture_render (picture, glfx_grid_cover (picture->space->frame, 1, 1));
    picture->baked = estimate_cost (picture) > STORE_COST;
  }
  return picture->flat;
}

void
glfx_picture_bake (GlfxPicture *picture)
{
  picture = glfx_picture_settle (picture);
  glfx_picture_flatten (picture);
  picture->baked = TRUE;
}

GlfxPicture *
glfx_picture_cache (GlfxPicture *picture, GlfxRect area, gdouble reads)
{
  const gdouble cost = estimate_cost (picture = glfx_picture_settle (picture));

  if (reads * cost <= cost + STORE_COST + reads)
    return glfx_picture_resolve (picture);
  if (picture->flat || glfx_rect_contains (area, picture->space->frame))
    return glfx_picture_flatten (picture);
  return glfx_picture_render (picture, glfx_grid_cover (area, 1, 1));
}

GlfxPicture *
glfx_picture_paint (GlfxPicture *const *pictures, const GlfxRect *rects, gsize n_pictures)
{
  const GlfxSpace *space = pictures[0]->space;
  GlfxRect area = { 0 };

  for (gsize i = 0; i < n_pictures; i++)
    area = glfx_rect_unite (area, rects[i]);

  const GlfxGrid grid = glfx_grid_cover (glfx_rect_intersect (area, space->frame), 1, 1);
  GlfxPicture *stored = glfx_picture_new_blank (space, space->canvas->storage, grid, FALSE);
  stored->opaque = TRUE;
  for (gsize i = 0; i < n_pictures; i++) {
    glfx_picture_draw (
        offset_rounding (pictures[i]), &(GlfxTarget){ stored->texture, grid }, rects[i]);
    stored->opaque &= pictures[i]->opaque;
  }
  return stored;
}

GlfxPicture *
glfx_picture_draw_maximum (
    GlfxPicture *const *pictures, const GlfxRect *rects, guint n_pictures, GlfxRect area)
{
  const GlfxSpace *space = pictures[0]->space;
  GlfxCanvas *canvas = space->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  /* An empty rim makes the picture zero beyond the area too. */
  const GlfxRect rimmed = glfx_rect_intersect (glfx_rect_grow (area, 1, 1), space->frame);
  const GlfxGrid grid = glfx_grid_cover (rimmed, 1, 1);
  GlfxPicture *stored =
      glfx_picture_new_blank (space, canvas->abilities->bytes, grid, is_frame_sized (space, grid));
  const GlfxTarget target = { stored->texture, grid };

  if (!canvas->abilities->blends_maximum)
    glfx_canvas_fail (canvas,
        glfx_abilities_refuse (
            canvas->abilities, "cannot join several boxes: it lacks GL_EXT_blend_minmax"));
  if (!glfx_canvas_set_target (canvas, &stored->texture, 1, 1))
    return stored;

  glfx_canvas_clear (canvas);
  gl->Enable (GL_BLEND);
  gl->BlendEquation (BLEND_MAX);
  for (guint i = 0; i < n_pictures; i++)
    glfx_picture_draw (pictures[i], &target, rects[i]);
  gl->BlendEquation (GL_FUNC_ADD);
  gl->Disable (GL_BLEND);
  return stored;
}

gboolean
glfx_picture_read (GlfxPicture *picture, GlfxStorage storage, GlfxGrid grid, gpointer pixels)
{
  const GlfxSpace *space = picture->space;
  GlfxCanvas *canvas = space->canvas;
  const GlfxPicture *stored = borrow (space, storage, grid, is_frame_sized (space, grid));

  draw_cells (picture, &(GlfxTarget){ stored->texture, grid }, all_cells (grid));
  if (!canvas->error)
    canvas->context->gl_vtable->ReadPixels (
        0, 0, grid.count[GLFX_X], grid.count[GLFX_Y], GL_RGBA, storage.type, pixels);
  glfx_pool_end_loan (canvas->pool, stored->lease);
  return !canvas->error;
}

static gboolean
has_alpha_within (GlfxPicture *picture, GlfxGrid grid, guint8 least, guint8 most)
{
  const gsize size = (gsize) grid.count[GLFX_X] * grid.count[GLFX_Y] * 4;
  g_autofree guint8 *pixels = g_malloc0 (size);

  if (!glfx_picture_read (picture, picture->space->canvas->abilities->bytes, grid, pixels))
    return FALSE;
  for (gsize alpha = 3; alpha < size; alpha += 4) {
    if (pixels[alpha] >= least && pixels[alpha] <= most)
      return TRUE;
  }
  return FALSE;
}

gboolean
glfx_picture_has_opaque_pixel (GlfxPicture *picture, GlfxRect area)
{
  return has_alpha_within (picture, glfx_grid_cover (area, 1, 1), G_MAXUINT8, G_MAXUINT8);
}

gboolean
glfx_picture_is_see_through (GlfxPicture *picture)
{
  const gdouble *size = picture->space->frame.max;
  const GlfxGrid grid = glfx_grid_cover (picture->space->frame,
      MAX (size[GLFX_X] / SURVEY_POINTS, 1), MAX (size[GLFX_Y] / SURVEY_POINTS, 1));

  return has_alpha_within (picture, grid, 0, G_MAXUINT8 - 2);
}

/* It leaves a deferred picture so, and lists what that will need. */
static void
list_leases (GlfxPicture *picture, GArray *leases, GHashTable *seen)
{
  if (!picture || !g_hash_table_add (seen, picture))
    return;

  g_autoptr (GPtrArray) parts = picture->settle ? g_ptr_array_new () : glfx_picture_list (picture);
  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    if (part->lease)
      g_array_append_val (leases, part->lease);
  }
  for (guint i = 0; picture->settle && i < GLFX_MAX_INPUTS; i++)
    list_leases (picture->inputs[i], leases, seen);
  list_leases (picture->outside, leases, seen);
}

guint
glfx_pictures_keep (GlfxCanvas *canvas, GlfxLease mark, GlfxPicture *const *kept, gsize n_kept)
{
  g_autoptr (GArray) leases = g_array_new (FALSE, FALSE, sizeof (GlfxLease));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (gsize i = 0; i < n_kept; i++)
    list_leases (kept[i], leases, seen);
  /* A picture from before the mark may have been settled since. */
  for (guint i = 0; i < canvas->deferred->len; i++)
    list_leases (((GlfxPicture *) canvas->deferred->pdata[i])->settled, leases, seen);
  return glfx_pool_take_back (canvas->pool, mark, leases);
}

void
glfx_picture_discard (GlfxPicture *coarse)
{
  GlfxCanvas *canvas = coarse->space->canvas;

  /* A deferred filter may still have to read it. */
  for (guint i = 0; i < canvas->deferred->len; i++) {
    if (((const GlfxPicture *) canvas->deferred->pdata[i])->settle)
      return;
  }
  glfx_pool_end_loan (canvas->pool, coarse->lease);
}
