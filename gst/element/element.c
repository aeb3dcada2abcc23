#include "element/element.h"

G_DEFINE_ABSTRACT_TYPE (GlfxElement, glfx_element, GLFX_TYPE_FILTER)

static const GlfxEffectInfo *
get_info (GlfxElement *self)
{
  return GLFX_ELEMENT_GET_CLASS (self)->info;
}

/* A property's id is one more than its parameter's index. */
static void
glfx_element_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GlfxElement *self = GLFX_ELEMENT (object);
  const GlfxParam *param = glfx_params_get (get_info (self), id - 1);
  const gchar *text = param->type == GLFX_PARAM_TEXT ? g_value_get_string (value) : NULL;
  GlfxAnimation *animation = NULL;
  GError *fault = NULL;

  if (text && id - 1 == GLFX_ANIMATE) {
    animation = glfx_animation_parse (
        text, G_OBJECT_GET_CLASS (self), get_info (self)->flags & GLFX_EFFECT_OPEN_TRACKS, &fault);
  } else if (text && *text && param->read) {
    gpointer trial = param->read (text, &fault);

    g_clear_pointer (&trial, param->free);
  }

  GST_OBJECT_LOCK (self);
  glfx_value_read (&self->values[id - 1], id - 1, value);
  if (self->made_with && !g_hash_table_add (self->made_with, spec))
    self->repeated = spec->name;
  if (fault)
    g_hash_table_insert (self->faults, spec, fault);
  else
    g_hash_table_remove (self->faults, spec);
  if (id - 1 == GLFX_ANIMATE) {
    g_clear_pointer (&self->next_animation, glfx_animation_free);
    self->next_animation = animation;
    self->animation_changed = TRUE;
  }
  GST_OBJECT_UNLOCK (self);
}

static void
glfx_element_notify (GObject *object, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  g_clear_pointer (&GLFX_ELEMENT (object)->made_with, g_hash_table_unref);
  GST_OBJECT_UNLOCK (object);
}

static void
glfx_element_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GlfxElement *self = GLFX_ELEMENT (object);

  GST_OBJECT_LOCK (self);
  glfx_value_write (&self->values[id - 1], value);
  GST_OBJECT_UNLOCK (self);
}

static gboolean
check_locked (GlfxElement *self, GError **error)
{
  gpointer fault;
  GHashTableIter faults;

  if (self->repeated) {
    g_autofree gchar *message = glfx_param_explain_repeat (self->repeated);

    return GLFX_REFUSE (error, "glfx%s: %s", get_info (self)->name, message);
  }
  g_hash_table_iter_init (&faults, self->faults);
  if (!g_hash_table_iter_next (&faults, NULL, &fault))
    return TRUE;
  g_propagate_error (error, g_error_copy (fault));
  return FALSE;
}

gboolean
glfx_element_check (GlfxElement *self, GError **error)
{
  GST_OBJECT_LOCK (self);
  const gboolean good = check_locked (self, error);
  GST_OBJECT_UNLOCK (self);
  return good;
}

static gboolean
take_snapshot (GlfxElement *self, GlfxEffect *effect, GError **error)
{
  GST_OBJECT_LOCK (self);
  for (guint i = 0, count = glfx_params_count (effect->info); i < count; i++)
    glfx_value_copy (&effect->values[i], &self->values[i]);
  if (self->animation_changed) {
    g_clear_pointer (&self->animation, glfx_animation_free);
    effect->animation = self->animation = g_steal_pointer (&self->next_animation);
    self->animation_changed = FALSE;
  }
  const gboolean good = check_locked (self, error);
  GST_OBJECT_UNLOCK (self);
  return good;
}

static gboolean
glfx_element_prepare (
    GlfxFilter *filter, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error)
{
  GlfxEffect *effect = filter->effect;

  gst_object_sync_values (GST_OBJECT (filter), frame->timestamp);
  if (!take_snapshot (GLFX_ELEMENT (filter), effect, error))
    return FALSE;

  /* A binding makes the region a box even before its first control point. */
  for (GlfxCommonParam param = GLFX_REGION_X; param <= GLFX_REGION_HEIGHT; param++) {
    g_autoptr (GstControlBinding) binding = gst_object_get_control_binding (
        GST_OBJECT (filter), glfx_params_get (effect->info, param)->name);

    effect->values[param].varies = binding != NULL;
  }
  return glfx_effect_prepare (effect, frame, walk, error);
}

static gboolean
glfx_element_restage (GlfxFilter *filter, GlfxStage *stage, const gint wanted[GLFX_N_AXES])
{
  GlfxElement *self = GLFX_ELEMENT (filter);

  GST_OBJECT_LOCK (self);
  const gboolean is_on = self->values[GLFX_ENABLED].number;
  if (is_on)
    *stage = glfx_effect_restage (get_info (self), self->values, stage, wanted);
  GST_OBJECT_UNLOCK (self);
  return is_on && get_info (self)->place;
}

/* Under the object lock: the labels of the boxes that it takes, or NULL. */
static const gchar *
get_labels (GlfxElement *self)
{
  const gchar *roi = self->values[GLFX_ROI].text;

  return roi ? roi : glfx_values_get_centre_on (self->values, get_info (self));
}

