#include "chain/effect.h"

#include "chain/redaction.h"

GlfxEffect *
glfx_effect_new (const GlfxEffectInfo *info, GstElement *element)
{
  const GlfxEffect effect = { info, element, g_malloc0 (info->state_size),
    .values = glfx_values_new (info), .resources = g_new0 (GlfxResource, glfx_params_count (info)),
    .travels = g_new0 (GlfxTravel, glfx_params_count (info)),
    .coverage.settings.hides = info->flags & GLFX_EFFECT_HIDES,
    .coverage.boxes = g_array_new (FALSE, FALSE, sizeof (GlfxRect)) };

  return g_memdup2 (&effect, sizeof effect);
}

void
glfx_effect_free (GlfxEffect *effect)
{
  glfx_effect_unload (effect);
  g_free (effect->resources);
  g_free (effect->travels);
  glfx_values_free (effect->values, effect->info);
  g_array_unref (effect->coverage.boxes);
  g_clear_pointer (&effect->coverage.polygons, glfx_polygons_free);
  g_free (effect->state);
  g_free (effect);
}

static void
clear_resource (GlfxResource *resource, const GlfxParam *param)
{
  if (resource->contents && param->type == GLFX_PARAM_IMAGE)
    glfx_image_free (resource->contents);
  else if (resource->contents)
    param->free (resource->contents);
  g_free (resource->location);
  *resource = (GlfxResource){ NULL };
}

static gboolean
prepare_resource (GlfxEffect *effect, guint index, GError **error)
{
  const GlfxParam *param = glfx_params_get (effect->info, index);
  const gboolean is_image = param->type == GLFX_PARAM_IMAGE;
  const gchar *location = effect->values[index].text;
  GlfxResource *resource = &effect->resources[index];

  if (g_strcmp0 (resource->location, location) != 0)
    clear_resource (resource, param);
  if (!location || (!is_image && !param->read))
    return TRUE;
  if (!resource->contents) {
    resource->contents =
        is_image ? glfx_image_new (location, error) : param->read (location, error);
    resource->location = resource->contents ? g_strdup (location) : NULL;
  }
  return resource->contents &&
      (!is_image ||
          glfx_image_prepare (
              resource->contents, effect->frame->buffer, effect->is_analysed, error));
}

static void
end_session (GstGLContext *context, gpointer data)
{
  GlfxEffect *effect = data;

  if (effect->session.loaded && effect->info->unload)
    effect->info->unload (effect);
  g_hash_table_unref (effect->session.history);
}

void
glfx_effect_unload (GlfxEffect *effect)
{
  g_autoptr (GstGLContext) context = effect->session.context;

  if (context)
    gst_gl_context_thread_add (context, end_session, effect);
  effect->session = (GlfxEffectSession){ NULL };
  glfx_witness_clear (&effect->coverage.record.covering);
  effect->framing.has_begun = FALSE;
  effect->coverage.record = (struct GlfxCoverageRecord){ 0 };
  for (guint i = 0, count = glfx_params_count (effect->info); i < count; i++) {
    clear_resource (&effect->resources[i], glfx_params_get (effect->info, i));
    effect->travels[i].has_begun = FALSE;
  }
}

static void
follow_animation (GlfxEffect *effect)
{
  const GlfxAnimation *animation = effect->animation;

  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    const gint param = glfx_params_find (effect->info, glfx_animation_get_name (animation, i));

    if (!glfx_animation_is_open (animation, i)) {
      effect->values[param].number = glfx_animation_get_value (animation, i, effect->frame->time);
      effect->values[param].varies = TRUE;
    }
  }
}

static void
follow_pointer (GlfxEffect *effect)
{
  static const gchar *const names[GLFX_N_AXES] = { "centre-x", "centre-y" };
  const GlfxFrameContext *frame = effect->frame;
  const GlfxStage *stage = &effect->walk->stage;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble at =
        stage->source.min[axis] + frame->pointer[axis] * glfx_rect_get_size (stage->source, axis);

    effect->pointer[axis] = CLAMP (at / stage->frame.max[axis], 0, 1);
  }

  const gdouble *pointer = glfx_effect_get_pointer (effect);

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES && pointer; axis++) {
    const gint index = glfx_params_find (effect->info, names[axis]);

    if (index >= 0) {
      const GlfxParam *param = glfx_params_get (effect->info, index);

      effect->values[index].number = CLAMP (pointer[axis], param->min, param->max);
    }
  }
}

static void
scale_lengths (GlfxEffect *effect)
{
  const GlfxStage *stage = &effect->walk->stage;
  const gdouble side =
      MIN (stage->frame.max[GLFX_X] * stage->pixel_aspect, stage->frame.max[GLFX_Y]);
  gdouble *reference = &effect->values[GLFX_REFERENCE_SIZE].number;

  if (*reference == 0)
    *reference = effect->walk->scope.reference_size;
  for (guint i = 0, count = glfx_params_count (effect->info); *reference > 0 && i < count; i++) {
    const GlfxParam *param = glfx_params_get (effect->info, i);

    if (param->type == GLFX_PARAM_LENGTH)
      effect->values[i].number =
          CLAMP (effect->values[i].number * side / *reference, param->min, param->max);
  }
}

