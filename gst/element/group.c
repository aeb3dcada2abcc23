#include "element/group.h"

#include "element/description.h"

typedef struct {
  GlfxElement parent;

  /* Under the object lock: what `effects` is set to, or why that failed. */
  GlfxLayout *wanted;
  GError *error;
  /* The element that runs the group, from its first frame until it stops. */
  GWeakRef runner;

  /* For the streaming thread alone: this frame's layout, and the one that it has just replaced,
   * which a failure rolls back to. */
  GlfxLayout *current;
  GlfxLayout *replaced;
} GlfxGroup;

typedef GlfxElementClass GlfxGroupClass;

GType glfx_group_get_type (void);
static void glfx_group_child_proxy_init (GstChildProxyInterface *iface);

#define GLFX_GROUP(object) G_TYPE_CHECK_INSTANCE_CAST (object, glfx_group_get_type (), GlfxGroup)
#define GLFX_IS_GROUP(object) G_TYPE_CHECK_INSTANCE_TYPE (object, glfx_group_get_type ())

G_DEFINE_TYPE_WITH_CODE (GlfxGroup, glfx_group, GLFX_TYPE_ELEMENT,
    G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, glfx_group_child_proxy_init))
GST_ELEMENT_REGISTER_DEFINE (glfxgroup, "glfxgroup", GST_RANK_NONE, glfx_group_get_type ());

static const GlfxParam params[] = {
  { "blend", GLFX_PARAM_CHOICE, "How each later branch is laid on the first",
      .choices = "over|add|multiply|screen" },
  { "effects", GLFX_PARAM_TEXT,
      "The members: A ! B runs them in turn, and A | B side by side on the same input" },
  { NULL },
};

static GlfxLayout *
get_wanted (GlfxGroup *self)
{
  GST_OBJECT_LOCK (self);
  GlfxLayout *layout = glfx_layout_ref (self->wanted);
  GST_OBJECT_UNLOCK (self);
  return layout;
}

GPtrArray *
glfx_group_list_analysers (GstElement *group)
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (group));

  return g_ptr_array_copy (layout->analysers, (GCopyFunc) (GCallback) gst_object_ref, NULL);
}

/* Appends the members of @layout and of all groups in it to @list, or to a new list. */
static GPtrArray *
list_descendants (const GlfxLayout *layout, GPtrArray *list)
{
  GlfxFilter *member;

  list = list ? list : g_ptr_array_new_with_free_func (gst_object_unref);
  GLFX_FOR_EACH_MEMBER (member, layout) {
    g_autoptr (GlfxLayout) inner = GLFX_IS_GROUP (member) ? get_wanted (GLFX_GROUP (member)) : NULL;

    g_ptr_array_add (list, gst_object_ref (member));
    list_descendants (inner, list);
  }
  return list;
}

static void
announce (GlfxGroup *self, const GlfxLayout *layout,
    void (*signal) (GstChildProxy *, GObject *, const gchar *))
{
  g_autoptr (GPtrArray) children = list_descendants (layout, NULL);

  for (guint i = 0; i < children->len; i++)
    signal (GST_CHILD_PROXY (self), children->pdata[i], GST_OBJECT_NAME (children->pdata[i]));
}

static void
take_layout (GlfxElement *group, GlfxLayout *layout)
{
  GlfxGroup *self = GLFX_GROUP (group);
  g_autoptr (GlfxLayout) added = layout;

  GST_OBJECT_LOCK (self);
  g_autoptr (GlfxLayout) removed = self->wanted;
  self->wanted = glfx_layout_ref (added);
  g_clear_error (&self->error);
  GST_OBJECT_UNLOCK (self);

  announce (self, removed, gst_child_proxy_child_removed);
  announce (self, added, gst_child_proxy_child_added);
}

/* A bad description is only a warning if earlier effects are running, and they go on. Otherwise it
 * is an error at the first frame. */
static void
set_effects (GlfxGroup *self, const gchar *description)
{
  g_autoptr (GError) error = NULL;
  GlfxLayout *layout = glfx_description_parse (description ? description : "", &error);

  if (layout) {
    take_layout (GLFX_ELEMENT (self), layout);
    return;
  }

  g_autoptr (GstElement) runner = g_weak_ref_get (&self->runner);

  GST_OBJECT_LOCK (self);
  if (!runner && GST_STATE (self) == GST_STATE_PLAYING && self->wanted->description && !self->error)
    runner = gst_object_ref (self);
  if (!runner) {
    g_clear_error (&self->error);
    self->error = g_steal_pointer (&error);
  }
  GST_OBJECT_UNLOCK (self);

  if (runner) {
    g_prefix_error (&error, "The effects stay as they were. ");
    glfx_post (runner, GST_MESSAGE_WARNING, error);
  }
}

