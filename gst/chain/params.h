/* An effect's parameters, those that all have and then its own, as GObject properties. */
#pragma once

#include "chain/colour.h"
#include "glfx/glfx.h"

/* Where the common parameters stand among an effect's values. */
typedef enum {
  GLFX_ENABLED,
  GLFX_MIX,
  GLFX_TINT,
  GLFX_REGION_X,
  GLFX_REGION_Y,
  GLFX_REGION_WIDTH,
  GLFX_REGION_HEIGHT,
  GLFX_REGION_SHAPE,
  GLFX_REGION_FEATHER,
  GLFX_REGION_INVERT,
  GLFX_ROI,
  GLFX_ROI_MARGIN,
  GLFX_ROI_HOLD,
  GLFX_MASK,
  GLFX_MASK_CHANNEL,
  GLFX_MASK_WAVE,
  GLFX_MASK_WAVE_SCALE,
  GLFX_MASK_WAVE_SPEED,
  GLFX_ANIMATE,
  /* These came after 0.1, so an effect's own parameter of the same name takes their place. */
  GLFX_BOX,
  GLFX_POLYGON,
  GLFX_BOX_FILE,
  GLFX_START,
  GLFX_END,
  GLFX_MASK_GROW,
  GLFX_MASK_FEATHER,
  GLFX_REFERENCE_SIZE,
  GLFX_DETECT,
  GLFX_N_COMMON_PARAMS,
} GlfxCommonParam;

typedef struct {
  gdouble number;
  /* A GRefString, so that a snapshot need not copy a long shader. */
  gchar *text;
  /* The value has a track in `animate`, or is a part of the region and has a control binding. */
  gboolean varies;
} GlfxValue;

guint glfx_params_count (const GlfxEffectInfo *info);
const GlfxParam *glfx_params_get (const GlfxEffectInfo *info, guint index);
/* Returns the parameter's index, or -1. @name may have _ for -. An effect's own parameter comes
 * before a common one of that name. */
gint glfx_params_find (const GlfxEffectInfo *info, const gchar *name);

/* What to tell someone who gives a property twice, where the second would replace the first. */
gchar *glfx_param_explain_repeat (const gchar *name);

/* For a choice, this also registers an enum type whose name begins with @owner. */
GParamSpec *glfx_param_new_spec (const GlfxParam *param, const gchar *owner);

GlfxValue *glfx_values_new (const GlfxEffectInfo *info);
void glfx_values_free (GlfxValue *values, const GlfxEffectInfo *info);
void glfx_value_copy (GlfxValue *to, const GlfxValue *from);
/* Stores a property's value. An empty text becomes NULL, except in `box` and `polygon`, where it is
 * a list of no shapes. */
void glfx_value_read (GlfxValue *value, guint index, const GValue *from);
void glfx_value_write (const GlfxValue *value, GValue *to);
/* Whether there is such a switch, and it is on. */
gboolean glfx_values_has_on (
    const GlfxValue *values, const GlfxEffectInfo *info, const gchar *name);
/* The labels in the parameter "centre-on", or NULL if it is unset or @info has none. */
const gchar *glfx_values_get_centre_on (const GlfxValue *values, const GlfxEffectInfo *info);
