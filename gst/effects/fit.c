#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* The radius of the blur in the bars, as a fraction of the input's shorter side. */
#define BLUR_FRACTION 0.06

enum {
  FILL_BLUR,
  FILL_COLOUR,
  FILL_CROP
};

static const GlfxParam params[] = {
  { "width", GLFX_PARAM_INTEGER, "In pixels; 0 follows the height, or with both at 0, downstream",
      0, 0, 16384 },
  { "height", GLFX_PARAM_INTEGER, "In pixels; 0 follows the width", 0, 0, 16384 },
  { "fill", GLFX_PARAM_CHOICE, "What the bars show, or crop for no bars",
      .choices = "blur|colour|crop" },
  { "fill-colour", GLFX_PARAM_COLOUR, "The colour of the bars (0xAARRGGBB)", 0xff000000 },
  { "centre-x", GLFX_PARAM_NUMBER,
      "What a crop keeps in the middle, as a fraction of the input's width", 0.5, 0, 1 },
  { "centre-y", GLFX_PARAM_NUMBER, "What a crop keeps in the middle, as a fraction of its height",
      0.5, 0, 1 },
  { "zoom", GLFX_PARAM_NUMBER, "Enlarges the picture about that place", 1, 1, 16 },
  { "centre-on", GLFX_PARAM_TEXT, "Crops, and follows the boxes with these labels, such as face" },
  { NULL },
};

/* Along @axis, gives @rect a @size that is larger than the frame's. @centre, a fraction of @size,
 * goes as near to the frame's middle as it can without uncovering an edge. */
static void
overhang (GlfxRect *rect, GlfxRect frame, GlfxAxis axis, gdouble size, gdouble centre)
{
  rect->min[axis] = round (CLAMP (frame.max[axis] / 2 - centre * size, frame.max[axis] - size, 0));
  rect->max[axis] = MAX (rect->min[axis] + size, frame.max[axis]);
}

/* The smallest rectangle with the ratio @aspect that covers the frame, times @zoom. */
static GlfxRect
cover (GlfxRect frame, gdouble aspect, gdouble zoom, const gdouble centre[GLFX_N_AXES])
{
  const gdouble height = zoom * MAX (frame.max[GLFX_Y], frame.max[GLFX_X] / aspect);
  const gdouble size[] = { height * aspect, height };
  GlfxRect rect;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    overhang (&rect, frame, axis, size[axis], centre[axis]);
  return rect;
}

/* The largest rectangle with the ratio @aspect that fits in the frame, times @zoom. Its edges lie
 * on even pixels, so that no chroma sample is half picture and half bar. */
static GlfxRect
contain (GlfxRect frame, gdouble aspect, gdouble zoom, const gdouble centre[GLFX_N_AXES])
{
  const gdouble height = zoom * MIN (frame.max[GLFX_Y], frame.max[GLFX_X] / aspect);
  const gdouble size[] = { height * aspect, height };
  GlfxRect rect = frame;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble side = MAX (2 * round (size[axis] / 2), 2);

    if (frame.max[axis] - size[axis] > 1 && side < frame.max[axis]) {
      rect.min[axis] = 2 * floor ((frame.max[axis] - side) / 4);
      rect.max[axis] = rect.min[axis] + side;
    } else if (size[axis] - frame.max[axis] > 0.01) {
      overhang (&rect, frame, axis, size[axis], centre[axis]);
    }
  }
  return rect;
}

static gboolean
has_bars (GlfxRect picture, GlfxRect frame)
{
  return picture.max[GLFX_X] < frame.max[GLFX_X] || picture.max[GLFX_Y] < frame.max[GLFX_Y];
}

static GlfxPlacement
place (const GlfxEffect *effect, gdouble aspect, GlfxRect frame)
{
  const gint fill = glfx_effect_get_text (effect, "centre-on")
      ? FILL_CROP
      : glfx_effect_get_number (effect, "fill");
  const gdouble zoom = glfx_effect_get_number (effect, "zoom");
  const gdouble centre[] = { glfx_effect_get_number (effect, "centre-x"),
    glfx_effect_get_number (effect, "centre-y") };
  GlfxPlacement placement = { (fill == FILL_CROP ? cover : contain) (frame, aspect, zoom, centre) };

  if (fill == FILL_BLUR && has_bars (placement.picture, frame))
    placement.copy = cover (frame, aspect, 1, (const gdouble[]){ 0.5, 0.5 });
  return placement;
}

static GlfxPicture *
draw_bars (GlfxEffect *effect, GlfxPicture *input, GlfxRect copy)
{
  if (glfx_rect_is_empty (copy))
    return glfx_effect_get_colour (effect, "fill-colour");

  const GlfxRect own = glfx_picture_get_frame (input);
  const gdouble radius = BLUR_FRACTION *
      MIN (own.max[GLFX_X] * glfx_picture_get_pixel_aspect (input), own.max[GLFX_Y]);
  GlfxPicture *blurred = glfx_picture_blur_area (input, radius,
      glfx_rect_intersect (glfx_rect_map (glfx_effect_get_area (effect), copy, own), own), NULL);

  return glfx_picture_mark_opaque (
      glfx_effect_shade (effect, glfx_fit_bars_glsl, glfx_effect_scale (effect, blurred, copy)),
      glfx_picture_is_opaque (input));
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxRect own = glfx_picture_get_frame (input), frame = glfx_effect_get_area (effect);
  const GlfxPlacement placement = place (
      effect, own.max[GLFX_X] * glfx_picture_get_pixel_aspect (input) / own.max[GLFX_Y], frame);
  const GlfxRect rect = placement.picture;
  GlfxPicture *picture = glfx_effect_scale (effect, input, rect);

  if (!has_bars (rect, frame))
    return picture;

  GlfxPicture *bars = draw_bars (effect, input, placement.copy);
  GlfxPicture *result = glfx_effect_shade (effect, glfx_fit_glsl, picture);
  glfx_picture_set_input (result, "bars", bars);
  glfx_picture_set_uniform (result, "rect",
      GLFX_FLOATS (rect.min[GLFX_X], rect.min[GLFX_Y], rect.max[GLFX_X], rect.max[GLFX_Y]));
  glfx_picture_mark_changed (result, bars, glfx_rect_intersect (rect, frame));
  return glfx_picture_mark_opaque (
      result, glfx_picture_is_opaque (picture) && glfx_picture_is_opaque (bars));
}

const GlfxEffectInfo glfx_fit_info = {
  .name = "fit",
  .description = "Changes the frame's size, with bars or a crop that can follow a face",
  .example = "width=1080 height=1920",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_RANGE,
  .render = render,
  .place = place,
};
