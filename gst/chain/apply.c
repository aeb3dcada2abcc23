/* Turns a picture into the result of an effect that has been prepared for the frame. */
#include "chain/effect.h"

#include "chain/redaction.h"
#include "render/history.h"

static gboolean
is_neutral (const GlfxEffect *effect)
{
  if (effect->info->place || effect->info->flags & GLFX_EFFECT_GIVES_BT709)
    return !glfx_effect_resizes (effect) && !glfx_effect_recolours (effect);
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
      glfx_coverage_is_nothing (&effect->coverage) || (is_neutral (effect) && !is_tinted (effect));
}

static gboolean
update (GlfxEffect *effect, GError **error)
{
  const GlfxEffectInfo *info = effect->info;
  const GlfxFrameContext *frame = effect->frame;
  GlfxEffectSession *session = &effect->session;
  const gboolean flushed = !session->loaded || session->epoch != frame->epoch;
  const gdouble delta = flushed ? 0 : frame->time - session->time;

  if (!session->loaded) {
    if (effect->state)
      memset (effect->state, 0, info->state_size);
    if (info->load && !info->load (effect, error))
      return FALSE;
  }
  /* Skipping a frame number makes the history forget what was kept before the flush. */
  effect->n_frames += flushed;
  session->loaded = TRUE;
  session->epoch = frame->epoch;
  session->time = frame->time;
  return !info->update || info->update (effect, frame->time, delta, error);
}

static GlfxPicture *
shade (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxEffectInfo *info = effect->info;
  const gboolean linear = glfx_values_has_on (effect->values, info, "linear-light");

  if (linear)
    input = glfx_picture_to_linear (input);

  GlfxPicture *result =
      info->render ? info->render (effect, input) : glfx_effect_shade (effect, info->shader, input);
  if (!result)
    return NULL;
  glfx_picture_mark_opaque (result, info->flags & GLFX_EFFECT_KEEPS_OPAQUE && input->opaque);
  return linear ? glfx_picture_from_linear (result) : result;
}

/* The full effect. After a failure it is the input, and the canvas fails the frame. */
static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const GlfxEffectInfo *info = effect->info;
  GlfxCanvas *canvas = input->space->canvas;
  GError *error = NULL;

  if (canvas->error)
    return input;
  if (!effect->session.context)
    effect->session =
        (GlfxEffectSession){ gst_object_ref (canvas->context), .history = glfx_history_new () };

  GlfxPicture *result = update (effect, &error) ? shade (effect, input) : NULL;
  if (!result) {
    glfx_canvas_fail (canvas,
        error ? error
              : g_error_new (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
                    "glfx%s failed, and gave no reason", info->name));
    return input;
  }
  result->overshoots |= input->overshoots || !(info->flags & GLFX_EFFECT_KEEPS_RANGE);
  if (effect->moves_pixels)
    effect->walk->drawn_mover = info->name;
  return result;
}

/* Tints @result, and lays it on @input by `mix` and @amount, the effect's own coverage. */
static GlfxPicture *
mix_in (GlfxEffect *effect, GlfxPicture *input, GlfxPicture *result, GlfxPicture *amount)
{
  const gdouble mix = effect->values[GLFX_MIX].number;

  if (is_tinted (effect))
    result = glfx_picture_multiply (result, glfx_effect_get_colour (effect, "tint"));
  if (effect->drawing.erases && amount && mix == 1)
    input = glfx_redaction_seal (effect->frame, input, result, effect->drawing.coverage);
  if (mix < 1 || effect->values[GLFX_MIX].varies)
    amount = glfx_picture_multiply (amount, glfx_picture_new_grey (input->space, mix));
  return amount ? glfx_picture_mix (input, result, amount) : result;
}

GlfxPicture *
glfx_effect_apply (GlfxEffect *effect, GlfxPicture *input, GlfxScope outer, gboolean need_coverage)
{
  const GlfxSpace *space = input->space;
  const gboolean is_group = effect->info->flags & GLFX_EFFECT_GROUP;
  const gboolean idle = glfx_effect_is_idle (effect);
  GlfxEffectDrawing *drawing = &effect->drawing;
  GlfxRect bounds;

  *drawing = (GlfxEffectDrawing){ space, .coverage = glfx_picture_new_grey (space, 0) };
  if (!effect->values[GLFX_ENABLED].number || (idle && !need_coverage))
    return input;

  space->canvas->colours = effect->coverage.settings.stage.colours;

  GlfxPicture *own = drawing->coverage =
      glfx_coverage_build (&effect->coverage, effect->frame, space, &bounds);
  drawing->scope = (GlfxScope){ glfx_rect_intersect (outer.area, bounds),
    glfx_picture_multiply (outer.coverage, own) };
  drawing->need_coverage = need_coverage || (effect->coverage.settings.hides && own);
  if (glfx_rect_is_empty (drawing->scope.area))
    return input;

  if (glfx_effect_resizes (effect) && !is_group) {
    const gdouble *size = effect->stage.frame.max;

    drawing->space = glfx_space_new (
        space->canvas, &(GstVideoInfo){ .width = size[GLFX_X], .height = size[GLFX_Y] });
    drawing->scope.area = drawing->space->frame;
  }

  /* Even a group that changes nothing has to ask its members where they apply. */
  GlfxPicture *result = is_group || !(idle || is_neutral (effect)) ? render (effect, input) : input;
  if (idle)
    return input;

  if (effect->info->flags & GLFX_EFFECT_HIDES)
    glfx_coverage_note_drawn (
        &effect->coverage, effect->walk, drawing->scope.coverage, drawing->scope.area);
  drawing->space = result->space;
  result = mix_in (effect, input, result, own);
  if (!glfx_rect_contains (bounds, space->frame))
    glfx_picture_mark_changed (result, input, bounds);
  if (drawing->on_output)
    drawing->on_output (effect, result);
  return space->canvas->fusion
      ? result
      : glfx_picture_store (result, glfx_grid_cover (result->space->frame, 1, 1));
}
