#include "effect/effect.h"

#include "effect/coverage.h"
#include "effect/redaction.h"
#include "render/draw.h"

GlfxEffect *
glfx_effect_new (const GlfxEffectInfo *info, GstElement *element)
{
  GlfxEffect *effect = g_new0 (GlfxEffect, 1);

  effect->info = info;
  effect->hides = info->flags & GLFX_EFFECT_HIDES;
  effect->element = element;
  effect->values = glfx_values_new (info);
  effect->images = g_new0 (GlfxImage *, glfx_params_count (info));
  effect->files = g_new0 (GlfxFile, glfx_params_count (info));
  effect->boxes = g_array_new (FALSE, FALSE, sizeof (GlfxRect));
  effect->state = g_malloc0 (info->state_size);
  return effect;
}

static void
clear_file (GlfxEffect *effect, guint index)
{
  GlfxFile *file = &effect->files[index];

  if (file->contents)
    glfx_params_get (effect->info, index)->free (g_steal_pointer (&file->contents));
  g_clear_pointer (&file->path, g_free);
}

void
glfx_effect_free (GlfxEffect *effect)
{
  glfx_effect_unload (effect);
  for (guint i = 0, count = glfx_params_count (effect->info); i < count; i++) {
    g_clear_pointer (&effect->images[i], glfx_image_free);
    clear_file (effect, i);
  }
  g_free (effect->images);
  g_free (effect->files);
  glfx_values_free (effect->values, effect->info);
  g_array_unref (effect->boxes);
  g_free (effect->state);
  g_free (effect);
}

static void
unload_image (GstGLContext *context, gpointer image)
{
  glfx_image_unload (image, context);
}

static void
unload (GstGLContext *context, gpointer data)
{
  GlfxEffect *effect = data;

  if (effect->loaded && effect->info->unload)
    effect->info->unload (effect);
  effect->loaded = effect->updated = FALSE;

  for (guint i = 0, count = glfx_params_count (effect->info); i < count; i++) {
    if (effect->images[i])
      unload_image (context, effect->images[i]);
  }
}

void
glfx_effect_unload (GlfxEffect *effect)
{
  if (effect->context)
    gst_gl_context_thread_add (effect->context, unload, effect);
  gst_clear_object (&effect->context);
}

static void
follow_animation (GlfxEffect *effect)
{
  const GlfxAnimation *animation = effect->animation;

  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    const gint param = glfx_params_find (effect->info, glfx_animation_get_name (animation, i));

    if (param >= 0) {
      effect->values[param].number = glfx_animation_get_value (animation, i, effect->moment->time);
      effect->values[param].varies = TRUE;
    }
  }
}

static void
follow_pointer (GlfxEffect *effect)
{
  static const gchar *const names[GLFX_N_AXES] = { "centre-x", "centre-y" };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES && glfx_effect_follows_pointer (effect); axis++) {
    const gint index = glfx_params_find (effect->info, names[axis]);

    if (index >= 0) {
      const GlfxParam *param = glfx_params_get (effect->info, index);

      effect->values[index].number = CLAMP (effect->moment->pointer[axis], param->min, param->max);
    }
  }
}

static gboolean
prepare_image (GlfxEffect *effect, guint index, GError **error)
{
  const gchar *location = effect->values[index].text;
  GlfxImage **image = &effect->images[index];

  if (*image && g_strcmp0 (glfx_image_get_location (*image), location) != 0) {
    if (effect->context)
      gst_gl_context_thread_add (effect->context, unload_image, *image);
    g_clear_pointer (image, glfx_image_free);
  }
  if (!location)
    return TRUE;
  if (!*image)
    *image = glfx_image_new (location, error);
  return *image && glfx_image_prepare (*image, effect->moment->buffer, error);
}

static gboolean
prepare_file (GlfxEffect *effect, guint index, GError **error)
{
  const gchar *path = effect->values[index].text;
  GlfxFile *file = &effect->files[index];

  if (g_strcmp0 (file->path, path) == 0)
    return TRUE;
  clear_file (effect, index);
  if (path && !(file->contents = glfx_params_get (effect->info, index)->read (path, error)))
    return FALSE;
  file->path = g_strdup (path);
  return TRUE;
}

gboolean
glfx_effect_moves_pixels (const GlfxEffect *effect)
{
  return !(effect->info->flags & (GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_HIDES | GLFX_EFFECT_GROUP));
}

gboolean
glfx_effect_prepare (GlfxEffect *effect, GlfxMoment *moment, GError **error)
{
  effect->moment = moment;
  effect->n_frames++;
  if (effect->record.run != moment->run) {
    effect->record = (GlfxRecord){ moment->run };
    for (guint i = 0, count = glfx_params_count (effect->info); i < count; i++)
      clear_file (effect, i);
  }
  follow_animation (effect);
  follow_pointer (effect);

  if (!glfx_redaction_check_place (effect, moment, error))
    return FALSE;
  if (!effect->values[GLFX_ENABLED].number)
    return TRUE;

  for (guint i = 0, count = glfx_params_count (effect->info); i < count; i++) {
    const GlfxParamType type = glfx_params_get (effect->info, i)->type;

    if ((type == GLFX_PARAM_IMAGE && !prepare_image (effect, i, error)) ||
        (type == GLFX_PARAM_FILE && !prepare_file (effect, i, error)))
      return FALSE;
  }
  return glfx_coverage_prepare (effect, error);
}

