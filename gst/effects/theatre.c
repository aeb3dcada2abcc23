#include "effect_shaders.h"
#include "effects.h"

/* On a frame whose shorter side is longer than this, the shadow is drawn at half size. */
#define MAX_FULL_SIZE_SHADOW 480
/* An alpha below the first of these makes the input a subject, and one above the second does not.
 */
#define CLEAR_ALPHA 0.99
#define OPAQUE_ALPHA 0.995

typedef enum {
  VIEW_COMPOSITE,
  VIEW_LIGHT,
  VIEW_SHADOW
} View;

static const GlfxParam params[] = {
  { "subject", GLFX_PARAM_IMAGE, "A mask of the subject; unset, the input's alpha" },
  { "background", GLFX_PARAM_IMAGE, "The picture behind the subject" },
  { "background-colour", GLFX_PARAM_COLOUR, "What is behind the input's alpha, as 0xAARRGGBB",
      0xffc8c8c8 },
  { "centre-x", GLFX_PARAM_NUMBER, "The light's place, as a fraction of the width", 0.5, -1, 2 },
  { "centre-y", GLFX_PARAM_NUMBER, "The light's place, as a fraction of the height", 0.5, -1, 2 },
  { "follow-pointer", GLFX_PARAM_SWITCH, "Move the light with the mouse", FALSE },
  { "light-colour", GLFX_PARAM_COLOUR, "The light's colour, as 0xAARRGGBB", 0xffffe0b0,
      .multiplies = TRUE },
  { "light-blend", GLFX_PARAM_CHOICE, "Whether the light multiplies the scene or is added to it",
      .choices = "multiply|add" },
  { "intensity", GLFX_PARAM_NUMBER, "How strong the light is", 0.22, 0, 4 },
  { "spot-radius", GLFX_PARAM_NUMBER, "The light on the subject, as a fraction of the shorter side",
      0.45, 0, 4 },
  { "ambient-radius", GLFX_PARAM_NUMBER,
      "The light on the background, as a fraction of the shorter side", 0.9, 0, 4 },
  { "shadow-colour", GLFX_PARAM_COLOUR, "The shadow's colour, as 0xAARRGGBB", 0xff524c59,
      .multiplies = TRUE },
  { "shadow-strength", GLFX_PARAM_NUMBER, "How much of the shadow shows", 1, 0, 1 },
  { "shadow-spread", GLFX_PARAM_NUMBER, "How much larger than the subject its shadow is", 0.15, 0,
      4 },
  { "shadow-x", GLFX_PARAM_NUMBER,
      "How far to the right the shadow falls, as a fraction of the shorter side", 0.16, -1, 1 },
  { "shadow-y", GLFX_PARAM_NUMBER,
      "How far down the shadow falls, as a fraction of the shorter side", 0.1, -1, 1 },
  { "dim", GLFX_PARAM_NUMBER, "How much darker the background is outside the spot", 0.75, 0, 1 },
  { "vignette", GLFX_PARAM_NUMBER, "How much darker the background's corners get", 0.5, 0, 1 },
  { "radius", GLFX_PARAM_LENGTH, "The shadow's blur far from the light, in pixels", 24, 0, 1024 },
  { "quality", GLFX_PARAM_INTEGER, "Samples of that blur along each axis", 5, 1, 64 },
  { "dither", GLFX_PARAM_SWITCH, "Trade the steps between samples for fine grain", TRUE },
  { "view", GLFX_PARAM_CHOICE, "The buffer to show", VIEW_COMPOSITE,
      .choices = "composite|light|shadow" },
  { NULL },
};

/* The subject's alpha, magnified about the light, moved and blurred. */
static GlfxPicture *
cast_silhouette (GlfxEffect *effect, GlfxPicture *subject)
{
  const GlfxRect frame = glfx_picture_get_frame (subject);
  const gint cell = MIN (frame.max[GLFX_X], frame.max[GLFX_Y]) > MAX_FULL_SIZE_SHADOW ? 2 : 1;
  const gdouble spread = glfx_effect_get_number (effect, "shadow-spread");
  GlfxPicture *silhouette = glfx_picture_downsample (subject, cell);

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    GlfxPicture *pass = glfx_effect_shade (effect, glfx_theatre_penumbra_glsl, silhouette);

    glfx_picture_set_loop_bound (pass, "MAX_SAMPLES", glfx_effect_get_number (effect, "quality"));
    glfx_picture_set_uniform (pass, "axis", GLFX_FLOATS (axis == GLFX_X, axis == GLFX_Y));
    glfx_picture_set_uniform (pass, "magnification", GLFX_FLOATS (axis == GLFX_X ? 1 + spread : 1));
    glfx_picture_set_uniform (pass, "cell", GLFX_FLOATS (cell));
    silhouette = glfx_picture_render_coarse (pass, frame, cell, cell);
  }
  return silhouette;
}

