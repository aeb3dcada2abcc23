/* What an effect's pads take, and how its output follows from its input. */
#pragma once

#include <gst/gl/gl.h>

GstCaps *glfx_caps_new_template (void);

/* The caps that the other pad may have: first the same as @caps, then other formats. Leaves out the
 * formats that @context, if there is one yet, does not support. */
GstCaps *glfx_caps_transform (const GstCaps *caps, GstGLContext *context);
