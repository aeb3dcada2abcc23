/* What all analysers share: frames that pass with their pixels untouched.
 *
 * A frame takes three steps, each in the order of the stream. It is started when it arrives, which
 * sets other threads to work on it. It is finished a few frames later, so that those threads have
 * several frames in hand. It is annotated as it leaves, once the look-ahead has been finished too.
 * On live video the three follow one another at once. */
#pragma once

#include <gst/base/base.h>

#include "vision/jobs.h"
#include "vision/network.h"
#include "vision/pixels.h"

typedef struct {
  GlfxPixels *pixels;
  /* In seconds, which only ever grow. */
  gdouble time, duration;
  /* The time in the file, which a seek changes. */
  gdouble stream_time;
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
  /* In seconds. */
  gdouble look_ahead;
  gsize notes_size;

  /* Before each stream. It reads the properties, and loads what they name. */
  gboolean (*prepare) (GlfxAnalyser *self, GlfxStream *stream, GError **error);
  /* Optional. Returns what to tell the user in the place of an error. */
  GError *(*explain) (GlfxAnalyser *self, const GError *fault);
  /* Optional. */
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
  /* Optional. The stream has ended, and all its frames have left. */
  void (*conclude) (GlfxAnalyser *self);

  /*< private >*/
  guint n_properties;
};

#define GLFX_ANALYSER_PARAM (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS)

/* Installs a property whose value the base class stores; the subclass reads it with g_object_get().
 * The flags of @spec must include GLFX_ANALYSER_PARAM. */
void glfx_analyser_install_property (GlfxAnalyserClass *klass, GParamSpec *spec);
/* The same for a string that the subclass reads when a stream starts. */
void glfx_analyser_install_text (
    GlfxAnalyserClass *klass, const gchar *name, const gchar *blurb, const gchar *initial);

GST_ELEMENT_REGISTER_DECLARE (glfxbodies);
GST_ELEMENT_REGISTER_DECLARE (glfxfaces);
GST_ELEMENT_REGISTER_DECLARE (glfxfollow);
GST_ELEMENT_REGISTER_DECLARE (glfxperson);
GST_ELEMENT_REGISTER_DECLARE (glfxtext);
