/* What an effect's callbacks call to get at its values. */

#include <math.h>

#include "effect/effect.h"
#include "shaders.h"

static guint
find_param (const GlfxEffect *effect, const gchar *name)
{
  const gint index = glfx_params_find (effect->info, name);

  if (index < 0)
    g_critical ("glfx%s has no parameter \"%s\"", effect->info->name, name);
  return MAX (index, 0);
}

gdouble
glfx_effect_get_number (const GlfxEffect *effect, const gchar *name)
{
  return effect->values[find_param (effect, name)].number;
}

const gchar *
glfx_effect_get_text (const GlfxEffect *effect, const gchar *name)
{
  return effect->values[find_param (effect, name)].text;
}

gconstpointer
glfx_effect_get_file (const GlfxEffect *effect, const gchar *name)
{
  return effect->files[find_param (effect, name)].contents;
}

gpointer
glfx_effect_get_state (const GlfxEffect *effect)
{
  return effect->state;
}

GlfxPicture *
glfx_effect_get_picture (GlfxEffect *effect, const gchar *name)
{
  GlfxImage *image = effect->images[find_param (effect, name)];

  return image ? glfx_image_fill (image, effect->canvas) : NULL;
}

GlfxPicture *
glfx_effect_get_mask (GlfxEffect *effect, const gchar *name)
{
  GlfxImage *image = effect->images[find_param (effect, name)];
  GlfxMaskChannel channel = effect->values[GLFX_MASK_CHANNEL].number;

  if (!image)
    return NULL;
  if (glfx_image_get_timing (image) == GLFX_LAYER_STALE)
    return glfx_picture_new_grey (effect->canvas, 0);

  /* A file shows whether its alpha is used. A layer's next frame may differ from this one. */
  if (channel == GLFX_CHANNEL_AUTO && glfx_image_has_alpha (image) && glfx_image_is_layer (image))
    glfx_canvas_fail (effect->canvas,
        g_error_new (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
            "The layer %s has an alpha channel: set mask-channel to alpha or luma",
            glfx_image_get_location (image)));
  if (channel == GLFX_CHANNEL_AUTO)
    channel = glfx_image_has_alpha (image) ? GLFX_CHANNEL_ALPHA : GLFX_CHANNEL_LUMA;

  GlfxPicture *mask =
      glfx_picture_derive (glfx_image_stretch (image, effect->canvas), glfx_mask_glsl);
  glfx_picture_set_constant (mask, "BY_ALPHA", channel == GLFX_CHANNEL_ALPHA);
  mask->opaque = FALSE;
  return mask;
}

gdouble
glfx_effect_get_drift (const GlfxEffect *effect, gdouble speed, gdouble period)
{
  return fmod (effect->moment->time * speed, period);
}

gboolean
glfx_effect_is_on (const GlfxEffect *effect, const gchar *name)
{
  const gint index = glfx_params_find (effect->info, name);

  return index >= 0 && effect->values[index].number;
}

gboolean
glfx_effect_follows_pointer (const GlfxEffect *effect)
{
  return effect->moment->has_pointer && glfx_effect_is_on (effect, "follow-pointer");
}

void
glfx_post (GstElement *element, GstMessageType type, const GError *error)
{
  gst_element_message_full (element, type, error->domain, error->code,
      g_utf8_make_valid (error->message, -1), NULL, __FILE__, GST_FUNCTION, __LINE__);
}

/* A vec2 called "centre" gets the parameters centre-x and centre-y. */
static gint
find_coordinate (const GlfxEffect *effect, const GlfxUniform *uniform, GlfxAxis axis)
{
  g_autofree gchar *name = g_strconcat (uniform->name, axis == GLFX_X ? "-x" : "-y", NULL);

  return glfx_params_find (effect->info, name);
}

static void
set_from_params (const GlfxEffect *effect, GlfxPicture *picture, const GlfxUniform *uniform)
{
  const gint index = glfx_params_find (effect->info, uniform->name);
  const GlfxValue *values = effect->values;

  if (index >= GLFX_N_COMMON_PARAMS) {
    gfloat numbers[4] = { values[index].number };
    const gboolean is_colour = glfx_params_get (effect->info, index)->type == GLFX_PARAM_COLOUR;

    /* A vec3 gets the colour whatever its alpha. */
    const guint32 alpha = uniform->width == 3 ? 0xff000000 : 0;

    if (is_colour)
      glfx_colour_unpack ((guint32) values[index].number | alpha, numbers);
    glfx_picture_set_uniform (picture, uniform->name, numbers, is_colour ? (alpha ? 3 : 4) : 1);
  } else if (uniform->width == 2) {
    const gint x = find_coordinate (effect, uniform, GLFX_X);
    const gint y = find_coordinate (effect, uniform, GLFX_Y);

    if (x >= 0 && y >= 0)
      glfx_picture_set_uniform (
          picture, uniform->name, GLFX_FLOATS (values[x].number, values[y].number));
  }
}

GlfxPicture *
glfx_effect_shade (GlfxEffect *effect, const gchar *shader, GlfxPicture *input)
{
  GlfxPicture *picture = glfx_picture_new (effect->canvas, shader, effect->info->name);
  const GlfxSnippet *snippet = picture->snippet;

  for (guint i = 0; i < snippet->uniforms->len; i++)
    set_from_params (effect, picture, &g_array_index (snippet->uniforms, GlfxUniform, i));
  if (snippet->n_inputs > 0)
    glfx_picture_set_input (picture, snippet->inputs[0].name, input);
  return picture;
}
