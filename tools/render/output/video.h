/* Chooses the encoder, pixel format and colours of OUT, and encodes what the effects give. */
#pragma once

#include "input/input.h"
#include "job.h"
#include "output/encoder.h"
#include "output/formats.h"

typedef struct {
  Encoder encoder;
  /* A frame without pixels, which has the format, colours and side data that the effects must
   * give. */
  AVFrame *model;
  gboolean keeps_fields;
  /* Wide colours must be mapped to BT.709 after the effects, as the format has no others. */
  gboolean needs_tone_mapping;

  /*< private >*/
  const Input *input;
  Span span;
  gint64 last_duration;
  gboolean crops, keeps_captions, has_met_captions, may_stay_untagged;
  gsize n_unpaletted_pixels;
} Video;

/* Clear it whether or not this succeeds. */
gboolean video_open (
    Video *self, const Job *job, const Format *format, const Input *input, GError **error);
/* @fed has the times and side data that the frame had before the effects. */
gboolean video_write (Video *self, GstSample *sample, const AVFrame *fed, GError **error);
void video_clear (Video *self);
