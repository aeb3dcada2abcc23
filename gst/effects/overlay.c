#include <math.h>

#include "effect_shaders.h"
#include "effects.h"

/* In radii of its blur: how far the shadow falls, and how far its edge reaches. */
#define SHADOW_DROP 0.5
#define SHADOW_REACH 2

static const GlfxParam params[] = {
  { "image", GLFX_PARAM_IMAGE, "The image file, or @LAYER, to place" },
  { "x", GLFX_PARAM_NUMBER, "Its left edge, as a fraction of the frame's width", 0.72, -4, 4 },
  { "y", GLFX_PARAM_NUMBER, "Its top edge, as a fraction of the frame's height", 0.05, -4, 4 },
  { "width", GLFX_PARAM_NUMBER, "Its width, as a fraction of the frame's", 0.25, 0, 4 },
  { "corner", GLFX_PARAM_LENGTH, "The radius of its corners, in pixels", 0, 0, 4096 },
  { "outline", GLFX_PARAM_LENGTH, "The width of a line around it, in pixels", 0, 0, 256 },
  { "outline-colour", GLFX_PARAM_COLOUR, "The line's colour (0xAARRGGBB)", 0xffffffff },
  { "shadow", GLFX_PARAM_LENGTH, "The blur of its shadow, in pixels; 0 is none", 0, 0, 256 },
  { "shadow-colour", GLFX_PARAM_COLOUR, "The shadow's colour (0xAARRGGBB)", 0x99000000 },
  { NULL },
};

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  if (glfx_effect_get_text (effect, "image"))
    return TRUE;

  g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
      "glfxoverlay has nothing to show: set \"image\" to an image file or @LAYER");
  return FALSE;
}

/* On whole pixels, so that an image at its own size stays sharp. */
static GlfxRect
find_rect (const GlfxEffect *effect, const GlfxPicture *input)
{
  const GlfxRect frame = glfx_picture_get_frame (input);
  const gdouble aspect =
      glfx_effect_get_shape (effect, "image") / glfx_picture_get_pixel_aspect (input);
  const gdouble x = round (glfx_effect_get_number (effect, "x") * frame.max[GLFX_X]);
  const gdouble y = round (glfx_effect_get_number (effect, "y") * frame.max[GLFX_Y]);
  const gdouble width = round (glfx_effect_get_number (effect, "width") * frame.max[GLFX_X]);
  const gdouble height = aspect > 0 ? MAX (round (width / aspect), 1) : 0;

  return (GlfxRect){ { x, y }, { x + width, y + height } };
}

static GlfxPicture *
cast_shadow (GlfxEffect *effect, GlfxPicture *card, GlfxRect area)
{
  const gdouble radius = glfx_effect_get_number (effect, "shadow");
  GlfxPicture *dropped = glfx_effect_shade (effect, glfx_overlay_drop_glsl, NULL);

  glfx_picture_set_texels (dropped, "card", card);
  glfx_picture_set_uniform (dropped, "drop", GLFX_FLOATS (round (SHADOW_DROP * radius)));
  return glfx_picture_blur_area (dropped, radius, area, NULL);
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxRect rect = find_rect (effect, input);
  const gdouble shadow = glfx_effect_get_number (effect, "shadow");
  const gdouble rim =
      glfx_effect_get_number (effect, "outline") + (SHADOW_DROP + SHADOW_REACH) * shadow + 1;
  const GlfxRect area =
      glfx_rect_intersect (glfx_rect_grow (rect, rim / glfx_picture_get_pixel_aspect (input), rim),
          glfx_picture_get_frame (input));

  if (glfx_rect_is_empty (rect) || glfx_rect_is_empty (area))
    return input;

  GlfxPicture *card = glfx_effect_shade (
      effect, glfx_overlay_card_glsl, glfx_effect_scale_image (effect, "image", rect));
  glfx_picture_set_uniform (card, "rect",
      GLFX_FLOATS (rect.min[GLFX_X], rect.min[GLFX_Y], rect.max[GLFX_X], rect.max[GLFX_Y]));

  GlfxPicture *result = glfx_effect_shade (effect, glfx_overlay_glsl, input);
  glfx_picture_set_input (
      result, "cast_shadow", shadow > 0 ? cast_shadow (effect, card, area) : NULL);
  glfx_picture_set_input (result, "card", card);
  glfx_picture_mark_changed (result, input, area);
  return result;
}

const GlfxEffectInfo glfx_overlay_info = {
  .name = "overlay",
  .description = "Places a logo or a second video, with corners, an outline and a shadow",
  .example = "image=picture.png corner=12 shadow=16",
  .params = params,
  .flags = GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_KEEPS_OPAQUE | GLFX_EFFECT_KEEPS_RANGE,
  .update = update,
  .render = render,
};
