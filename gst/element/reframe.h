/* What a filter does when its effects change the frame's size. */
#pragma once

#include "element/filtertype.h"

/* @caps without their size, if the filter's may differ from one pad to the other. */
GstCaps *glfx_reframe_widen (GlfxFilter *filter, const GstCaps *caps);

/* The fixed caps @input at the size that comes out. NULL if @allowed does not have it. */
GstCaps *glfx_reframe_caps (
    GlfxFilter *filter, const GstCaps *input, GstCaps *allowed, GError **error);

/* Once a frame is prepared: agrees on its size with downstream, if that has changed. */
gboolean glfx_reframe_output (GlfxFilter *filter, GError **error);

/* Takes a navigation event. Notes the mouse, and returns the event in the input's pixels. */
GstEvent *glfx_reframe_pointer (GlfxFilter *filter, GstEvent *event);
