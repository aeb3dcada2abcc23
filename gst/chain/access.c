/* What an effect's callbacks call to get at its values. */

#include "chain/effect.h"
#include "inputs/findings.h"
#include "inputs/profile.h"
#include "render/filters/lanczos.h"
#include "render/history.h"

#define OPAQUE 0xff000000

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
  return effect->resources[find_param (effect, name)].contents;
}

gpointer
glfx_effect_get_state (const GlfxEffect *effect)
{
  return effect->state;
}

gdouble
glfx_effect_get_time (const GlfxEffect *effect)
{
  return effect->frame->time;
}

gdouble
glfx_effect_get_travel (GlfxEffect *effect, const gchar *name)
{
  const guint index = find_param (effect, name);
  const GlfxFrameContext *frame = effect->frame;
  const gint track = glfx_animation_find (effect->animation, name);
  const GlfxTravel last = effect->travels[index];
  const gdouble speed = effect->values[index].number;
  /* A new speed applies from the last frame on, so the offset makes up for the time before it. */
  gdouble offset = last.has_begun && last.epoch == frame->epoch && last.time <= frame->time
      ? last.offset + (last.speed - speed) * last.time
      : 0;

  /* An animated speed is known for all times, so its travel is the same after a seek. */
  if (track >= 0)
    offset = glfx_animation_integrate (effect->animation, track, frame->time) - speed * frame->time;
  effect->travels[index] = (GlfxTravel){ TRUE, frame->epoch, frame->time, speed, offset };
  return offset + speed * frame->time;
}

const gdouble *
glfx_effect_get_pointer (const GlfxEffect *effect)
{
  return effect->frame->has_pointer &&
          glfx_values_has_on (effect->values, effect->info, "follow-pointer")
      ? effect->pointer
      : NULL;
}

GlfxPicture *
glfx_effect_get_picture (GlfxEffect *effect, const gchar *name)
{
  GlfxImage *image = effect->resources[find_param (effect, name)].contents;

  return image ? glfx_image_fill (image, effect->drawing.space) : NULL;
}

gdouble
glfx_effect_get_shape (const GlfxEffect *effect, const gchar *name)
{
  const GlfxImage *image = effect->resources[find_param (effect, name)].contents;

  return image ? glfx_image_get_aspect (image) : 0;
}

GlfxPicture *
glfx_effect_scale_image (GlfxEffect *effect, const gchar *name, GlfxRect rect)
{
  GlfxImage *image = effect->resources[find_param (effect, name)].contents;

  return image ? glfx_image_scale (image, effect->drawing.space, rect) : NULL;
}

GlfxPicture *
glfx_effect_scale (GlfxEffect *effect, GlfxPicture *picture, GlfxRect rect)
{
  return glfx_picture_scale (picture, effect->drawing.space, rect);
}

GlfxPicture *
glfx_effect_get_mask (GlfxEffect *effect, const gchar *name)
{
  GlfxImage *image = effect->resources[find_param (effect, name)].contents;

  if (image && glfx_image_get_timing (image) == GLFX_LAYER_STALE)
    return glfx_picture_new_grey (effect->drawing.space, 0);
  return image ? glfx_coverage_read_mask (&effect->coverage, image, effect->drawing.space) : NULL;
}

/* Reads a colour parameter as premultiplied RGBA in the video's colour space. The bits of @alpha
 * are set in it first. */
static void
read_colour (const GlfxEffect *effect, guint index, guint32 alpha, gfloat rgba[4])
{
  const guint32 colour = (guint32) effect->values[index].number | alpha;
  const gboolean is_factor = glfx_params_get (effect->info, index)->multiplies;
  const gchar *profile = glfx_buffer_find_profile (effect->frame->buffer);
  guint8 codes[] = { colour >> 16, colour >> 8, colour, G_MAXUINT8 };

  if (profile && !is_factor)
    glfx_profile_convert (NULL, profile, codes, 1, 1, sizeof codes, 8);
  for (guint c = 0; c < 4; c++)
    rgba[c] = codes[c] / 255.F;
  if (!is_factor)
    glfx_colour_space_adopt (effect->stage.colours, rgba);
  for (guint c = 0; c < 4; c++)
    rgba[c] *= (colour >> 24) / 255.F;
}

