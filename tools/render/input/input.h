/* A video or picture file, opened as far as its first frame. */
#pragma once

#include "input/decoder.h"

/* The frame rate at which a still picture is repeated to make a video. */
#define PICTURE_RATE 30

typedef struct {
  const gchar *path;
  /* Its demuxer has no file if another library has read the picture. */
  Decoder decoder;
  /* The first frame as it is stored, with the side data of its track. */
  AVFrame *first;
  AVRational rate;
  /* G_MAXINT64 if it is not known. */
  gint64 duration;
  /* FALSE for pictures, and for formats such as MPEG-TS, in which recordings with different clocks
   * may have been joined. */
  gboolean is_duration_sure;
  gboolean is_picture;
  /* The file does not say what its colours are. */
  gboolean is_untagged;
  /* The gAMA value of a PNG that must be converted to a gamma of 2.2, or 0. As in the file, it is
   * 100000 / gamma. */
  gint64 odd_gamma;
} Input;

/* Clear the input whether or not this succeeds. With @takes_part, the file may be truncated. */
gboolean input_open (Input *self, const gchar *path, gboolean takes_part, GError **error);
/* Turns a PNG's gamma into a colour tag, if @may_tag and FFmpeg has a name for it. Otherwise any
 * gamma but 2.2 is stored in `odd_gamma`, to be converted. */
void input_settle_gamma (Input *self, gboolean may_tag);
/* Converts a picture to the ICC profile of @model. That is sRGB if @model is NULL or has none. A
 * video only loses its profile. */
gboolean input_convert_profile (Input *self, const AVFrame *model, GError **error);
void input_clear (Input *self);

/* Whether the file's name is that of a picture. */
gboolean input_seems_picture (const gchar *path);
