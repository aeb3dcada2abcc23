/* Sets up tracking for the rows of a box file that ask to be followed. */
#pragma once

#include <gst/gst.h>

/* If the `box-file` of @effect has such rows, appends a glfxfollow for them to @analysers, and adds
 * its label to the effect's `roi`. A fault in the file is left for the effect to find. */
gboolean glfx_marked_follow (GstElement *effect, GPtrArray *analysers, GError **error);
