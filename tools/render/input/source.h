/* Feeds an appsrc with a span of a file's frames, as a player shows them. */
#pragma once

#include <gst/app/app.h>

#include "input/input.h"

/* Set the fields after `input` once that is open. Times are those of the main input. */
typedef struct {
  Input input;
  /* Frames from `lead_in` to `start` are only for effects that remember. A span that lies
   * between two frames gets the later one. */
  gint64 lead_in, start, end;
  /* What is added to the file's own times. */
  gint64 offset;
  /* Only the frame that shows at `start` is wanted. */
  gboolean picks_one;
  /* A layer gives all its frames, whatever `end` is. A still picture then comes once, and is not
   * repeated. */
  gboolean is_layer;
  /* A video starts again when it ends, and its times go on. */
  gboolean loops;
  gboolean keeps_fields;
  /* Unless it is NULL, this queue gets an AVFrame without pixels for each frame that is fed. Those
   * of the lead-in have AV_FRAME_FLAG_DISCARD. */
  GAsyncQueue *fed;
  /* How many frames have been fed from `start` on. */
  _Atomic guint n_frames;
  _Atomic gboolean has_ended;

  /*< private >*/
  AVFrame *next;
  gchar *filters;
  /* The end of the last frame that was fed. */
  gint64 reached;
  gboolean has_begun, needs_reopening;
} Source;

/* For a source without an appsrc: the first starts again at @from, and the second returns the next
 * frame, or NULL at the end. */
void source_restart (Source *self, gint64 from);
AVFrame *source_take (Source *self, GError **error);

void source_attach (Source *self, GstElement *appsrc);
/* Only after the pipeline has stopped. */
void source_clear (Source *self);
