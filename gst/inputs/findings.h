/* What glfx attaches to a frame besides boxes: masks, the marks that say what an analyser has
 * looked for, and a photo's colour profile. Both plugins have a copy of this. Other programs may
 * use the masks and the marks, as docs/pipelines.md describes; the profile is private to glfx. */
#pragma once

#include <gst/video/video.h>

/* The parameters ahead-x and ahead-y of a box say how far it moves in this many seconds. */
#define GLFX_BOX_AHEAD_SECONDS 0.25

typedef struct {
  /* A byte for each pixel, in rows without padding. */
  GBytes *codes;
  gint width, height;
} GlfxMask;

GType glfx_mask_meta_api_get_type (void);
GType glfx_mark_meta_api_get_type (void);

void glfx_buffer_add_mask (GstBuffer *buffer, const gchar *name, const GlfxMask *mask);

/* The codes are NULL if there is no such mask, and else last as long as @buffer. */
GlfxMask glfx_buffer_find_mask (GstBuffer *buffer, const gchar *name);

/* Marks the frame as searched for @label: it has a box for each such thing that was found, which
 * may be none. Returns the mark's fields. */
GstStructure *glfx_buffer_add_mark (GstBuffer *buffer, const gchar *label);
/* NULL if @meta is no mark. */
const gchar *glfx_mark_get_label (GstMeta *meta);
/* The label of the next mark, or NULL. @state starts as NULL. */
const gchar *glfx_buffer_iterate_marks (GstBuffer *buffer, gpointer *state);
/* A mask is its own mark, and its label is @NAME. */
gboolean glfx_buffer_has_mark (GstBuffer *buffer, const gchar *label);
/* Whether a mark says that the frame is the first after a cut. */
gboolean glfx_buffer_is_cut (GstBuffer *buffer);

/* Attaches the ICC profile of a photo, which caps cannot hold. An effect converts its images
 * and colours to that profile before it draws them on the photo. */
void glfx_buffer_add_profile (GstBuffer *buffer, const guint8 *profile, gsize size);
/* The profile in Base64, which lasts as long as @buffer, or NULL. */
const gchar *glfx_buffer_find_profile (GstBuffer *buffer);
