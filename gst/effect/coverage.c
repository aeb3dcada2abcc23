#include "effect/coverage.h"

#include "effect/redaction.h"
#include "render/draw.h"
#include "shaders.h"

/* Boxes on this many frames are enough to suspect a misspelt label. */
#define UNMATCHED_FRAMES 10

static gdouble
get (const GlfxEffect *effect, GlfxCommonParam param)
{
  return effect->values[param].number;
}

static gboolean
region_varies (const GlfxEffect *effect)
{
  for (GlfxCommonParam param = GLFX_REGION_X; param <= GLFX_REGION_HEIGHT; param++) {
    if (effect->values[param].varies)
      return TRUE;
  }
  return FALSE;
}

/* Editors write every default back, so setting a default must not differ from leaving it. */
static gboolean
has_region (const GlfxEffect *effect)
{
  for (GlfxCommonParam param = GLFX_REGION_X; param <= GLFX_REGION_HEIGHT; param++) {
    if (get (effect, param) != glfx_params_get (effect->info, param)->initial)
      return TRUE;
  }
  return region_varies (effect);
}

static GlfxRect
add_margin (GlfxRect box, gdouble share)
{
  return glfx_rect_grow (box, (box.max[GLFX_X] - box.min[GLFX_X]) * share,
      (box.max[GLFX_Y] - box.min[GLFX_Y]) * share);
}

void
glfx_coverage_warn_if_unmatched (GlfxEffect *effect, const GlfxMoment *moment, guint n_frames)
{
  if (effect->record.has_matched || effect->record.n_unmatched < n_frames ||
      !effect->values[GLFX_ROI].text)
    return;

  g_autofree gchar *labels = glfx_detections_list_labels (moment->detections);
  g_autoptr (GError) warning = g_error_new (GST_STREAM_ERROR, GST_STREAM_ERROR_WRONG_TYPE,
      "roi=%s of glfx%s has matched none of the boxes so far. Their labels are: %s",
      effect->values[GLFX_ROI].text, effect->info->name,
      *labels ? labels : "none, which roi=* matches");

  glfx_post (moment->host, GST_MESSAGE_WARNING, warning);
  effect->record.has_matched = TRUE;
}

static gboolean
add_detections (GlfxEffect *effect, const gchar *roi, GError **error)
{
  const GlfxMoment *moment = effect->moment;
  GArray *boxes = effect->boxes;

  if (!glfx_boxes_check_intact (moment->buffer, error) ||
      !glfx_box_watch_check (moment->box_watch, roi, error))
    return FALSE;
  if (!glfx_detections_find (moment->detections, roi, get (effect, GLFX_ROI_HOLD), boxes) ||
      moment->unwatched)
    effect->in_doubt = TRUE;
  for (guint i = 0; i < boxes->len; i++) {
    GlfxRect *box = &g_array_index (boxes, GlfxRect, i);

    *box = add_margin (*box, get (effect, GLFX_ROI_MARGIN));
  }

  effect->record.has_matched |= boxes->len > 0;
  effect->record.n_unmatched +=
      !effect->record.has_matched && glfx_detections_are_new (moment->detections);
  glfx_coverage_warn_if_unmatched (effect, moment, UNMATCHED_FRAMES);
  return TRUE;
}

static gboolean
add_region (GlfxEffect *effect, GError **error)
{
  const GstVideoInfo *info = effect->moment->info;
  const gdouble x = get (effect, GLFX_REGION_X), y = get (effect, GLFX_REGION_Y);
  const GlfxRect region = { { x * info->width, y * info->height },
    { (x + get (effect, GLFX_REGION_WIDTH)) * info->width,
        (y + get (effect, GLFX_REGION_HEIGHT)) * info->height } };

  g_array_append_val (effect->boxes, region);
  return region_varies (effect) || glfx_redaction_check_region (effect, region, error);
}

/* A video that has ended says nothing of where a secret has moved to since. */
static gboolean
doubts_mask (GlfxEffect *effect)
{
  const GlfxImage *mask = effect->images[GLFX_MASK];
  const GlfxLayerTiming timing = mask ? glfx_image_get_timing (mask) : GLFX_LAYER_ON_TIME;

  if (timing != GLFX_LAYER_HELD || !effect->hides)
    return timing == GLFX_LAYER_STALE;
  if (!effect->record.warned_of_mask)
    GST_ELEMENT_WARNING (effect->moment->host, STREAM, FAILED,
        ("The mask %s has no frame for %.2f s. Where it has none, glfx%s covers everything.",
            glfx_image_get_location (mask), effect->moment->time, effect->info->name),
        (NULL));
  effect->record.warned_of_mask = TRUE;
  return TRUE;
}

gboolean
glfx_coverage_prepare (GlfxEffect *effect, GError **error)
{
  const gchar *roi = effect->values[GLFX_ROI].text;
  GArray *boxes = g_array_set_size (effect->boxes, 0);

  effect->in_doubt = doubts_mask (effect);
  if (roi && !add_detections (effect, roi, error))
    return FALSE;
  /* The region's defaults make it the whole frame. */
  if ((!roi || has_region (effect)) && !add_region (effect, error))
    return FALSE;

  for (guint i = boxes->len; i-- > 0;) {
    if (glfx_rect_is_empty (g_array_index (boxes, GlfxRect, i)))
      g_array_remove_index_fast (boxes, i);
  }
  return TRUE;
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
  GlfxPicture *mask = cover_mask (effect);

  if (mask && effect->hides)
    mask = glfx_redaction_harden (mask, get (effect, GLFX_REGION_INVERT));

  GlfxPicture *coverage = glfx_picture_multiply (boxes, mask);
  if (!get (effect, GLFX_REGION_INVERT))
    return coverage;

  *bounds = coverage ? canvas->frame : (GlfxRect){ 0 };
  return glfx_picture_mix (glfx_picture_new_grey (canvas, 1), glfx_picture_new_grey (canvas, 0),
      coverage ? coverage : glfx_picture_new_grey (canvas, 1));
}
