/* Which way is up in the frames of a phone clip that nothing has turned yet. */
#pragma once

#include <gst/gst.h>

/* Updates @angle, that of an upright view, for an @event that has come to @sink_pad. An orientation
 * tag sets it, and a new stream resets it. */
void glfx_orientation_follow (GstPad *sink_pad, GstEvent *event, gdouble *angle);
