/* Decodes one track of a file. Where the track is damaged, it prints a line that says what was
 * lost. */
#pragma once

#include "filter.h"
#include "input/demuxer.h"

#define MAX_MEGAPIXELS 64

typedef struct {
  Demuxer demuxer;
  AVCodecContext *codec;
  /* The filters that decoder_read() runs the frames through. */
  Filter filter;
  /* The time and the duration of the last frame that was decoded. */
  gint64 time, duration;

  /*< private >*/
  gint64 from, last_dts, latest_pts, join, delay, damaged_from, damaged_until;
  guint n_frames, n_damages;
  gboolean is_damaged, has_ended;
} Decoder;

/* Starts to decode a track of the open demuxer, a little before the time @from. */
gboolean decoder_start (Decoder *self, gint index, gint64 from, GError **error);
/* Returns the next frame as it is stored, or NULL at the end. */
AVFrame *decoder_read_unfiltered (Decoder *self);
/* Returns the next frame from `filter`, or NULL at the end and after an error. */
AVFrame *decoder_read (Decoder *self, GError **error);
void decoder_clear (Decoder *self);
