/* An encoder of pictures or sound. It opens on its first frame, whose format it takes. */
#pragma once

#include "filter.h"

typedef struct {
  /* Set its options before the first frame. */
  AVCodecContext *codec;
  /* What the frames go through first. */
  Filter filter;
  /* The AVPackets that have come out, with times in the codec's time base. */
  GQueue packets;

  /*< private >*/
  GHashTable *durations;
  gint64 next_pts;
} Encoder;

/* Creates the encoder with glfx-render's default options, and its lossless ones if @is_lossless. */
gboolean encoder_create (Encoder *self, const gchar *name, gboolean is_lossless, GError **error);
gboolean encoder_set (Encoder *self, const gchar *option, const gchar *value, GError **error);
/* The pixel formats that it takes, which end in AV_PIX_FMT_NONE, or NULL for any. */
const enum AVPixelFormat *encoder_list_formats (const AVCodec *codec);
/* Encodes @frame into `packets`. A NULL frame flushes the encoder at the end. */
gboolean encoder_write (Encoder *self, AVFrame *frame, GError **error);
void encoder_clear (Encoder *self);
