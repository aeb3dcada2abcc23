/* The frames of one track of a file. Where it is damaged, a line says what was lost. */
#pragma once

#include "filter.h"
#include "input/demuxer.h"

#define MAX_MEGAPIXELS 64

typedef struct {
  Demuxer demuxer;
  AVCodecContext *codec;
  /* For decoder_read(). */
  Filter filter;
  /* Of the last frame that was decoded. */
  gint64 time, duration;

  /*< private >*/
  gint64 from, last_dts, latest_pts, join, delay, damaged_from, damaged_until;
  guint n_frames, n_damages;
  gboolean is_damaged, has_ended;
} Decoder;

/* Starts to decode a track of the open demuxer, a little before the time @from. */
gboolean decoder_start (Decoder *self, gint index, gint64 from, GError **error);
/* NULL at the end. */
AVFrame *decoder_read_unfiltered (Decoder *self);
/* NULL at the end, and after an error. */
AVFrame *decoder_read (Decoder *self, GError **error);
void decoder_clear (Decoder *self);
