/* The element of an effect: its properties, and their snapshot for each frame. There is a subclass
 * for each GlfxEffectInfo. In a group it stays unlinked, and only lends its effect. */
#pragma once

#include "element/filter.h"

#define GLFX_TYPE_ELEMENT (glfx_element_get_type ())

typedef struct {
  GlfxFilter parent;

  /*< private >*/
  /* Under the object lock. */
  GlfxValue *values;
  /* What `animate` parsed to, if it has been set since the last frame. */
  gboolean animation_changed;
  GlfxAnimation *next_animation;
  /* From a parameter to the GError that says what is wrong with its text. */
  GHashTable *faults;
  /* A property that the element was made with twice. Launch lines let that pass. */
  const gchar *repeated;
  /* The properties set so far, until the first notification ends the element's making. */
  GHashTable *made_with;

  GlfxAnimation *animation;
} GlfxElement;

typedef struct GlfxLayout GlfxLayout;

typedef struct {
  GlfxFilterClass parent_class;
  const GlfxEffectInfo *info;
  /* Of a group: replaces the members from the next frame on. */
  void (*take_layout) (GlfxElement *group, GlfxLayout *layout);
} GlfxElementClass;

GType glfx_element_get_type (void);

#define GLFX_ELEMENT(object) G_TYPE_CHECK_INSTANCE_CAST (object, GLFX_TYPE_ELEMENT, GlfxElement)
#define GLFX_ELEMENT_GET_CLASS(object) \
  G_TYPE_INSTANCE_GET_CLASS (object, GLFX_TYPE_ELEMENT, GlfxElementClass)

/* For the class_init of a subclass. */
void glfx_element_class_describe (GlfxElementClass *klass, const GlfxEffectInfo *info);

/* Fails if a text, such as `animate` or `box`, is bad. Otherwise that is an error at the next
 * frame. */
gboolean glfx_element_check (GlfxElement *self, GError **error);

/* Whether `detect` is on, and the effect is on or may be animated to be. Any thread may ask. */
gboolean glfx_element_may_detect (GlfxElement *self);
