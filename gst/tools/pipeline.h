/* Building a pipeline and waiting for it, with failures put in the user's terms. */
#pragma once

#include <gst/gst.h>

/* Sets an error, and is FALSE. */
gboolean fail (GError **error, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* Fails, naming the package to install, if there is no such element. */
gboolean pipeline_require (const gchar *factory, GError **error);

/* Adds an element, fed from *tail unless that is NULL, and makes its source pad the new *tail.
 * The pipeline owns both the element and the pad. */
GstElement *pipeline_append (GstBin *pipeline, GstPad **tail, const gchar *factory, GError **error);

/* Appends a filter for the caps. */
gboolean pipeline_append_caps (GstBin *pipeline, GstPad **tail, GstCaps *caps, GError **error);

/* Errors of this element and its children will start with "cannot VERB 'PATH': ". */
void pipeline_blame (GstElement *element, const gchar *verb, const gchar *path);

/* Sets the state of the pipeline or of one of its elements. */
gboolean pipeline_set_state (GstBin *pipeline, GstElement *element, GstState state, GError **error);

/* Waits a moment for a message of the given type. FALSE means none yet, or an error. */
gboolean pipeline_poll (GstBin *pipeline, GstMessageType type, GError **error);
