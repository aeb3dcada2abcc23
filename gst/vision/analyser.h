/* What all analysers share: a model, and frames that pass with their pixels untouched.
 *
 * A frame takes three steps, each in the order of the stream. It is started when it arrives, which
 * sets other threads to work on it. It is finished a few frames later, so that those threads have
 * several frames in hand. It is annotated as it leaves, once the look-ahead has been finished too.
 * On live video the three follow one another at once. */
#pragma once

#include <gst/base/base.h>

#include "vision/jobs.h"
#include "vision/model.h"
#include "vision/pixels.h"

typedef struct {
  GlfxPixels *pixels;
  /* In seconds, which only ever grow. */
  gdouble time, duration;
  /* No later frame will fill in what is missed in this one. It is set only before `finish`. */
  gboolean is_last;
  /* They are done before the frame is finished. */
  GlfxJobs jobs;
  /* The subclass's own, of its `notes_size`. It starts as zeros. */
  gpointer notes;

  /*< private >*/
  GstBuffer *buffer;
} GlfxFrame;

/* What holds from one reset to the next. */
typedef struct {
  GlfxNetwork *network;
  /* In square pixels, and a real pixel's width in those. */
  GlfxPoint size;
  gdouble aspect;
  /* The angle of an upright view. */
  gdouble up;
  gboolean is_live;
  /* How many finished frames there is room for. */
  guint room;
} GlfxStream;

#define GLFX_TYPE_ANALYSER (glfx_analyser_get_type ())
G_DECLARE_DERIVABLE_TYPE (GlfxAnalyser, glfx_analyser, GLFX, ANALYSER, GstBaseTransform)

struct _GlfxAnalyserClass {
  GstBaseTransformClass parent_class;
  GlfxModelInfo model;
  /* In seconds. */
  gdouble look_ahead;
  gsize notes_size;

  void (*start) (GlfxAnalyser *self, const GlfxStream *stream, GlfxFrame *frame);
  /* @link holds the GlfxFrame, and leads back to the earlier ones that are still here. */
  gboolean (*finish) (
      GlfxAnalyser *self, const GlfxStream *stream, const GList *link, GError **error);
  /* Attaches what is known of @frame. The frames of @seen_ahead more seconds are finished. */
  void (*annotate) (GlfxAnalyser *self, const GlfxStream *stream, const GlfxFrame *frame,
      gdouble seen_ahead, GstBuffer *buffer);
  /* Frees what the notes point to. */
  void (*clear_notes) (gpointer notes);
  /* The next frame does not follow the last, and may be of another stream. */
  void (*reset) (GlfxAnalyser *self);
};

GST_ELEMENT_REGISTER_DECLARE (glfxbodies);
GST_ELEMENT_REGISTER_DECLARE (glfxfaces);
GST_ELEMENT_REGISTER_DECLARE (glfxperson);
