/* The element at each end of glfxbin. It stores the same picture another way: in other memory,
 * another kind of texture or another format. It does not negotiate; the bin tells it both caps. */
#pragma once

#include <gst/gl/gl.h>

#define GLFX_TYPE_ADAPTER (glfx_adapter_get_type ())
G_DECLARE_FINAL_TYPE (GlfxAdapter, glfx_adapter, GLFX, ADAPTER, GstGLBaseFilter)

/* Sets the fixed caps of the input and the output, from the next buffer or caps event on. */
void glfx_adapter_set_route (GlfxAdapter *adapter, GstCaps *from, GstCaps *to);
/* Marks the adapter whose output leaves the bin. Its frames must really be in the memory that their
 * caps name. */
void glfx_adapter_set_last (GlfxAdapter *adapter);