static GlfxCoverageSettings
describe_coverage (GlfxEffect *effect)
{
  const GlfxValue *values = effect->values;
  const GlfxValue *x = &values[GLFX_REGION_X], *y = &values[GLFX_REGION_Y];
  const GlfxValue *width = &values[GLFX_REGION_WIDTH], *height = &values[GLFX_REGION_HEIGHT];
  const GlfxGroupScope *outer = &effect->walk->scope;
  const gboolean has_ovals = effect->info->covers_ovals && effect->info->covers_ovals (effect);

  return (GlfxCoverageSettings){
    .name = effect->info->name,
    .hides = effect->coverage.settings.hides,
    .scope = { values[GLFX_REFERENCE_SIZE].number, outer->detects && values[GLFX_DETECT].number,
        outer->is_on && values[GLFX_ENABLED].number && values[GLFX_MIX].number > 0,
        outer->has_roi || values[GLFX_ROI].text },
    .invert = values[GLFX_REGION_INVERT].number,
    .style = { has_ovals ? GLFX_OVAL : values[GLFX_REGION_SHAPE].number,
        values[GLFX_REGION_FEATHER].number, values[GLFX_ROI].text || values[GLFX_BOX_FILE].text },
    .stage = effect->walk->stage,
    .region = { { x->number, y->number },
        { x->number + width->number, y->number + height->number } },
    .region_varies = x->varies || y->varies || width->varies || height->varies,
    .box_shapes = effect->resources[GLFX_BOX].contents,
    .polygon_shapes = effect->resources[GLFX_POLYGON].contents,
    .timed_boxes = effect->resources[GLFX_BOX_FILE].contents,
    .roi = values[GLFX_ROI].text,
    .centre_on = glfx_values_get_centre_on (values, effect->info),
    .roi_margin = values[GLFX_ROI_MARGIN].number,
    .roi_hold = values[GLFX_ROI_HOLD].number,
    .mask = effect->resources[GLFX_MASK].contents,
    .mask_channel = values[GLFX_MASK_CHANNEL].number,
    .mask_grow = values[GLFX_MASK_GROW].number,
    .mask_feather = values[GLFX_MASK_FEATHER].number,
    .wave = values[GLFX_MASK_WAVE].number,
    .wave_scale = values[GLFX_MASK_WAVE_SCALE].number,
    .wave_travel = glfx_effect_get_travel (effect, "mask-wave-speed"),
  };
}

static gboolean
is_due (const GlfxEffect *effect)
{
  const gdouble start = effect->values[GLFX_START].number, end = effect->values[GLFX_END].number;

  return start < end && glfx_interval_meets (effect->frame->interval, start, end);
}

gboolean
glfx_effect_resizes (const GlfxEffect *effect)
{
  /* The members of a group may scale down and up again to the first size. The spread shows that. */
  return !glfx_stage_has_same_frame (&effect->stage, &effect->coverage.settings.stage) ||
      effect->stage.spread != effect->coverage.settings.stage.spread;
}

gboolean
glfx_effect_recolours (const GlfxEffect *effect)
{
  return !glfx_colour_space_is_alike (
      effect->stage.colours, effect->coverage.settings.stage.colours);
}

GlfxStage
glfx_effect_restage (const GlfxEffectInfo *info, const GlfxValue *values, const GlfxStage *before,
    const gint wanted[GLFX_N_AXES])
{
  GlfxStage stage = *before;

  if (info->flags & GLFX_EFFECT_GIVES_BT709 &&
      !glfx_colour_space_is_alike (stage.colours, GLFX_BT709))
    stage.colours = GLFX_BT709;
  if (!info->place)
    return stage;

  const gint width = values[glfx_params_find (info, "width")].number;
  const gint height = values[glfx_params_find (info, "height")].number;
  return width > 0 || height > 0 ? glfx_stage_resize (&stage, width, height)
                                 : glfx_stage_resize (&stage, wanted[GLFX_X], wanted[GLFX_Y]);
}

gboolean
glfx_effect_check_stage (const GlfxEffect *effect, GError **error)
{
  const GlfxValue *values = effect->values;

  if (!(glfx_effect_resizes (effect) || glfx_effect_recolours (effect)) ||
      (!glfx_coverage_is_confined (&effect->coverage) && values[GLFX_MIX].number == 1 &&
          values[GLFX_START].number == 0 && values[GLFX_END].number == GLFX_FOR_EVER))
    return TRUE;
  return GLFX_REFUSE (error,
      "glfx%s changes the frame's %s here, so it cannot have a region, a mask, mix, start or end",
      effect->info->name, glfx_effect_resizes (effect) ? "size" : "colour space");
}

