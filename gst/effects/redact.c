#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

typedef enum {
  STYLE_MOSAIC,
  STYLE_BLUR,
  STYLE_FILL,
  STYLE_OVAL,
  STYLE_ERASE,
} Style;

/* A cell is a mosaic's block or a blur's radius. These are the defaults of `cells`. */
static const gdouble usual_cells[] = { [STYLE_MOSAIC] = 8, [STYLE_BLUR] = 4, [STYLE_OVAL] = 2 };

/* In pixels. A cell of one pixel would hide nothing. */
#define LEAST_CELL 2
/* In pixels. Text could be read through smaller blocks, so by default a small box gets fewer blocks
 * instead, down to three across. */
#define USUAL_LEAST_BLOCK 8
/* A box reuses a block size that is between these multiples of the size that it wants. */
#define FINEST_BLOCK 0.85
#define COARSEST_BLOCK 1.4

static const GlfxParam params[] = {
  { "style", GLFX_PARAM_CHOICE, "How a box is hidden; only fill and erase are safe for text",
      STYLE_FILL, .choices = "mosaic|blur|fill|oval|erase" },
  { "cells", GLFX_PARAM_NUMBER,
      "Blocks, or blur radii, across a box's shorter side; 0 is 8 for mosaic, 4 for blur and 2 for "
      "oval",
      0, 0, 64 },
  { "fill-colour", GLFX_PARAM_COLOUR, "The colour of fill (0xAARRGGBB)", 0xff000000 },
  { NULL },
};

/* The block sizes that one frame uses. Similar sizes are merged, so there are few. */
typedef struct {
  gdouble sizes[128];
  guint count;
} Blocks;

/* Boxes with the same `cell` share one mosaic or blur. */
typedef struct {
  GlfxRect reach;
  /* In pixels: the cell that suits the box's size, and the one that it is given. */
  gdouble wanted, cell;
} Box;

static Style
get_style (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "style");
}

static gdouble
get_wanted_cell (const GlfxEffect *effect, const GlfxPicture *input, GlfxRect box)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const gdouble aspect = glfx_picture_get_pixel_aspect (input);
  const gdouble cells = glfx_effect_get_number (effect, "cells");
  const gdouble side =
      MIN ((box.max[GLFX_X] - box.min[GLFX_X]) * aspect, box.max[GLFX_Y] - box.min[GLFX_Y]);
  const gdouble whole = MAX (frame.max[GLFX_X] * aspect, frame.max[GLFX_Y]);
  const gdouble usual = MAX (side / usual_cells[get_style (effect)],
      get_style (effect) == STYLE_MOSAIC ? MIN (side / 3, USUAL_LEAST_BLOCK) : 0);

  return MAX (MIN (cells > 0 ? side / MAX (cells, 1) : usual, whole), LEAST_CELL);
}

/* Even, so that no chroma sample lies in two blocks. */
static gdouble
round_block (gdouble wanted)
{
  return 2 * round (wanted / 2);
}

/* Up to a power of two, so that many boxes can use one blur. */
static gdouble
round_radius (gdouble wanted)
{
  return exp2 (ceil (log2 (wanted) - 1e-5));
}

/* Returns the reusable size in @blocks that is nearest to @wanted, or @best if none is nearer than
 * that. A @best of 0 stands for none. */
static gdouble
find_block (const Blocks *blocks, gdouble wanted, gdouble best)
{
  for (const gdouble *size = blocks->sizes; size < blocks->sizes + blocks->count; size++) {
    if (*size >= FINEST_BLOCK * wanted && *size <= COARSEST_BLOCK * wanted &&
        fabs (log (*size / wanted)) < fabs (log (best / wanted)))
      best = *size;
  }
  return best;
}

/* Reusing a size of this frame makes neighbouring boxes look alike. Reusing one of the last frame
 * keeps the blocks still while a box's size wavers. */
static gdouble
choose_block (const Blocks *before, Blocks *now, gdouble wanted)
{
  const gdouble known = find_block (now, wanted, find_block (before, wanted, 0));
  const gdouble size = known > 0 ? known : round_block (wanted);

  if (find_block (now, size, 0) != size && now->count < G_N_ELEMENTS (now->sizes))
    now->sizes[now->count++] = size;
  return size;
}

static gint
compare_wanted_descending (gconstpointer a, gconstpointer b)
{
  const Box *first = a, *second = b;

  return (first->wanted < second->wanted) - (first->wanted > second->wanted);
}

static gint
compare_cells (gconstpointer a, gconstpointer b)
{
  const Box *first = a, *second = b;

  return first->cell != second->cell ? (first->cell > second->cell ? 1 : -1)
                                     : compare_wanted_descending (b, a);
}

/* Gives each box its cell, and sorts the boxes by that. An oval gets the power of two below its
 * wanted radius, and is a mix of that blur and one twice as wide. */
static void
choose_cells (GlfxEffect *effect, GArray *boxes)
{
  Blocks *before = glfx_effect_get_state (effect), now = { 0 };

  g_array_sort (boxes, compare_wanted_descending);
  for (guint i = 0; i < boxes->len; i++) {
    Box *box = &g_array_index (boxes, Box, i);

    box->cell = get_style (effect) == STYLE_MOSAIC ? choose_block (before, &now, box->wanted)
        : get_style (effect) == STYLE_BLUR         ? round_radius (box->wanted)
                                                   : exp2 (floor (log2 (box->wanted)));
  }
  *before = now;
  g_array_sort (boxes, compare_cells);
}

