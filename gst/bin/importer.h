/* Handles memory that only GStreamer's glupload can bring into GL, such as a DMABuf. A glupload
 * stands in front of the adapter for as long as such memory comes. */

#pragma once

#include <gst/gl/gl.h>

gboolean glfx_caps_need_import (const GstCaps *caps);

/* Cameras and decoders also send a DMABuf under the caps of system memory. */
gboolean glfx_buffer_is_dmabuf (GstBuffer *buffer);

/* The caps in such memory from which glupload can make @uploaded. @context may be NULL. */
GstCaps *glfx_caps_importable (GstCaps *uploaded, GstGLContext *context);

/* The glupload between @ghost and @adapter, or NULL. It is not a new reference. */
GstElement *glfx_importer_find (GstPad *ghost, GstElement *adapter);

/* Puts one there. Fails if the element is not installed. */
gboolean glfx_importer_insert (GstPad *ghost, GstElement *adapter);

void glfx_importer_remove (GstPad *ghost, GstElement *adapter);
