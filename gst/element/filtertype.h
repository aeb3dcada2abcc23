/* GlfxFilter's instance and class, which filter.c, output.c and reframe.c work on. */
#pragma once

#include <gst/gl/gl.h>

#include "chain/effect.h"
#include "element/host.h"
#include "element/pacer.h"

#define GLFX_TYPE_FILTER (glfx_filter_get_type ())

typedef struct {
  GstGLFilter parent;
  /* The subclass makes it, and the filter frees it. */
  GlfxEffect *effect;
  /* NULL unless it is the group in a glfxbin. */
  const GlfxHost *host;

  /*< private >*/

  /* Held to find the GL context, and to let it go. */
  GRecMutex context_lock;
  GlfxPacer *pacer;
  GlfxCanvas *canvas;
  struct GlfxCpu *cpu;
  /* The pool of output frames in system memory, or NULL. */
  GstBufferPool *downloads;
  GlfxFrameContext frame;
  GlfxWalk walk;
  /* The box watch runs from when `roi` is first set until the element stops. */
  gboolean watches_boxes;
  GlfxWitness lost_alpha;
  gboolean has_warned_of_alpha;

  GError *error;
  /* Under the object lock: the stage of the last frame's result, and whether caps for it are being
   * negotiated. */
  GlfxStage stage;
  gboolean negotiates_stage;
  gboolean has_pointer;
  gdouble pointer[GLFX_N_AXES];
  struct GlfxStats {
    guint64 n_frames, n_with_boxes, n_in_doubt;
  } stats;
} GlfxFilter;

typedef struct {
  GstGLFilterClass parent_class;

  /* Takes the effect's values for a frame, and prepares it. */
  gboolean (*prepare) (
      GlfxFilter *self, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error);
  /* Gives @stage the size and the colour space that the properties now ask for, and returns whether
   * they ask for a size. @wanted is what downstream asks for, or 0. Any thread may call this. */
  gboolean (*restage) (GlfxFilter *self, GlfxStage *stage, const gint wanted[GLFX_N_AXES]);
  /* Whether it has `roi` set, itself or in a member. Any thread may ask. */
  gboolean (*wants_boxes) (GlfxFilter *self);
  /* The analysers that glfx is to run for it and its members. Any thread may ask. */
  GlfxAnalyserSet (*find_needs) (GlfxFilter *self);
  /* The stream of @frame has ended. */
  void (*conclude) (GlfxFilter *self, const GlfxFrameContext *frame);
  /* Optional. Goes back to the settings of the last frame, if they have since been replaced. */
  gboolean (*roll_back) (GlfxFilter *self);
} GlfxFilterClass;

GType glfx_filter_get_type (void);

#define GLFX_FILTER(object) G_TYPE_CHECK_INSTANCE_CAST (object, GLFX_TYPE_FILTER, GlfxFilter)
#define GLFX_FILTER_CLASS(klass) G_TYPE_CHECK_CLASS_CAST (klass, GLFX_TYPE_FILTER, GlfxFilterClass)
#define GLFX_FILTER_GET_CLASS(object) \
  G_TYPE_INSTANCE_GET_CLASS (object, GLFX_TYPE_FILTER, GlfxFilterClass)
