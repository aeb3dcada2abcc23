/* Writes OUT: the video as it comes from the effects, and the sound of IN beside it. */
#pragma once

#include "output/video.h"

typedef struct {
  Video video;
  /* The time of OUT up to which sound has been written. */
  gint64 sound_end;

  /*< private >*/
  AVFormatContext *file;
  GPtrArray *sounds;
  gboolean has_header;
} Muxer;

/* Clear it whether or not this succeeds. */
gboolean muxer_open (Muxer *self, const Job *job, const Format *format, const Input *input,
    const gchar *path, GError **error);
/* As video_write(). */
gboolean muxer_write (Muxer *self, GstSample *sample, const AVFrame *fed, GError **error);
/* Writes what is left, with the sound up to the time @end of OUT. */
gboolean muxer_finish (Muxer *self, gint64 end, GError **error);
void muxer_clear (Muxer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Muxer, muxer_clear)