GlfxPicture *
glfx_effect_get_colour (GlfxEffect *effect, const gchar *name)
{
  gfloat colour[4];

  read_colour (effect, find_param (effect, name), 0, colour);
  return glfx_picture_new_solid (effect->drawing.space, colour);
}

GlfxPicture *
glfx_effect_get_table (GlfxEffect *effect, GBytes *texels, gint width, gint height)
{
  const GlfxSpace *space = effect->drawing.space;
  const GlfxTexture texture = glfx_canvas_get_data_texture (
      space->canvas, texels, space->canvas->abilities->floats, width, height);

  return glfx_picture_new_stored (
      space, &texture, (GlfxGrid){ .step = { 1, 1 }, .count = { width, height } });
}

GlfxRect
glfx_effect_get_area (const GlfxEffect *effect)
{
  return effect->drawing.scope.area;
}

GlfxPicture *
glfx_effect_get_coverage (const GlfxEffect *effect)
{
  return effect->drawing.scope.coverage;
}

const GlfxRect *
glfx_effect_get_boxes (const GlfxEffect *effect, gsize *n_boxes)
{
  const GlfxCoverage *coverage = &effect->coverage;

  *n_boxes = coverage->in_doubt || coverage->settings.invert ? 0 : coverage->boxes->len;
  return (gconstpointer) coverage->boxes->data;
}

GlfxRect
glfx_effect_get_reach (const GlfxEffect *effect, GlfxRect box)
{
  return glfx_shape_get_reach (effect->drawing.space, box, effect->coverage.settings.style);
}

GlfxPicture *
glfx_effect_cover_boxes (GlfxEffect *effect, const GlfxRect *boxes, gsize n_boxes, GlfxRect *bounds)
{
  return glfx_cover_boxes (
      effect->drawing.space, boxes, n_boxes, (GlfxShapeStyle){ .varies = TRUE }, bounds);
}

void
glfx_effect_mark_erasing (GlfxEffect *effect)
{
  effect->drawing.erases = TRUE;
}

GlfxPicture *
glfx_effect_keep (GlfxEffect *effect, const gchar *name, GlfxPicture *picture)
{
  const GlfxCanvas *canvas = picture->space->canvas;

  /* With half floats, rounding would stop a picture that feeds back into itself from fading
   * away. */
  return glfx_history_keep (effect->session.history, name, effect->n_frames, picture,
      canvas->abilities->draws_floats ? canvas->abilities->floats : canvas->storage);
}

GlfxPicture *
glfx_effect_recall (GlfxEffect *effect, const gchar *name)
{
  return glfx_history_recall (
      effect->session.history, name, effect->n_frames, effect->drawing.space);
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
    const guint32 alpha = GLFX_TYPE_WIDTH (uniform->type) == 3 ? OPAQUE : 0;

    if (is_colour)
      read_colour (effect, index, alpha, numbers);
    glfx_picture_set_uniform (picture, uniform->name, numbers, is_colour ? (alpha ? 3 : 4) : 1);
  } else if (GLFX_TYPE_WIDTH (uniform->type) == 1 && g_str_equal (uniform->name, "white")) {
    gfloat white[] = { 1, 1, 1 };

    glfx_colour_space_adopt (effect->stage.colours, white);
    glfx_picture_set_uniform (picture, uniform->name, white, 1);
  } else if (GLFX_TYPE_WIDTH (uniform->type) == 2) {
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
  GlfxPicture *picture = glfx_picture_new (effect->drawing.space, shader, effect->info->name);
  const GlfxSnippet *snippet = picture->snippet;

  for (guint i = 0; i < snippet->uniforms->len; i++)
    set_from_params (effect, picture, &g_array_index (snippet->uniforms, GlfxUniform, i));
  if (snippet->n_inputs > 0)
    glfx_picture_set_input (picture, snippet->inputs[0].name, input);
  return picture;
}