/* Sets the @pictures for boxes that have the same cell. */
static void
hide_same_cell (GlfxEffect *effect, GlfxPicture *input, const Box *boxes, const GlfxRect *reaches,
    gsize count, GlfxPicture **pictures)
{
  const gdouble cell = boxes->cell;
  GlfxRect area = { 0 };

  for (gsize i = 0; i < count; i++)
    area = glfx_rect_unite (area, reaches[i]);
  if (get_style (effect) == STYLE_MOSAIC) {
    const GlfxPicture *mosaic = glfx_picture_mosaic (input, cell, area);

    for (gsize i = 0; i < count; i++)
      pictures[i] = glfx_picture_trim_mosaic (mosaic, reaches[i]);
  } else if (get_style (effect) == STYLE_BLUR) {
    GlfxPicture *zone = glfx_effect_cover_boxes (effect, reaches, count, &area);
    GlfxPicture *blurred = glfx_picture_blur_area (input, cell, area, zone);

    for (gsize i = 0; i < count; i++)
      pictures[i] = blurred;
  } else {
    GlfxPicture *fade = glfx_effect_shade (
        effect, glfx_redact_oval_glsl, glfx_picture_blur_area (input, cell, area, NULL));

    glfx_picture_set_input (fade, "coarse", glfx_picture_blur_area (input, 2 * cell, area, NULL));
    glfx_picture_mark_opaque (fade, glfx_picture_is_opaque (input));
    for (gsize i = 0; i < count; i++)
      pictures[i] =
          glfx_picture_with_box (fade, (GlfxRect){ { log2 (boxes[i].wanted / cell) } }, reaches[i]);
  }
}

/* Coarser cells are laid over finer ones, each out to the end of its boxes' soft edge. */
static GlfxPicture *
hide_boxes (GlfxEffect *effect, GlfxPicture *input, const GlfxRect *rects, gsize n_rects)
{
  g_autoptr (GArray) shown = g_array_new (FALSE, FALSE, sizeof (Box));

  for (gsize i = 0; i < n_rects; i++) {
    const Box box = { glfx_effect_get_reach (effect, rects[i]),
      get_wanted_cell (effect, input, rects[i]) };

    if (!glfx_rect_is_empty (box.reach))
      g_array_append_val (shown, box);
  }
  choose_cells (effect, shown);

  const Box *boxes = (gconstpointer) shown->data;
  g_autofree GlfxRect *reaches = g_new (GlfxRect, shown->len);
  g_autofree GlfxPicture **pictures = g_new (GlfxPicture *, shown->len);
  for (gsize first = 0, end = 0; first < shown->len; first = end) {
    for (; end < shown->len && boxes[end].cell == boxes[first].cell; end++)
      reaches[end] = boxes[end].reach;
    hide_same_cell (effect, input, boxes + first, reaches + first, end - first, pictures + first);
  }
  return shown->len > 0 ? glfx_picture_paint (pictures, reaches, shown->len) : input;
}

/* With no boxes to go by, the strength is that of a box as large as the frame. */
static GlfxPicture *
hide_all (GlfxEffect *effect, GlfxPicture *input)
{
  const gdouble wanted = get_wanted_cell (effect, input, glfx_picture_get_frame (input));
  const GlfxRect area = glfx_effect_get_area (effect);

  return get_style (effect) == STYLE_MOSAIC
      ? glfx_picture_mosaic (input, round_block (wanted), area)
      : glfx_picture_blur_area (
            input, round_radius (wanted), area, glfx_effect_get_coverage (effect));
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxPicture *hole = glfx_effect_get_coverage (effect);
  const Style style = get_style (effect);
  gsize n_boxes;
  const GlfxRect *boxes = glfx_effect_get_boxes (effect, &n_boxes);

  if (style != STYLE_FILL && style != STYLE_ERASE)
    return n_boxes > 0 ? hide_boxes (effect, input, boxes, n_boxes) : hide_all (effect, input);
  glfx_effect_mark_erasing (effect);
  return style == STYLE_ERASE && hole
      ? glfx_picture_inpaint (input, hole, glfx_effect_get_area (effect))
      : glfx_effect_get_colour (effect, "fill-colour");
}

/* After a seek, the blocks do not depend on what was shown before it. */
static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  Blocks *before = glfx_effect_get_state (effect);

  if (delta == 0)
    before->count = 0;
  return TRUE;
}

static gboolean
covers_ovals (const GlfxEffect *effect)
{
  return get_style (effect) == STYLE_OVAL;
}

const GlfxEffectInfo glfx_redact_info = {
  .name = "redact",
  .description = "Hides each box at a strength that follows its size",
  .example = "roi=face style=oval",
  .params = params,
  .flags = GLFX_EFFECT_HIDES | GLFX_EFFECT_KEEPS_RANGE,
  .state_size = sizeof (Blocks),
  .update = update,
  .render = render,
  .covers_ovals = covers_ovals,
};
