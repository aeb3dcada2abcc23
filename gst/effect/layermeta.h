/* How glfxbin hands the frames of its layers to the effects: as metas on the main frame. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  GstMeta meta;
  /* NAME, of the pad sink_NAME. */
  GQuark name;
  /* GL memory, 2D textures, in a format that effects read. NULL while none has arrived. */
  GstBuffer *frame;
  /* Describes `frame`, if there is one. */
  GstVideoInfo info;
  /* The layer is live, and `frame` is too old to be trusted as a mask. */
  gboolean stale;
} GlfxLayerMeta;

GType glfx_layer_meta_api_get_type (void);

/* Takes its own reference to `frame`. `info` is read only if there is a frame. */
void glfx_buffer_add_layer (
    GstBuffer *buffer, GQuark name, GstBuffer *frame, const GstVideoInfo *info, gboolean stale);

/* Returns NULL if no pad was ever requested for the layer. */
const GlfxLayerMeta *glfx_buffer_find_layer (GstBuffer *buffer, const gchar *name);

/* Takes the buffer, and returns it or a copy. */
GstBuffer *glfx_buffer_remove_layers (GstBuffer *buffer);
