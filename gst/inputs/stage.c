#include "inputs/stage.h"

#include <math.h>

#include "render/filters/lanczos.h"

/* Larger than any texture, so a side that is clamped to this is refused later and cannot
 * overflow. */
#define MAX_SIDE (1 << 16)

GlfxStage
glfx_stage_start (const GstVideoInfo *info)
{
  const GlfxRect frame = { .max = { info->width, info->height } };

  return (GlfxStage){ frame, info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1, frame,
    frame, .colours = glfx_colour_space_of (info) };
}

gboolean
glfx_stage_has_same_frame (const GlfxStage *a, const GlfxStage *b)
{
  return glfx_rect_equal (a->frame, b->frame) && a->pixel_aspect == b->pixel_aspect;
}

gdouble
glfx_stage_get_aspect (const GlfxStage *stage)
{
  return stage->frame.max[GLFX_X] * stage->pixel_aspect / stage->frame.max[GLFX_Y];
}

/* Rounds a derived side to an even number, as most encoders need, unless it is unchanged. */
static gdouble
round_side (gdouble side, gdouble before)
{
  return fabs (side - before) < 0.5 ? before : CLAMP (2 * round (side / 2), 2, MAX_SIDE);
}

GlfxStage
glfx_stage_resize (const GlfxStage *before, gint width, gint height)
{
  const gdouble aspect = glfx_stage_get_aspect (before), *old = before->frame.max;
  GlfxStage stage = *before;
  gdouble *size = stage.frame.max;

  size[GLFX_Y] = height > 0 ? height
      : width > 0           ? round_side (width / aspect, old[GLFX_Y])
                            : old[GLFX_Y];
  size[GLFX_X] = width > 0 ? width : round_side (size[GLFX_Y] * aspect, old[GLFX_X]);
  stage.pixel_aspect = 1;
  return stage;
}

gboolean
glfx_stage_place (GlfxStage *stage, const GlfxStage *before, GlfxPlacement placement)
{
  const GlfxRect from = before->frame, to = placement.picture;
  const gdouble scale = MAX (glfx_rect_get_size (to, GLFX_X) / from.max[GLFX_X],
      glfx_rect_get_size (to, GLFX_Y) / from.max[GLFX_Y]);
  const gboolean had_echo = !glfx_rect_is_empty (before->echo.copy);

  stage->source = glfx_rect_map (before->source, from, to);
  /* The Lanczos filter reaches as many pixels as it has lobes. Subsampled chroma reaches one
   * more. */
  stage->spread = before->spread * scale + (GLFX_LANCZOS_LOBES + 1) * MAX (scale, 1);
  stage->echo = had_echo ? (GlfxPlacement){ glfx_rect_map (before->echo.picture, from, to),
    glfx_rect_map (before->echo.copy, from, to) }
                         : placement;
  return !had_echo || glfx_rect_is_empty (placement.copy);
}

GlfxRect
glfx_stage_map (const GlfxStage *stage, GlfxRect rect)
{
  return glfx_rect_map (rect, stage->input, stage->source);
}

void
glfx_stage_add_echoes (const GlfxStage *stage, GArray *boxes)
{
  const GlfxPlacement *echo = &stage->echo;

  for (guint i = 0, count = boxes->len; i < count && !glfx_rect_is_empty (echo->copy); i++) {
    const GlfxRect box = g_array_index (boxes, GlfxRect, i);
    const GlfxRect again =
        glfx_rect_intersect (glfx_rect_map (box, echo->picture, echo->copy), stage->frame);

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES && !glfx_rect_contains (box, stage->frame);
         axis++) {
      GlfxRect bars[] = { again, again };

      bars[0].max[axis] = MIN (again.max[axis], echo->picture.min[axis]);
      bars[1].min[axis] = MAX (again.min[axis], echo->picture.max[axis]);
      for (gsize side = 0; side < G_N_ELEMENTS (bars); side++) {
        if (!glfx_rect_is_empty (bars[side]))
          g_array_append_val (boxes, bars[side]);
      }
    }
  }
}