/* Placing the picture once gives the size of the crop, which does not depend on its centre. */
static void
follow_boxes (GlfxEffect *effect, const GlfxStage *before, const gchar *labels)
{
  const GlfxEffectInfo *info = effect->info;
  const GlfxRect frame = effect->stage.frame;
  const GlfxRect picture = info->place (effect, glfx_stage_get_aspect (before), frame).picture;
  GlfxValue *x = &effect->values[glfx_params_find (info, "centre-x")];
  GlfxValue *y = &effect->values[glfx_params_find (info, "centre-y")];
  gdouble size[GLFX_N_AXES], centre[] = { x->number, y->number };

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    size[axis] = frame.max[axis] / glfx_rect_get_size (picture, axis);
  glfx_framing_update (&effect->framing, effect->frame, before, labels, size, centre);
  x->number = centre[GLFX_X];
  y->number = centre[GLFX_Y];
}

static void
place (GlfxEffect *effect, const GlfxStage *before)
{
  const gchar *labels = effect->coverage.settings.centre_on;
  const GlfxRect frame = effect->stage.frame;

  if (labels)
    follow_boxes (effect, before, labels);

  const GlfxPlacement placement =
      effect->info->place (effect, glfx_stage_get_aspect (before), frame);
  const gboolean is_whole =
      glfx_rect_contains (glfx_rect_grow (frame, 0.01, 0.01), placement.picture) &&
      glfx_rect_contains (glfx_rect_grow (placement.picture, 0.01, 0.01), frame);
  if (glfx_effect_resizes (effect) || !is_whole)
    effect->moves_pixels = !glfx_stage_place (&effect->stage, before, placement);
}

static gboolean
prepare_stage (GlfxEffect *effect, GError **error)
{
  const GlfxEffectInfo *info = effect->info;
  GlfxWalk *walk = effect->walk;
  const GlfxStage before = effect->stage = walk->stage;

  effect->moves_pixels = !info->place &&
      !(info->flags & (GLFX_EFFECT_IN_PLACE | GLFX_EFFECT_HIDES | GLFX_EFFECT_GROUP));
  if (effect->is_on)
    effect->stage = glfx_effect_restage (info, effect->values, &before, effect->frame->output_size);
  if ((info->place || glfx_effect_recolours (effect)) && walk->n_forks > 0)
    return GLFX_REFUSE (error,
        "glfx%s changes the frame's %s, so it cannot stand in a branch: put it before or after "
        "the group",
        info->name, info->place ? "size" : "colour space");
  if (info->place && effect->is_on)
    place (effect, &before);
  walk->stage = effect->stage;
  return glfx_effect_check_stage (effect, error);
}

/* Notes the images that the effect shows in the frame. Those are its own image parameters, but for
 * `subject`, which is a mask. */
static void
note_pasted (const GlfxEffect *effect)
{
  for (guint i = GLFX_N_COMMON_PARAMS, count = glfx_params_count (effect->info); i < count; i++) {
    const GlfxParam *param = glfx_params_get (effect->info, i);

    if (param->type == GLFX_PARAM_IMAGE && effect->resources[i].contents &&
        !g_str_equal (param->name, "subject"))
      g_ptr_array_add (effect->walk->pasted, effect->resources[i].contents);
  }
}

gboolean
glfx_effect_prepare (
    GlfxEffect *effect, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error)
{
  const GlfxEffectInfo *info = effect->info;
  gboolean good = TRUE;

  effect->frame = frame;
  effect->walk = walk;
  effect->n_frames++;
  effect->coverage.record.has_frames = TRUE;
  follow_animation (effect);
  follow_pointer (effect);
  scale_lengths (effect);
  effect->is_analysed =
      frame->is_analysed && walk->scope.detects && effect->values[GLFX_DETECT].number;

  /* Effects that are off count too, so that switching one on cannot stop a running stream. */
  if (info->flags & GLFX_EFFECT_HIDES)
    good =
        glfx_redaction_check_place (info->name, effect->values[GLFX_ROI].text != NULL, walk, error);

  /* Files are read ahead of `start`, so that a fault in one shows at once. */
  gdouble *enabled = &effect->values[GLFX_ENABLED].number;
  for (guint i = 0, count = glfx_params_count (info); good && *enabled && i < count; i++)
    good = prepare_resource (effect, i, error);
  effect->is_on = *enabled;
  *enabled = *enabled && is_due (effect);
  effect->coverage.settings = describe_coverage (effect);
  good = good && prepare_stage (effect, error);
  if (effect->moves_pixels) {
    walk->moved_by = info->name;
    walk->boxes_are_older = TRUE;
  }
  effect->coverage.record.has_been_on |= effect->coverage.settings.scope.is_on;
  good = good && (!effect->is_on || glfx_coverage_check (&effect->coverage, frame, walk, error)) &&
      (!*enabled || glfx_coverage_prepare (&effect->coverage, frame, walk, error));
  if (effect->is_on)
    note_pasted (effect);
  return good;
}
