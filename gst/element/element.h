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
  /* Maps a GParamSpec to the GError that says what is wrong with the property's text. */
  GHashTable *faults;
  /* The name of a property that was given twice when the element was made. A launch line would
   * silently keep only the second value. */
  const gchar *repeated;
  /* The GParamSpecs that were set while the element was made. The first notification comes after
   * the last of them, and frees this. */
  GHashTable *made_with;

  /* The animation of the current frame. */
  GlfxAnimation *animation;
} GlfxElement;

typedef struct GlfxLayout GlfxLayout;

typedef struct {
  GlfxFilterClass parent_class;
  const GlfxEffectInfo *info;
  /* Only a group has this. It takes @layout, whose members replace the old ones from the next frame
   * on. */
  void (*take_layout) (GlfxElement *group, GlfxLayout *layout);
} GlfxElementClass;

GType glfx_element_get_type (void);

#define GLFX_ELEMENT(object) G_TYPE_CHECK_INSTANCE_CAST (object, GLFX_TYPE_ELEMENT, GlfxElement)
#define GLFX_ELEMENT_GET_CLASS(object) \
  G_TYPE_INSTANCE_GET_CLASS (object, GLFX_TYPE_ELEMENT, GlfxElementClass)

/* For the class_init of a subclass. */
void glfx_element_class_describe (GlfxElementClass *klass, const GlfxEffectInfo *info);

/* Fails if a text property, such as `animate` or `box`, is bad. Without this call, the error comes
 * with the next frame. */
gboolean glfx_element_check (GlfxElement *self, GError **error);

/* Whether `detect` is on, and the effect is on or may be animated to be. Any thread may ask. */
gboolean glfx_element_may_detect (GlfxElement *self);
