/* The base class of the analysers, which attach metas to frames and leave their pixels untouched.
 *
 * A frame takes three steps, each in stream order. It is started when it arrives, which queues its
 * jobs for other threads. It is finished a few frames later, so that those threads can work on
 * several frames at once. It is annotated as it leaves, once the frames of the look-ahead are
 * finished too. On live video the three steps follow one another at once. */
#pragma once

#include <gst/base/base.h>

#include "vision/jobs.h"
#include "vision/network.h"
#include "vision/pixels.h"

typedef struct {
  GlfxPixels *pixels;
  /* In seconds. `time` is the running time, but is made to increase with every frame. */
  gdouble time, duration;
  /* The time in the file, which a seek changes. */
  gdouble stream_time;
  /* The frames are being drained, so no later one can fill in what is missed in this one. It is not
   * yet set during `start`. */
  gboolean is_last;
  /* The base class waits for these jobs before it calls `finish`. */
  GlfxJobs jobs;
  /* The subclass's data for this frame: `notes_size` bytes, which start as zeros. */
  gpointer notes;

  /*< private >*/
  GstBuffer *buffer;
} GlfxFrame;

/* The facts about the stream that stay the same from one reset to the next. */
typedef struct {
  GlfxNetwork *network;
  /* The frame's size in square pixels, and the pixel aspect ratio. */
  GlfxPoint size;
  gdouble aspect;
  /* The angle of a GlfxView that shows the frame upright. */
  gdouble up;
  gboolean is_live;
  /* How many finished frames may be held back for the look-ahead. */
  guint room;
} GlfxStream;

#define GLFX_TYPE_ANALYSER (glfx_analyser_get_type ())
G_DECLARE_DERIVABLE_TYPE (GlfxAnalyser, glfx_analyser, GLFX, ANALYSER, GstBaseTransform)

struct _GlfxAnalyserClass {
  GstBaseTransformClass parent_class;
  /* For how many seconds a frame is held back, so that later frames can add to its findings. */
  gdouble look_ahead;
  gsize notes_size;

  /* Reads the properties before each stream, and loads the files that they name. */
  gboolean (*prepare) (GlfxAnalyser *self, GlfxStream *stream, GError **error);
  /* Optional. Returns what to tell the user in the place of an error. */
  GError *(*explain) (GlfxAnalyser *self, const GError *fault);
  /* Optional. Starts the frame's jobs. */
  void (*start) (GlfxAnalyser *self, const GlfxStream *stream, GlfxFrame *frame);
  /* Uses the results of a frame's jobs. @link holds the GlfxFrame, and its `prev` leads to the
   * earlier frames that are still held back. */
  gboolean (*finish) (
      GlfxAnalyser *self, const GlfxStream *stream, const GList *link, GError **error);
  /* Attaches the findings of @frame to @buffer. The next @seen_ahead seconds have been finished. */
  void (*annotate) (GlfxAnalyser *self, const GlfxStream *stream, const GlfxFrame *frame,
      gdouble seen_ahead, GstBuffer *buffer);
  /* Frees what the notes point to. */
  void (*clear_notes) (gpointer notes);
  /* Forgets the past, because the next frame does not follow the last and may be of another
   * stream. */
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