static void
glfx_group_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (g_str_equal (spec->name, "effects"))
    set_effects (GLFX_GROUP (object), g_value_get_string (value));
  else
    G_OBJECT_CLASS (glfx_group_parent_class)->set_property (object, id, value, spec);
}

static void
glfx_group_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (object));

  if (g_str_equal (spec->name, "effects"))
    g_value_set_string (value, layout->description);
  else
    G_OBJECT_CLASS (glfx_group_parent_class)->get_property (object, id, value, spec);
}

static void
unload_members (const GlfxLayout *layout)
{
  GlfxFilter *member;

  GLFX_FOR_EACH_MEMBER (member, layout)
    glfx_effect_unload (member->effect);
}

/* The application may still hold a member, so its GL objects cannot wait until it is freed. */
static void
retire (GlfxLayout **layout)
{
  unload_members (*layout);
  g_clear_pointer (layout, glfx_layout_unref);
}

static gboolean
switch_to_wanted (GlfxGroup *self, GError **error)
{
  retire (&self->replaced);

  GST_OBJECT_LOCK (self);
  const gboolean good = !self->error;
  if (!good) {
    g_propagate_error (error, g_error_copy (self->error));
  } else if (self->current != self->wanted) {
    self->replaced = self->current;
    self->current = glfx_layout_ref (self->wanted);
  }
  GST_OBJECT_UNLOCK (self);
  return good;
}

static gboolean
holds_redaction (const GlfxLayout *layout)
{
  g_autoptr (GPtrArray) all = list_descendants (layout, NULL);

  for (guint i = 0; i < all->len; i++) {
    if (GLFX_FILTER (all->pdata[i])->effect->info->flags & GLFX_EFFECT_HIDES)
      return TRUE;
  }
  return FALSE;
}

static gboolean
glfx_group_prepare (
    GlfxFilter *filter, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error)
{
  GlfxGroup *self = GLFX_GROUP (filter);
  gboolean prepared = TRUE;
  GlfxFilter *member;

  if (!switch_to_wanted (self, error))
    return FALSE;
  if (self->current->analysers->len > 0 && !filter->host)
    return GLFX_REFUSE (
        error, "Only glfxbin runs analysers: use that, or put them before glfxgroup as elements");
  filter->effect->coverage.settings.hides = holds_redaction (self->current);
  if (!GLFX_FILTER_CLASS (glfx_group_parent_class)->prepare (filter, frame, walk, error))
    return FALSE;
  g_weak_ref_set (&self->runner, frame->element);

  const gboolean forks = self->current->branches->len > 1;
  const GlfxGroupScope outer = walk->scope;
  walk->scope = filter->effect->coverage.settings.scope;
  walk->n_forks += forks;
  GLFX_FOR_EACH_MEMBER (member, self->current)
    prepared = prepared && GLFX_FILTER_GET_CLASS (member)->prepare (member, frame, walk, error);
  walk->n_forks -= forks;
  walk->scope = outer;
  if (!filter->effect->is_on)
    walk->stage = filter->effect->stage;
  filter->effect->stage = walk->stage;
  return prepared && glfx_effect_check_stage (filter->effect, error);
}

static gboolean
glfx_group_restage (GlfxFilter *filter, GlfxStage *stage, const gint wanted[GLFX_N_AXES])
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (filter));
  gboolean is_on, resizes = FALSE;
  GlfxFilter *member;

  g_object_get (filter, "enabled", &is_on, NULL);
  GLFX_FOR_EACH_MEMBER (member, layout)
    resizes |= is_on && GLFX_FILTER_GET_CLASS (member)->restage (member, stage, wanted);
  return resizes;
}

static gboolean
glfx_group_wants_boxes (GlfxFilter *filter)
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (filter));
  gboolean wants = GLFX_FILTER_CLASS (glfx_group_parent_class)->wants_boxes (filter);
  GlfxFilter *member;

  GLFX_FOR_EACH_MEMBER (member, layout)
    wants = wants || GLFX_FILTER_GET_CLASS (member)->wants_boxes (member);
  return wants;
}

static GlfxAnalyserSet
glfx_group_find_needs (GlfxFilter *filter)
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (filter));
  GlfxAnalyserSet needs = GLFX_FILTER_CLASS (glfx_group_parent_class)->find_needs (filter);
  GlfxFilter *member;

  GLFX_FOR_EACH_MEMBER (member, layout)
    needs |= GLFX_FILTER_GET_CLASS (member)->find_needs (member);
  return glfx_element_may_detect (GLFX_ELEMENT (filter)) ? needs : 0;
}

