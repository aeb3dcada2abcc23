/* Which way is up in the frames of a phone clip that nothing has turned yet. */
#pragma once

#include <gst/gst.h>

/* Sets @angle to that of an upright view, if @event, which has come to @sink_pad, has the tag. */
void glfx_orientation_follow (GstPad *sink_pad, GstEvent *event, gdouble *angle);
