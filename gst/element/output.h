/* Makes a filter's output frame, in one trip to the GL thread. */
#pragma once

#include "element/filtertype.h"

/* Draws the frame that has been prepared, into @spare or, if that is allowed and quicker, into
 * @input itself. Returns the one that holds it, or NULL after setting the filter's `error`. */
GstBuffer *glfx_output_draw (
    GlfxFilter *self, GstBuffer *input, GstBuffer *spare, gboolean may_overwrite);

/* At the end of a stream, warns of alpha that the last frames have lost. */
void glfx_output_conclude (GlfxFilter *self);
/* In the GL thread, frees what drawing has left in GL. */
void glfx_output_stop (GlfxFilter *self);