static void
glfx_group_conclude (GlfxFilter *filter, const GlfxFrameContext *frame)
{
  GlfxFilter *member;

  GLFX_FILTER_CLASS (glfx_group_parent_class)->conclude (filter, frame);
  GLFX_FOR_EACH_MEMBER (member, GLFX_GROUP (filter)->current)
    GLFX_FILTER_GET_CLASS (member)->conclude (member, frame);
}

/* Some faults of a new description, such as a missing image, only show with its first frame. */
static gboolean
glfx_group_roll_back (GlfxFilter *filter)
{
  GlfxGroup *self = GLFX_GROUP (filter);
  GlfxFilter *member;

  if (!self->replaced) {
    GLFX_FOR_EACH_MEMBER (member, self->current) {
      if (GLFX_IS_GROUP (member) && glfx_group_roll_back (member))
        return TRUE;
    }
    return FALSE;
  }

  g_autoptr (GlfxLayout) wanted = get_wanted (self);
  if (wanted == self->current)
    take_layout (GLFX_ELEMENT (self), glfx_layout_ref (self->replaced));
  retire (&self->current);
  self->current = g_steal_pointer (&self->replaced);
  return TRUE;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  return glfx_layout_render (GLFX_GROUP (effect->element)->current, effect, input);
}

static gboolean
is_neutral (const GlfxEffect *effect)
{
  const GlfxLayout *layout = GLFX_GROUP (effect->element)->current;
  gboolean neutral = layout->branches->len == 1;
  GlfxFilter *member;

  GLFX_FOR_EACH_MEMBER (member, layout)
    neutral = neutral && glfx_effect_is_idle (member->effect);
  return neutral;
}

static void
unload (GlfxEffect *effect)
{
  GlfxGroup *self = GLFX_GROUP (effect->element);

  retire (&self->replaced);
  unload_members (self->current);
}

static void
stop (GlfxGroup *self)
{
  GlfxFilter *member;

  GLFX_FOR_EACH_MEMBER (member, self->current) {
    if (GLFX_IS_GROUP (member))
      stop (GLFX_GROUP (member));
  }
  retire (&self->replaced);
  retire (&self->current);
  g_weak_ref_set (&self->runner, NULL);
}

static gboolean
glfx_group_stop (GstBaseTransform *transform)
{
  stop (GLFX_GROUP (transform));
  return GST_BASE_TRANSFORM_CLASS (glfx_group_parent_class)->stop (transform);
}

static void
glfx_group_finalize (GObject *object)
{
  GlfxGroup *self = GLFX_GROUP (object);

  stop (self);
  glfx_layout_unref (self->wanted);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (glfx_group_parent_class)->finalize (object);
}

static GObject *
glfx_group_get_child_by_index (GstChildProxy *proxy, guint index)
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (proxy));
  g_autoptr (GPtrArray) children = list_descendants (layout, NULL);

  return index < children->len ? gst_object_ref (children->pdata[index]) : NULL;
}

static guint
glfx_group_get_children_count (GstChildProxy *proxy)
{
  g_autoptr (GlfxLayout) layout = get_wanted (GLFX_GROUP (proxy));
  g_autoptr (GPtrArray) children = list_descendants (layout, NULL);

  return children->len;
}

static void
glfx_group_child_proxy_init (GstChildProxyInterface *iface)
{
  iface->get_child_by_index = glfx_group_get_child_by_index;
  iface->get_children_count = glfx_group_get_children_count;
}

static void
glfx_group_init (GlfxGroup *self)
{
  self->wanted = glfx_layout_new ();
}

static void
glfx_group_class_init (GlfxGroupClass *klass)
{
  static const GlfxEffectInfo info = {
    .name = "group",
    .description = "Runs several effects as one, in turn or side by side",
    .example = "effects=\"blur ! grade saturation=0\" box=0,0,50%,100%",
    .params = params,
    .flags = GLFX_EFFECT_GROUP | GLFX_EFFECT_KEEPS_RANGE,
    .render = render,
    .unload = unload,
    .is_neutral = is_neutral,
  };

  glfx_element_class_describe (klass, &info);
  G_OBJECT_CLASS (klass)->set_property = glfx_group_set_property;
  G_OBJECT_CLASS (klass)->get_property = glfx_group_get_property;
  G_OBJECT_CLASS (klass)->finalize = glfx_group_finalize;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = glfx_group_stop;
  klass->take_layout = take_layout;
  GLFX_FILTER_CLASS (klass)->prepare = glfx_group_prepare;
  GLFX_FILTER_CLASS (klass)->restage = glfx_group_restage;
  GLFX_FILTER_CLASS (klass)->wants_boxes = glfx_group_wants_boxes;
  GLFX_FILTER_CLASS (klass)->find_needs = glfx_group_find_needs;
  GLFX_FILTER_CLASS (klass)->conclude = glfx_group_conclude;
  GLFX_FILTER_CLASS (klass)->roll_back = glfx_group_roll_back;
}
