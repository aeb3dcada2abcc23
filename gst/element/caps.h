/* What an effect's pads take, and how its output follows from its input. */
#pragma once

#include <gst/gl/gl.h>

GstCaps *glfx_caps_new_template (void);

/* The caps that may be on the other pad: the same first, then other formats. Leaves out what
 * @context, if there is one yet, cannot carry. */
GstCaps *glfx_caps_transform (const GstCaps *caps, GstGLContext *context);
