/* Makes a filter's output frame, in one trip to the GL thread. */
#pragma once

#include "element/filtertype.h"

/* Draws the frame that has been prepared. Sets @output to a new buffer or, where that is allowed
 * and quicker, to @input itself with no new reference. If drawing fails, sets the filter's `error`.
 */
GstFlowReturn glfx_output_draw (GlfxFilter *self, GstBuffer *input, GstBuffer **output);
/* Makes the boxes and marks on the drawn frame match what the effects have done to it. */
void glfx_output_update_metas (GlfxFilter *self, GstBuffer *output);
/* The output for a frame that nothing changes: @input itself, or a new buffer with its memory. */
GstBuffer *glfx_output_pass (GlfxFilter *self, GstBuffer *input);

/* GstBaseTransform's transform_meta. It drops the metas that are tied to the frame's memory, its
 * encoding or a size that has changed. */
gboolean glfx_output_transform_meta (
    GstBaseTransform *transform, GstBuffer *output, GstMeta *meta, GstBuffer *input);

/* Call when the caps change. The next frame makes a new pool. */
void glfx_output_drop_pool (GlfxFilter *self);
/* At the end of a stream, warns of alpha that the last frames have lost. */
void glfx_output_conclude (GlfxFilter *self);
/* In the GL thread, frees what drawing has left in GL. */
void glfx_output_stop (GlfxFilter *self);
