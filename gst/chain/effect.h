/* One use of an effect. For each frame it is prepared in the streaming thread, and then, unless it
 * is idle, applied in the GL thread. */
#pragma once

#include "chain/animation.h"
#include "chain/coverage.h"
#include "chain/framing.h"
#include "chain/messages.h"
#include "chain/params.h"

/* These extend GlfxEffectFlags, and are not in the public API. */

/* `animate` may have tracks that are no properties, which glfxshader reads itself. */
#define GLFX_EFFECT_OPEN_TRACKS (1 << 16)
/* The effect is a group. Whether it moves pixels or hides any depends on its members. */
#define GLFX_EFFECT_GROUP (1 << 17)

/* What the groups around an effect confine it to. */
typedef struct {
  /* The effect's result is not read outside this. */
  GlfxRect area;
  /* NULL is 1 everywhere. */
  GlfxPicture *coverage;
} GlfxScope;

/* What an image or a file parameter names, and what was read from there. */
typedef struct {
  gchar *location;
  gpointer contents;
} GlfxResource;

/* How far a speed has carried something: by @time it is at `offset + speed * time`. */
typedef struct {
  gboolean has_begun;
  guint epoch;
  gdouble time, speed, offset;
} GlfxTravel;

/* The effect's state in GL, from the first frame that is drawn until glfx_effect_unload(). */
typedef struct {
  GstGLContext *context;
  gboolean loaded;
  GHashTable *history;
  /* The epoch and the time of the last frame that was drawn. */
  guint epoch;
  gdouble time;
} GlfxEffectSession;

/* The working state of glfx_effect_apply(), which its caller may read afterwards. */
typedef struct {
  const GlfxSpace *space;
  /* The groups' scope, narrowed by the effect's own coverage. */
  GlfxScope scope;
  /* Where the effect applies. If `need_coverage` is set, a group narrows it to where its members
   * apply. */
  gboolean need_coverage;
  GlfxPicture *coverage;
  /* See glfx_effect_mark_erasing(). */
  gboolean erases;
  /* A render callback may set this, to be shown the result with tint, mix and coverage. */
  void (*on_output) (GlfxEffect *effect, GlfxPicture *output);
} GlfxEffectDrawing;

struct GlfxEffect {
  const GlfxEffectInfo *info;
  GstElement *element;
  gpointer state;
  /* Counts the frames that it was prepared for, whether it drew them or not. */
  guint64 n_frames;

  /* These are renewed for each frame. Values, resources and travels are indexed by parameter. */
  const GlfxFrameContext *frame;
  GlfxWalk *walk;
  GlfxValue *values;
  GlfxResource *resources;
  GlfxTravel *travels;
  const GlfxAnimation *animation;
  GlfxCoverage coverage;
  /* The mouse, as fractions of the frame that this effect gets. */
  gdouble pointer[GLFX_N_AXES];
  /* The value of `enabled`, before `start` and `end` are applied to it. */
  gboolean is_on;
  /* A glfxbin runs the analysers that it needs. */
  gboolean is_analysed;
  /* It may show a pixel somewhere that a later redaction cannot follow. */
  gboolean moves_pixels;
  /* The stage of its result. That of its input is in the coverage's settings. */
  GlfxStage stage;

  GlfxFraming framing;
  GlfxEffectSession session;
  GlfxEffectDrawing drawing;
};

GlfxEffect *glfx_effect_new (const GlfxEffectInfo *info, GstElement *element);
void glfx_effect_free (GlfxEffect *effect);

/* Call once `values` and `animation` hold the snapshot for the frame. */
gboolean glfx_effect_prepare (
    GlfxEffect *effect, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error);
/* Call once `stage` is that of the result. Fails if the effect changes the size or the colour
 * space, and also has settings that would mix its result with its input. */
gboolean glfx_effect_check_stage (const GlfxEffect *effect, GError **error);
/* The size and the colour space that an effect with these values makes of @before. */
GlfxStage glfx_effect_restage (const GlfxEffectInfo *info, const GlfxValue *values,
    const GlfxStage *before, const gint wanted[GLFX_N_AXES]);
/* Whether the prepared effect changes the frame's size, or its colour space. */
gboolean glfx_effect_resizes (const GlfxEffect *effect);
gboolean glfx_effect_recolours (const GlfxEffect *effect);

/* Whether the frame would come out as it went in. */
gboolean glfx_effect_is_idle (const GlfxEffect *effect);
/* Returns @input with the effect applied. Afterwards `drawing.coverage` is valid, if
 * @need_coverage. */
GlfxPicture *glfx_effect_apply (
    GlfxEffect *effect, GlfxPicture *input, GlfxScope outer, gboolean need_coverage);

/* Frees the files that the effect has read, and its GL objects. Any thread may call this between
 * frames. */
void glfx_effect_unload (GlfxEffect *effect);
