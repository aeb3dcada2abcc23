#include "effect/coverage.h"

#include "render/draw.h"
#include "shaders.h"

static gdouble
get (const GlfxEffect *effect, GlfxCommonParam param)
{
  return effect->values[param].number;
}

static gboolean
has_region (const GlfxEffect *effect)
{
  for (GlfxCommonParam param = GLFX_REGION_X; param <= GLFX_REGION_HEIGHT; param++) {
    if (effect->values[param].given)
      return TRUE;
  }
  return FALSE;
}

static GlfxRect
add_margin (GlfxRect box, gdouble share)
{
  return glfx_rect_grow (box, (box.max[GLFX_X] - box.min[GLFX_X]) * share,
      (box.max[GLFX_Y] - box.min[GLFX_Y]) * share);
}

void
glfx_coverage_prepare (GlfxEffect *effect)
{
  const GlfxMoment *moment = effect->moment;
  const GlfxImage *mask = effect->images[GLFX_MASK];
  const gchar *types = effect->values[GLFX_ROI].text;
  const gdouble size[] = { moment->info->width, moment->info->height };
  GArray *boxes = g_array_set_size (effect->boxes, 0);

  effect->in_doubt = mask && glfx_image_is_stale (mask);
  if (types &&
      !glfx_detections_find (moment->detections, types, get (effect, GLFX_ROI_HOLD), boxes))
    effect->in_doubt = TRUE;
  for (guint i = 0; i < boxes->len; i++) {
    GlfxRect *box = &g_array_index (boxes, GlfxRect, i);

    *box = add_margin (*box, get (effect, GLFX_ROI_MARGIN));
  }

  /* The region's defaults make it the whole frame. */
  if (has_region (effect) || !types) {
    const gdouble x = get (effect, GLFX_REGION_X), y = get (effect, GLFX_REGION_Y);
    const GlfxRect region = { .min = { x, y },
      .max = { x + get (effect, GLFX_REGION_WIDTH), y + get (effect, GLFX_REGION_HEIGHT) } };

    g_array_append_val (boxes, region);
  }

  for (guint i = boxes->len; i-- > 0;) {
    GlfxRect *box = &g_array_index (boxes, GlfxRect, i);

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      box->min[axis] *= size[axis];
      box->max[axis] *= size[axis];
    }
    if (glfx_rect_is_empty (*box))
      g_array_remove_index_fast (boxes, i);
  }
}

gboolean
glfx_coverage_is_nothing (const GlfxEffect *effect)
{
  return effect->boxes->len == 0 && !effect->in_doubt && !get (effect, GLFX_REGION_INVERT);
}

static GlfxPicture *
cover_box (GlfxCanvas *canvas, GlfxRect box, GlfxBoxStyle style)
{
  GlfxPicture *coverage = glfx_picture_new (canvas, glfx_box_glsl, NULL);

  glfx_picture_set_constant (coverage, "ELLIPSE", style.ellipse);
  glfx_picture_set_uniform (coverage, "box",
      GLFX_FLOATS (box.min[GLFX_X], box.min[GLFX_Y], box.max[GLFX_X], box.max[GLFX_Y]));
  glfx_picture_set_uniform (coverage, "feather", GLFX_FLOATS (style.feather));
  return coverage;
}

GlfxPicture *
glfx_coverage_of_boxes (
    GlfxCanvas *canvas, const GArray *boxes, GlfxBoxStyle style, GlfxRect *bounds)
{
  g_autofree GlfxPicture **pictures = g_new (GlfxPicture *, boxes->len);
  g_autofree GlfxRect *reaches = g_new (GlfxRect, boxes->len);
  guint n_visible = 0;

  *bounds = (GlfxRect){ 0 };
  for (guint i = 0; i < boxes->len; i++) {
    const GlfxRect box = g_array_index (boxes, GlfxRect, i);
    const GlfxRect reach = glfx_rect_intersect (
        glfx_rect_grow (box, style.feather / canvas->pixel_aspect, style.feather), canvas->frame);

    if (!style.ellipse && glfx_rect_contains (box, canvas->frame)) {
      *bounds = canvas->frame;
      return NULL;
    }
    if (!glfx_rect_is_empty (reach)) {
      *bounds = glfx_rect_unite (*bounds, reach);
      pictures[n_visible] = cover_box (canvas, box, style);
      reaches[n_visible++] = reach;
    }
  }

  if (n_visible == 0)
    return glfx_picture_new_grey (canvas, 0);
  return n_visible == 1 ? pictures[0] : glfx_picture_stamp (pictures, reaches, n_visible, *bounds);
}

static GlfxPicture *
cover_mask (GlfxEffect *effect)
{
  GlfxPicture *mask = glfx_effect_get_mask (effect, "mask");

  if (!mask || get (effect, GLFX_MASK_WAVE) == 0)
    return mask;

  /* The image itself is what is sampled, as it is already in a texture. */
  GlfxPicture *waved = glfx_picture_derive (mask->inputs[0], glfx_wave_glsl);
  glfx_picture_set_uniform (waved, "wave",
      GLFX_FLOATS (get (effect, GLFX_MASK_WAVE), get (effect, GLFX_MASK_WAVE_SCALE),
          glfx_effect_get_drift (effect, get (effect, GLFX_MASK_WAVE_SPEED), GLFX_NOISE_PERIOD)));
  glfx_picture_set_input (mask, "colour", waved);
  return mask;
}

GlfxPicture *
glfx_coverage_build (GlfxEffect *effect, GlfxRect *bounds)
{
  GlfxCanvas *canvas = effect->canvas;
  const GlfxBoxStyle style = { get (effect, GLFX_REGION_SHAPE), get (effect, GLFX_REGION_FEATHER) };

  *bounds = canvas->frame;
  if (effect->in_doubt)
    return NULL;

  GlfxPicture *boxes = glfx_coverage_of_boxes (canvas, effect->boxes, style, bounds);
  GlfxPicture *coverage = glfx_picture_multiply (boxes, cover_mask (effect));
  if (!get (effect, GLFX_REGION_INVERT))
    return coverage;

  *bounds = coverage ? canvas->frame : (GlfxRect){ 0 };
  return glfx_picture_mix (glfx_picture_new_grey (canvas, 1), glfx_picture_new_grey (canvas, 0),
      coverage ? coverage : glfx_picture_new_grey (canvas, 1));
}
