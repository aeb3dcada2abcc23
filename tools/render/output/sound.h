/* One sound track of IN, as packets for OUT: copied where that can be done, and else encoded. */
#pragma once

#include "input/decoder.h"
#include "job.h"
#include "output/encoder.h"
#include "output/formats.h"

typedef struct {
  /* Each track reads the file by itself, so that none waits in memory for the video. */
  Decoder decoder;
  /* Its queue holds the packets that wait to be written. It has no codec if they are copied. */
  Encoder encoder;
  AVRational time_base;
  /* The track of OUT, which the muxer sets. */
  AVStream *stream;

  /*< private >*/
  const Job *job;
  gint64 next_pts, last_pts;
  gboolean has_ended;
} Sound;

/* Reads as far as the first packet, if the job's span has any. */
Sound *sound_new (const Job *job, const Format *format, gint index, GError **error);
/* Leaves a packet waiting, unless the track has ended. */
gboolean sound_refill (Sound *self, GError **error);
void sound_free (Sound *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Sound, sound_free)
