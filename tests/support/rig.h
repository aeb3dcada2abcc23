/* A GstHarness around some elements, which takes frames one at a time and draws with the shared GL
 * context. An error on its bus fails the test with the error's text. */
#pragma once

#include <gst/check/gstharness.h>

#include "context.h"
#include "frame.h"

#define RIG_FRAME_DURATION (GST_SECOND / 25)

typedef struct {
  GstHarness *harness;
  GstBus *bus;
  /* The element under test. */
  GstElement *subject;
  /* The next frame's timestamp. It moves on by itself, and may be set. */
  GstClockTime time;

  /* What the subject did with the last frame. The calls of a glfxbin include its upload. */
  gboolean passed_through;
  GlCalls calls;

  /* Private. */
  gconstpointer memory_in;
  GlCalls calls_before;
  GAsyncQueue *warnings;
} Rig;

/* Each takes its text as printf does. */

/* glupload ! EFFECT ! gldownload, with an effect such as "glfxblur radius=4". */
Rig *rig_new (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
/* A glfxbin with these effects. */
Rig *rig_new_bin (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
/* Any launch line. The subject is the element named "subject", or else the whole. */
Rig *rig_new_launch (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* Sets properties of the subject or its children from text, such as "radius=4 b::quality=2". */
void rig_set (Rig *rig, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* Lets downstream take only these caps fields, such as "format=NV12". */
void rig_demand (Rig *rig, const gchar *fields);
/* Flushes as a seek does, and goes on from `time`. */
void rig_seek (Rig *rig, GstClockTime time);
/* Goes to the NULL state and back, and starts a new stream at time 0. */
void rig_restart (Rig *rig);

/* Pushes a frame, renegotiating if its caps are new, and returns the one that comes out. */
GstSample *rig_process (Rig *rig, GstSample *frame);
/* The same, but an error gives NULL and its text. */
GstSample *rig_try (Rig *rig, GstSample *frame, gchar **error);
/* The same from picture to picture, through RGBA or through the given caps fields. */
Picture *rig_render (Rig *rig, const Picture *picture);
Picture *rig_render_as (Rig *rig, const Picture *picture, const gchar *fields);

/* Pushes a picture that must not come out, and returns the text of the error that stopped it. For
 * an element that may refuse to start at all, use pipeline_error() or effects_error(). */
gchar *rig_error (Rig *rig, const Picture *picture);
/* The text of the oldest warning not yet taken, or NULL. */
gchar *rig_warning (Rig *rig);
