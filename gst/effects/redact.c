#include <math.h>

#include "effects.h"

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
get_level (const GlfxEffect *effect, const GlfxPicture *input, GlfxRect box)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const gdouble aspect = glfx_picture_get_pixel_aspect (input);
  const gdouble side =
      MIN ((box.max[GLFX_X] - box.min[GLFX_X]) * aspect, box.max[GLFX_Y] - box.min[GLFX_Y]);
  const gdouble whole = MAX (frame.max[GLFX_X] * aspect, frame.max[GLFX_Y]);
  const gdouble cell = MIN (side / glfx_effect_get_number (effect, "cells"), whole);

  return MAX (ceil (log2 (cell) - 1e-5), LEAST_LEVEL);
}

static gboolean
blurs (const GlfxEffect *effect)
{
  return glfx_effect_get_number (effect, "style") == STYLE_BLUR;
}

static GlfxPicture *
hide (GlfxEffect *effect, GlfxPicture *input, gint level, GlfxRect area, GlfxPicture *zone)
{
  return blurs (effect) ? glfx_picture_blur_area (input, exp2 (level), area, zone)
                        : glfx_picture_mosaic (input, exp2 (level), area);
}

/* Coarser levels are laid over finer ones, each out to the end of its boxes' soft edge. */
static GlfxPicture *
hide_boxes (GlfxEffect *effect, GlfxPicture *input, const GlfxRect *boxes, gsize n_boxes)
{
  const gdouble feather = glfx_effect_get_number (effect, "region-feather");
  const GlfxRect frame = glfx_picture_get_frame (input),
                 endless = { .max = { G_MAXINT, G_MAXINT } };
  g_autofree GlfxRect *reaches = g_new (GlfxRect, n_boxes);
  g_autofree GlfxPicture **pictures = g_new (GlfxPicture *, n_boxes);
  gsize count = 0;

  for (gint level = LEAST_LEVEL; level <= get_level (effect, input, endless); level++) {
    const gsize first = count;
    GlfxRect area = { 0 };

    for (gsize i = 0; i < n_boxes; i++) {
      const GlfxRect reach = glfx_rect_intersect (
          glfx_rect_grow (boxes[i], feather / glfx_picture_get_pixel_aspect (input), feather),
          frame);

      if (get_level (effect, input, boxes[i]) == level && !glfx_rect_is_empty (reach)) {
        reaches[count++] = reach;
        area = glfx_rect_unite (area, reach);
      }
    }
    if (count == first)
      continue;

    GlfxPicture *hidden = hide (effect, input, level, area,
        blurs (effect) ? glfx_effect_cover_boxes (effect, reaches + first, count - first, &area)
                       : NULL);
    for (gsize i = first; i < count; i++)
      pictures[i] = blurs (effect) ? hidden : glfx_picture_trim_mosaic (hidden, reaches[i]);
  }
  return count > 0 ? glfx_picture_paint (pictures, reaches, count) : input;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  gsize n_boxes;
  const GlfxRect *boxes = glfx_effect_get_boxes (effect, &n_boxes);

  if (glfx_effect_get_number (effect, "style") == STYLE_FILL) {
    glfx_effect_mark_erasing (effect);
    return glfx_effect_get_colour (effect, "fill-colour");
  }
  if (n_boxes > 0)
    return hide_boxes (effect, input, boxes, n_boxes);
  return hide (effect, input, get_level (effect, input, glfx_picture_get_frame (input)),
      glfx_effect_get_area (effect), glfx_effect_get_coverage (effect));
}

const GlfxEffectInfo glfx_redact_info = {
  .name = "redact",
  .description = "Hides each box at a strength that follows its size",
  .example = "box=10%,10%,30%,20% style=mosaic",
  .params = params,
  .flags = GLFX_EFFECT_HIDES | GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
};
