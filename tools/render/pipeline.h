/* Building a pipeline and waiting for it, with failures put in the user's terms. */
#pragma once

#include <gst/app/app.h>

/* How the bin's error about a missing layer begins. */
#define NO_LAYER "There is no layer"
#define POLL_INTERVAL (100 * GST_MSECOND)

/* Fails, saying what to do, if the plugin is not there. */
gboolean pipeline_require_plugin (GError **error);
/* @description must hold no text of the user's: set that as properties afterwards. */
GstElement *pipeline_new (const gchar *description, GError **error);
/* A reference to the element of that name, or NULL. Effects may have the same names. */
GstElement *pipeline_get (GstElement *pipeline, const gchar *name);
/* Has @appsrc call @feed for each buffer, and @seek before it starts again. */
void pipeline_feed (GstElement *appsrc, void (*feed) (GstAppSrc *, guint, gpointer),
    gboolean (*seek) (GstAppSrc *, guint64, gpointer), gpointer data);

gboolean pipeline_set_state (GstElement *pipeline, GstState state, GError **error);
/* Deals with the messages that come within @timeout. TRUE means that the stream has ended. */
gboolean pipeline_poll (GstElement *pipeline, GstClockTime timeout, GError **error);
