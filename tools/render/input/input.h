/* A video or picture file, opened as far as its first frame. */
#pragma once

#include "input/decoder.h"

/* The frame rate at which a still picture is repeated to make a video. */
#define PICTURE_RATE 30

typedef struct {
  const gchar *path;
  /* Its demuxer has no file if another library has read the picture. */
  Decoder decoder;
  /* As it is stored, with the side data of its track. */
  AVFrame *first;
  AVRational rate;
  /* G_MAXINT64 if it is not known. */
  gint64 duration;
  /* It is not where recordings may have been joined, each with its own clock. */
  gboolean is_duration_sure;
  gboolean is_picture;
  /* The file does not say what its colours are. */
  gboolean is_untagged;
  /* A PNG's gamma, which is to be converted to the usual one, or 0. As there, it is 100000 / gamma.
   */
  gint64 odd_gamma;
} Input;

/* Clear the input whether or not this succeeds. With @takes_part, the file may be truncated. */
gboolean input_open (Input *self, const gchar *path, gboolean takes_part, GError **error);
/* A PNG's gamma becomes a tag if @may_tag and FFmpeg has a name for it, and else `odd_gamma`. */
void input_settle_gamma (Input *self, gboolean may_tag);
void input_clear (Input *self);

/* Going by its name. */
gboolean input_seems_picture (const gchar *path);
