/* One use of an effect. For each frame it is prepared in the streaming thread, and then, unless it
 * is idle, applied in the GL thread. */
#pragma once

#include "effect/animation.h"
#include "effect/image.h"
#include "effect/moment.h"
#include "effect/params.h"

/* Flags that only built-in effects may have: */

/* `animate` may have tracks that are no properties, which the effect reads itself. */
#define GLFX_EFFECT_OPEN_TRACKS (1 << 16)
/* It must not stand where what it covers could show anyway. */
#define GLFX_EFFECT_HIDES (1 << 17)
/* It draws other effects, and is whatever they are. */
#define GLFX_EFFECT_GROUP (1 << 18)

/* NOISE_PERIOD in library.glsl. */
#define GLFX_NOISE_PERIOD 753

/* What the groups around an effect confine it to. */
typedef struct {
  /* Its result is not read outside this. */
  GlfxRect area;
  /* NULL is 1 everywhere. */
  GlfxPicture *coverage;
} GlfxScope;

/* What has come of an effect's boxes and mask since the element started. */
typedef struct {
  guint run;
  gboolean region_has_shown;
  gboolean has_covered;
  gboolean has_matched;
  /* The frames with boxes that `roi` has not matched. */
  guint n_unmatched;
  gboolean warned_of_mask;
} GlfxRecord;

/* What a file parameter names, and what was read from there. */
typedef struct {
  gchar *path;
  gpointer contents;
} GlfxFile;

struct GlfxEffect {
  const GlfxEffectInfo *info;
  GstElement *element;

  /* These hold for one frame, from glfx_effect_prepare() on. */
  GlfxValue *values;
  /* By parameter, and NULL where that is not a set image. */
  GlfxImage **images;
  GlfxFile *files;
  const GlfxAnimation *animation;
  GlfxMoment *moment;
  /* Of GlfxRect: in pixels, with their margins, and not clipped to the frame. */
  GArray *boxes;
  /* A mask or the boxes cannot be relied on, so everything is covered. */
  gboolean in_doubt;
  /* It is a redaction, or a group around one. */
  gboolean hides;

  /* These hold in the callbacks that run in the GL thread, but only `context` in unload. */
  GstGLContext *context;
  GlfxCanvas *canvas;
  /* With the effect's own coverage taken in. */
  GlfxScope scope;
  /* It is the first update since the load or a flush. */
  gboolean flushed;
  /* Where it applies. If that is needed, a group narrows it to where its members do. */
  gboolean need_coverage;
  GlfxPicture *coverage;
  /* Set by a render callback if nothing of what the effect covers may be left in the frame. */
  gboolean erases;

  GlfxRecord record;

  /* Counts the frames that it was prepared for, whether it drew them or not. */
  guint64 n_frames;
  /* A render callback may set this, to be shown that frame's result with tint, mix and coverage. */
  void (*on_output) (GlfxEffect *effect, GlfxPicture *output);

  /*< private >*/
  gpointer state;
  gboolean loaded;
  gboolean updated;
  guint epoch;
  gdouble last_time;
};

GlfxEffect *glfx_effect_new (const GlfxEffectInfo *info, GstElement *element);
void glfx_effect_free (GlfxEffect *effect);

/* Call once `values` and `animation` hold the snapshot for the frame. */
gboolean glfx_effect_prepare (GlfxEffect *effect, GlfxMoment *moment, GError **error);
/* Whether the frame would come out as it went in. */
gboolean glfx_effect_is_idle (const GlfxEffect *effect);
/* Returns @input with the effect applied. Afterwards `coverage` is valid, if @need_coverage. */
GlfxPicture *glfx_effect_apply (
    GlfxEffect *effect, GlfxPicture *input, GlfxScope outer, gboolean need_coverage);
/* At the end of a stream, warns of what it was asked to cover and never did. */
void glfx_effect_conclude (GlfxEffect *effect, const GlfxMoment *moment);

gboolean glfx_effect_moves_pixels (const GlfxEffect *effect);

/* Frees what it has in GL. Any thread may call this while no frame is in hand. */
void glfx_effect_unload (GlfxEffect *effect);

/* An image parameter stretched to the frame, as a coverage, read as `mask-channel` says. NULL when
 * it is unset, and 0 everywhere while a layer is stale. */
GlfxPicture *glfx_effect_get_mask (GlfxEffect *effect, const gchar *name);
/* Time x @speed, wrapped to @period before a shader's float could make it coarse. */
gdouble glfx_effect_get_drift (const GlfxEffect *effect, gdouble speed, gdouble period);
/* Whether the effect has such a switch, and it is on. */
gboolean glfx_effect_is_on (const GlfxEffect *effect, const gchar *name);
/* Whether the effect has `follow-pointer` on, and the mouse has been seen. */
gboolean glfx_effect_follows_pointer (const GlfxEffect *effect);

/* Posts @error's message as it is. An effect's own warnings go to its moment's host. */
void glfx_post (GstElement *element, GstMessageType type, const GError *error);