static GlfxPicture *
draw_shadow (GlfxEffect *effect, GlfxPicture *silhouette)
{
  return glfx_picture_mark_opaque (
      glfx_effect_shade (effect, glfx_theatre_shadow_glsl, silhouette), TRUE);
}

static GlfxPicture *
draw_light (GlfxEffect *effect, GlfxPicture *subject, GlfxPicture *ordinary)
{
  GlfxPicture *light = glfx_effect_shade (effect, glfx_theatre_light_glsl, subject);

  glfx_picture_set_input (light, "ordinary", ordinary);
  return glfx_picture_mark_opaque (light, TRUE);
}

/* Returns the `background` image if it is set, else @scenery, else `background-colour`. */
static GlfxPicture *
draw_background (GlfxEffect *effect, GlfxPicture *scenery)
{
  GlfxPicture *image = glfx_effect_get_picture (effect, "background");

  if (image || scenery)
    return image ? image : scenery;
  return glfx_effect_get_colour (effect, "background-colour");
}

/* A flat picture of the least alpha among 64 by 64 pixels that are spread over @picture. */
static GlfxPicture *
find_least_alpha (GlfxEffect *effect, GlfxPicture *picture)
{
  const GlfxRect frame = glfx_picture_get_frame (picture);

  for (gint n_cells = 16; n_cells > 0; n_cells /= 4) {
    const gdouble width = frame.max[GLFX_X] / n_cells, height = frame.max[GLFX_Y] / n_cells;
    GlfxPicture *pass = glfx_effect_shade (effect, glfx_theatre_alpha_glsl, NULL);

    glfx_picture_set_texels (pass, "source", picture);
    glfx_picture_set_uniform (pass, "cell", GLFX_FLOATS (width, height));
    picture = glfx_picture_render_coarse (pass, frame, width, height);
  }
  return picture;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const View view = glfx_effect_get_number (effect, "view");
  GlfxPicture *mask = glfx_effect_get_mask (effect, "subject");
  GlfxPicture *subject = mask ? glfx_picture_multiply (input, mask) : NULL;
  GlfxPicture *ordinary = mask ? NULL : input;
  GlfxPicture *is_subject = NULL;

  /* Ordinary video often comes in a format with alpha, so only its pixels tell it from a subject.
   */
  if (!mask && !glfx_picture_is_opaque (input)) {
    GlfxPicture *least = find_least_alpha (effect, input);

    is_subject = glfx_picture_ramp (least, OPAQUE_ALPHA, CLEAR_ALPHA);
    subject = glfx_picture_multiply (input, is_subject);
    ordinary = glfx_picture_multiply (input, glfx_picture_ramp (least, CLEAR_ALPHA, OPAQUE_ALPHA));
  }
  if (view == VIEW_LIGHT)
    return draw_light (effect, subject, ordinary);

  /* A shadow is quicker to cast from the input, which is stored already, than from a product. */
  GlfxPicture *silhouette = subject ? cast_silhouette (effect, mask ? subject : input) : NULL;
  if (is_subject)
    silhouette = glfx_picture_multiply (silhouette, is_subject);
  if (view == VIEW_SHADOW)
    return draw_shadow (effect, silhouette);

  GlfxPicture *background = subject ? draw_background (effect, mask ? input : NULL) : NULL;
  GlfxPicture *composite = glfx_effect_shade (effect, glfx_theatre_glsl, subject);
  glfx_picture_set_input (composite, "ordinary", ordinary);
  glfx_picture_set_input (composite, "background", background);
  glfx_picture_set_input (composite, "shadow", draw_shadow (effect, silhouette));
  glfx_picture_set_input (composite, "light", draw_light (effect, subject, ordinary));
  return glfx_picture_mark_opaque (composite, !background || glfx_picture_is_opaque (background));
}

const GlfxEffectInfo glfx_theatre_info = {
  .name = "theatre",
  .description = "Puts the subject on a stage, with a spotlight and a soft shadow",
  .example = "subject=@person",
  .params = params,
  .render = render,
};
