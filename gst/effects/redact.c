#include <math.h>

#include "effect/coverage.h"
#include "effects/effects.h"
#include "render/draw.h"
#include "render/gaussian.h"
#include "render/mosaic.h"

enum {
  STYLE_MOSAIC,
  STYLE_BLUR,
  STYLE_FILL
};

/* A cell of one pixel would hide nothing. */
enum {
  LEAST_LEVEL = 1
};

static const GlfxParam params[] = {
  { "style", GLFX_PARAM_CHOICE, "How a box is hidden; only fill is safe for text", STYLE_FILL,
      .choices = "mosaic|blur|fill" },
  { "cells", GLFX_PARAM_NUMBER, "Blocks, or blur radii, across a box's shorter side", 4, 1, 64 },
  { "fill-colour", GLFX_PARAM_COLOUR, "The colour of fill (0xAARRGGBB)", 0xff000000 },
  { NULL },
};

/* Cells are 2 ^ level pixels, so that they hold still while a box wavers. */
static gint
get_level (const GlfxEffect *effect, GlfxRect box)
{
  const GlfxCanvas *canvas = effect->canvas;
  const gdouble side = MIN ((box.max[GLFX_X] - box.min[GLFX_X]) * canvas->pixel_aspect,
      box.max[GLFX_Y] - box.min[GLFX_Y]);
  const gdouble whole =
      MAX (canvas->frame.max[GLFX_X] * canvas->pixel_aspect, canvas->frame.max[GLFX_Y]);
  const gdouble cell = MIN (side / glfx_effect_get_number (effect, "cells"), whole);

  return MAX (ceil (log2 (cell) - 1e-9), LEAST_LEVEL);
}

static GlfxPicture *
hide (GlfxEffect *effect, GlfxPicture *input, gint level, GlfxRect area, GlfxPicture *zone)
{
  if (glfx_effect_get_number (effect, "style") == STYLE_BLUR)
    return glfx_gaussian (input, exp2 (level), area, zone);
  return glfx_mosaic (input, exp2 (level), area);
}

/* The boxes of one level, out to the end of their soft edge. */
static GlfxPicture *
find_zone (GlfxEffect *effect, gint level, GlfxRect *area)
{
  const gdouble feather = effect->values[GLFX_REGION_FEATHER].number;
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GlfxRect));

  for (guint i = 0; i < effect->boxes->len; i++) {
    const GlfxRect box = g_array_index (effect->boxes, GlfxRect, i);
    const GlfxRect reach = glfx_rect_grow (box, feather / effect->canvas->pixel_aspect, feather);

    if (get_level (effect, box) == level)
      g_array_append_val (boxes, reach);
  }
  return glfx_coverage_of_boxes (effect->canvas, boxes, (GlfxBoxStyle){ 0 }, area);
}

/* Coarser levels are laid over finer ones. */
static GlfxPicture *
hide_boxes (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxLease mark = glfx_pool_get_latest (effect->canvas->pool);
  const GlfxRect endless = { .max = { G_MAXINT, G_MAXINT } };
  GlfxPicture *result = NULL;

  for (gint level = LEAST_LEVEL; level <= get_level (effect, endless); level++) {
    GlfxRect area;
    GlfxPicture *zone = find_zone (effect, level, &area);

    if (glfx_rect_is_empty (area))
      continue;

    GlfxPicture *hidden = hide (effect, input, level, area, zone);
    result = result && zone ? glfx_picture_mix (result, hidden, zone) : hidden;
    glfx_pictures_keep (effect->canvas, mark, &result, 1);
  }
  return result;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  if (glfx_effect_get_number (effect, "style") == STYLE_FILL) {
    gfloat colour[4];

    glfx_colour_unpack (glfx_effect_get_number (effect, "fill-colour"), colour);
    effect->erases = TRUE;
    return glfx_picture_new_solid (effect->canvas, colour);
  }

  /* What is covered then has no box of its own, but the frame. */
  if (effect->in_doubt || effect->values[GLFX_REGION_INVERT].number)
    return hide (effect, input, get_level (effect, effect->canvas->frame), effect->scope.area,
        effect->scope.coverage);
  return hide_boxes (effect, input);
}

const GlfxEffectInfo glfx_redact_info = {
  .name = "redact",
  .description = "Hides each box at a strength that follows its size",
  .params = params,
  .flags = GLFX_EFFECT_HIDES | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
};
