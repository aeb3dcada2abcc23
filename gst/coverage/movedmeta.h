/* Marks a frame in which an effect has moved pixels about, for a redaction in a later element. */
#pragma once

#include "coverage/frame.h"

/* Sets `moved_by` and `boxes_are_older` from the mark on the frame's buffer. */
void glfx_moved_meta_read (GlfxFrameContext *frame);
void glfx_moved_meta_write (GstBuffer *buffer, const gchar *moved_by, gboolean has_boxes);