static gboolean
glfx_element_wants_boxes (GlfxFilter *filter)
{
  GST_OBJECT_LOCK (filter);
  const gboolean has_roi = get_labels (GLFX_ELEMENT (filter)) != NULL;
  GST_OBJECT_UNLOCK (filter);
  return has_roi;
}

static gboolean
names_person (const GlfxParam *param, const gchar *text)
{
  if (param->type == GLFX_PARAM_IMAGE)
    return g_str_equal (text, glfx_analysers[GLFX_PERSON].label);
  return g_str_equal (param->name, "uniforms") && strchr (text, '@') &&
      g_regex_match_simple ("[=\"'\\s]@person($|[,\"'\\s])", text, G_REGEX_RAW, 0);
}

gboolean
glfx_element_may_detect (GlfxElement *self)
{
  const GlfxValue *values = self->values;

  GST_OBJECT_LOCK (self);
  const gboolean may =
      (values[GLFX_ENABLED].number || values[GLFX_ANIMATE].text) && values[GLFX_DETECT].number;
  GST_OBJECT_UNLOCK (self);
  return may;
}

static GlfxAnalyserSet
glfx_element_find_needs (GlfxFilter *filter)
{
  const GlfxEffectInfo *info = get_info (GLFX_ELEMENT (filter));
  const GlfxValue *values = GLFX_ELEMENT (filter)->values;

  if (!glfx_element_may_detect (GLFX_ELEMENT (filter)))
    return 0;

  GST_OBJECT_LOCK (filter);
  const gchar *labels = get_labels (GLFX_ELEMENT (filter));
  GlfxAnalyserSet needs = labels ? glfx_analysers_for_roi (labels) : 0;
  for (guint i = 0, count = glfx_params_count (info); i < count; i++)
    needs |= (values[i].text && names_person (glfx_params_get (info, i), values[i].text))
        << GLFX_PERSON;
  GST_OBJECT_UNLOCK (filter);
  return needs;
}

static void
glfx_element_conclude (GlfxFilter *filter, const GlfxFrameContext *frame)
{
  glfx_coverage_conclude (
      &filter->effect->coverage, frame, filter->effect->info->flags & GLFX_EFFECT_HIDES);
}

static void
glfx_element_constructed (GObject *object)
{
  GlfxElement *self = GLFX_ELEMENT (object);

  G_OBJECT_CLASS (glfx_element_parent_class)->constructed (object);
  self->values = glfx_values_new (get_info (self));
  GLFX_FILTER (self)->effect = glfx_effect_new (get_info (self), GST_ELEMENT (self));
}

static void
glfx_element_finalize (GObject *object)
{
  GlfxElement *self = GLFX_ELEMENT (object);

  glfx_values_free (self->values, get_info (self));
  g_clear_pointer (&self->next_animation, glfx_animation_free);
  g_clear_pointer (&self->animation, glfx_animation_free);
  g_hash_table_unref (self->faults);
  g_clear_pointer (&self->made_with, g_hash_table_unref);
  G_OBJECT_CLASS (glfx_element_parent_class)->finalize (object);
}

static void
glfx_element_init (GlfxElement *self)
{
  self->made_with = g_hash_table_new (NULL, NULL);
  self->faults = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_error_free);
}

static void
install_params (GObjectClass *klass, const GlfxEffectInfo *info, guint first, guint end)
{
  klass->set_property = glfx_element_set_property;
  klass->get_property = glfx_element_get_property;
  for (guint i = first; i < end; i++) {
    GParamSpec *spec = glfx_param_new_spec (glfx_params_get (info, i), G_OBJECT_CLASS_NAME (klass));

    /* The frame's size cannot be animated, as each change of it needs a negotiation. */
    if (info && info->place &&
        (g_str_equal (spec->name, "width") || g_str_equal (spec->name, "height")))
      spec->flags &= ~GST_PARAM_CONTROLLABLE;
    g_object_class_install_property (klass, i + 1, spec);
  }
}

static void
glfx_element_class_init (GlfxElementClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = glfx_element_constructed;
  G_OBJECT_CLASS (klass)->finalize = glfx_element_finalize;
  G_OBJECT_CLASS (klass)->notify = glfx_element_notify;
  GLFX_FILTER_CLASS (klass)->prepare = glfx_element_prepare;
  GLFX_FILTER_CLASS (klass)->restage = glfx_element_restage;
  GLFX_FILTER_CLASS (klass)->wants_boxes = glfx_element_wants_boxes;
  GLFX_FILTER_CLASS (klass)->find_needs = glfx_element_find_needs;
  GLFX_FILTER_CLASS (klass)->conclude = glfx_element_conclude;
  install_params (G_OBJECT_CLASS (klass), NULL, 0, GLFX_N_COMMON_PARAMS);
}

void
glfx_element_class_describe (GlfxElementClass *klass, const GlfxEffectInfo *info)
{
  g_autofree gchar *long_name = g_strconcat ("glfx ", info->name, NULL);

  klass->info = info;
  install_params (G_OBJECT_CLASS (klass), info, GLFX_N_COMMON_PARAMS, glfx_params_count (info));
  gst_element_class_set_metadata (GST_ELEMENT_CLASS (klass), long_name, "Filter/Effect/Video",
      info->description, "The glfx project");
  if (info->example)
    gst_element_class_add_metadata (GST_ELEMENT_CLASS (klass), "example", info->example);
}
