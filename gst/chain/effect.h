/* One use of an effect. For each frame it is prepared in the streaming thread, and then, unless it
 * is idle, applied in the GL thread. */
#pragma once

#include "chain/animation.h"
#include "chain/coverage.h"
#include "chain/framing.h"
#include "chain/messages.h"
#include "chain/params.h"

/* Flags that are not for effects: */

/* `animate` may have tracks that are no properties, which glfxshader reads itself. */
#define GLFX_EFFECT_OPEN_TRACKS (1 << 16)
/* It draws other effects, and is whatever they are. */
#define GLFX_EFFECT_GROUP (1 << 17)

/* What the groups around an effect confine it to. */
typedef struct {
  /* Its result is not read outside this. */
  GlfxRect area;
  /* NULL is 1 everywhere. */
  GlfxPicture *coverage;
} GlfxScope;

/* What an image or a file parameter names, and what was read from there. */
typedef struct {
  gchar *location;
  gpointer contents;
} GlfxResource;

/* From the first frame that is drawn until glfx_effect_unload(). */
typedef struct {
  GstGLContext *context;
  gboolean loaded;
  GHashTable *history;
  /* Of the last update. */
  guint epoch;
  gdouble time;
} GlfxEffectSession;

/* During glfx_effect_apply(), and as its result. */
typedef struct {
  const GlfxSpace *space;
  /* With the effect's own coverage taken in. */
  GlfxScope scope;
  /* Where it applies. If that is needed, a group narrows it to where its members do. */
  gboolean need_coverage;
  GlfxPicture *coverage;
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

  /* These are renewed for each frame. Values and resources are indexed by parameter. */
  const GlfxFrameContext *frame;
  GlfxWalk *walk;
  GlfxValue *values;
  GlfxResource *resources;
  const GlfxAnimation *animation;
  GlfxCoverage coverage;
  /* The mouse, as shares of its own frame. */
  gdouble pointer[GLFX_N_AXES];
  /* `enabled`, whatever the time. */
  gboolean is_on;
  /* A glfxbin runs the analysers that it needs. */
  gboolean is_analysed;
  gboolean moves_pixels;
  /* What its result is drawn on. The coverage's settings have what its input was. */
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
/* Call once `stage` is that of the result. Fails if it cannot be mixed with the input. */
gboolean glfx_effect_check_stage (const GlfxEffect *effect, GError **error);
/* The size and the colour space that an effect with these values makes of @before. */
GlfxStage glfx_effect_restage (const GlfxEffectInfo *info, const GlfxValue *values,
    const GlfxStage *before, const gint wanted[GLFX_N_AXES]);
/* Whether the frame would come out as it went in. */
gboolean glfx_effect_is_idle (const GlfxEffect *effect);
/* Returns @input with the effect applied. Afterwards `drawing.coverage` is valid, if
 * @need_coverage. */
GlfxPicture *glfx_effect_apply (
    GlfxEffect *effect, GlfxPicture *input, GlfxScope outer, gboolean need_coverage);

/* Frees what it has read, and what it has in GL. Any thread may call this while no frame is in
 * hand. */
void glfx_effect_unload (GlfxEffect *effect);
