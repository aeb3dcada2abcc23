/* How glfxbin hands the frames of its layers to the effects: as metas on the main frame. */
#pragma once

#include <gst/video/video.h>

/* How well the time of a layer's frame matches that of the main frame. */
typedef enum {
  GLFX_LAYER_ON_TIME,
  /* It is the first or the last frame of a video that has not begun, or has ended. */
  GLFX_LAYER_HELD,
  /* It is missing, too old, or from another part of the stream. */
  GLFX_LAYER_STALE,
} GlfxLayerTiming;

typedef struct {
  GstMeta meta;
  /* NAME, of the pad sink_NAME. */
  GQuark name;
  /* GL memory, 2D textures, in a format that effects read. NULL while none has arrived. */
  GstBuffer *frame;
  /* Describes `frame`, if there is one. */
  GstVideoInfo info;
  GlfxLayerTiming timing;
} GlfxLayerMeta;

GType glfx_layer_meta_api_get_type (void);

/* Takes its own reference to `frame`. `info` is read only if there is a frame. */
void glfx_buffer_add_layer (GstBuffer *buffer, GQuark name, GstBuffer *frame,
    const GstVideoInfo *info, GlfxLayerTiming timing);

/* Returns NULL if no pad was ever requested for the layer. */
const GlfxLayerMeta *glfx_buffer_find_layer (GstBuffer *buffer, const gchar *name);

/* Takes the buffer, and returns it or a copy. */
GstBuffer *glfx_buffer_remove_layers (GstBuffer *buffer);
