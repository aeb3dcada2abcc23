/* The GstGLFilter that runs an effect on a stream: caps, time, the mouse, history and errors.
 * GlfxElement, its subclass, has the effect and its properties. */
#pragma once

#include "element/filtertype.h"

/* Returns a reference to the GL context, or NULL if there is none to be had. Any thread may call
 * this, also while the element stops. */
GstGLContext *glfx_filter_find_context (GlfxFilter *self);

/* For the property `stats` of glfxbin. */
GstStructure *glfx_filter_get_stats (GlfxFilter *self);
