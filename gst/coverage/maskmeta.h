/* Masks that an analyser attaches to the frames that they belong to. Both plugins have a copy of
 * this; docs/vision.md describes the meta. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  /* A byte for each pixel, in rows without padding. */
  GBytes *codes;
  gint width, height;
} GlfxMask;

GType glfx_mask_meta_api_get_type (void);

void glfx_buffer_add_mask (GstBuffer *buffer, const gchar *name, const GlfxMask *mask);

/* The codes are NULL if there is no such mask, and else last as long as @buffer. */
GlfxMask glfx_buffer_find_mask (GstBuffer *buffer, const gchar *name);
