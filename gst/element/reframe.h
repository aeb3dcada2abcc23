/* What a filter does when its effects change the frame's size or colour space. */
#pragma once

#include "element/filtertype.h"

/* Copies @caps without the fields that the effects may change: the size, the colour space or
 * both. */
GstCaps *glfx_reframe_widen (GlfxFilter *filter, const GstCaps *caps);

/* The caps that the effects make of the fixed caps @input. Fails if @allowed does not have their
 * size. */
GstCaps *glfx_reframe_caps (
    GlfxFilter *filter, const GstCaps *input, GstCaps *allowed, GError **error);

/* Once a frame is prepared: agrees on new caps with downstream, if it needs them. */
gboolean glfx_reframe_output (GlfxFilter *filter, GError **error);

/* Takes a navigation event. Notes the mouse, and returns the event in the input's pixels. */
GstEvent *glfx_reframe_pointer (GlfxFilter *filter, GstEvent *event);