void
glfx_effect_conclude (GlfxEffect *effect, const GlfxMoment *moment)
{
  glfx_coverage_warn_if_unmatched (effect, moment, 1);
  if (effect->info->flags & GLFX_EFFECT_HIDES && effect->record.run == moment->run &&
      !effect->record.has_covered && !effect->values[GLFX_ROI].text)
    GST_ELEMENT_WARNING (moment->host, LIBRARY, SETTINGS,
        ("glfx%s covered no pixel of any frame: check its box, its mask and its times",
            effect->info->name),
        (NULL));
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  return effect->info->is_neutral && effect->info->is_neutral (effect);
}

static gboolean
is_tinted (const GlfxEffect *effect)
{
  return effect->values[GLFX_TINT].number != 0xffffffff;
}

gboolean
glfx_effect_is_idle (const GlfxEffect *effect)
{
  return !effect->values[GLFX_ENABLED].number || effect->values[GLFX_MIX].number == 0 ||
      glfx_coverage_is_nothing (effect) || (is_neutral (effect) && !is_tinted (effect));
}

static gboolean
load (GlfxEffect *effect, GError **error)
{
  if (effect->loaded)
    return TRUE;

  if (effect->state)
    memset (effect->state, 0, effect->info->state_size);
  effect->loaded = !effect->info->load || effect->info->load (effect, error);
  return effect->loaded;
}

static gboolean
update (GlfxEffect *effect, GError **error)
{
  const GlfxMoment *moment = effect->moment;

  effect->flushed = !effect->updated || effect->epoch != moment->epoch;
  const gdouble delta = effect->flushed ? 0 : moment->time - effect->last_time;

  effect->updated = TRUE;
  effect->epoch = moment->epoch;
  effect->last_time = moment->time;
  return !effect->info->update || effect->info->update (effect, moment->time, delta, error);
}

static GlfxPicture *
shade (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxEffectInfo *info = effect->info;
  const gboolean linear = glfx_effect_is_on (effect, "linear-light");

  if (linear)
    input = glfx_picture_to_linear (input);

  GlfxPicture *result =
      info->render ? info->render (effect, input) : glfx_effect_shade (effect, info->shader, input);
  if (!result)
    return NULL;
  if (info->flags & GLFX_EFFECT_KEEPS_OPAQUE && input->opaque)
    result->opaque = TRUE;
  return linear ? glfx_picture_from_linear (result) : result;
}

/* The full effect. After a failure it is the input, and the canvas fails the frame. */
static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxEffectInfo *info = effect->info;
  GlfxPicture *result = NULL;
  GError *error = NULL;

  if (glfx_canvas_has_failed (effect->canvas))
    return input;
  if (load (effect, &error) && update (effect, &error))
    result = shade (effect, input);

  if (!result) {
    glfx_canvas_fail (effect->canvas,
        error ? error
              : g_error_new (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
                    "glfx%s failed, and gave no reason", info->name));
    return input;
  }
  if (!(info->flags & GLFX_EFFECT_KEEPS_RANGE))
    effect->canvas->overshoots = TRUE;
  if (glfx_effect_moves_pixels (effect))
    effect->moment->drawn_mover = info->name;
  return result;
}

static GlfxPicture *
finish (GlfxEffect *effect, GlfxPicture *input, GlfxPicture *result, GlfxPicture *amount)
{
  const gdouble mix = effect->values[GLFX_MIX].number;

  if (is_tinted (effect)) {
    gfloat tint[4];

    glfx_colour_unpack (effect->values[GLFX_TINT].number, tint);
    result = glfx_picture_multiply (result, glfx_picture_new_solid (effect->canvas, tint));
  }
  if (effect->erases && amount)
    input = glfx_redaction_seal (effect->moment, input, result, effect->coverage);
  if (mix < 1)
    amount = glfx_picture_multiply (amount, glfx_picture_new_grey (effect->canvas, mix));
  return amount ? glfx_picture_mix (input, result, amount) : result;
}

GlfxPicture *
glfx_effect_apply (GlfxEffect *effect, GlfxPicture *input, GlfxScope outer, gboolean need_coverage)
{
  GlfxCanvas *canvas = effect->canvas = input->canvas;
  const gboolean idle = glfx_effect_is_idle (effect);
  GlfxRect bounds;

  effect->coverage = glfx_picture_new_grey (canvas, 0);
  effect->erases = FALSE;
  if (!effect->values[GLFX_ENABLED].number || (idle && !need_coverage))
    return input;

  if (!effect->context)
    effect->context = gst_object_ref (canvas->context);
  GlfxPicture *own = effect->coverage = glfx_coverage_build (effect, &bounds);
  if (effect->hides)
    bounds = glfx_redaction_widen (effect->moment, bounds);
  effect->scope.area = glfx_rect_intersect (outer.area, bounds);
  effect->scope.coverage = glfx_picture_multiply (outer.coverage, own);
  effect->need_coverage = need_coverage || (effect->hides && own);
  if (glfx_rect_is_empty (effect->scope.area))
    return input;

  /* Even a group that changes nothing has to ask its members where they apply. */
  const gboolean is_group = effect->info->flags & GLFX_EFFECT_GROUP;
  GlfxPicture *result = is_group || !(idle || is_neutral (effect)) ? render (effect, input) : input;
  if (idle)
    return input;

  if (effect->info->flags & GLFX_EFFECT_HIDES && !effect->record.has_covered)
    effect->record.has_covered = !effect->scope.coverage ||
        glfx_picture_has_opaque_pixel (effect->scope.coverage, effect->scope.area);
  result = finish (effect, input, result, own);
  if (!glfx_rect_contains (bounds, canvas->frame)) {
    result->outside = input->outside ? input->outside : input;
    result->changed = input->outside ? glfx_rect_unite (input->changed, bounds) : bounds;
  }
  if (effect->on_output)
    effect->on_output (effect, result);
  effect->on_output = NULL;
  return canvas->fusion ? result : glfx_picture_flatten (result);
}
