/* The kinds of file that glfx-render writes, by FFmpeg's names for their parts. */
#pragma once

#include <glib.h>

typedef struct {
  const gchar *extension, *muxer;
  const gchar *encoder;
  /* For --lossless, between commas: the first that takes the pixels is used. */
  const gchar *lossless_encoders;
  /* What it is given, if it is not a video. */
  const gchar *picture_pixels;

  /* For input of more than 8 bits, and for --alpha. */
  const gchar *deep_encoder, *alpha_encoder;
  /* The sound that is copied as it is, between commas, and the encoders for the rest. */
  const gchar *copied_sound, *sound_encoder, *lossless_sound_encoder;
  /* For one frame, where that takes another encoder. */
  const gchar *still_encoder;
} Format;

const Format *format_for_path (const gchar *path, GError **error);
gboolean format_holds_alpha (const Format *format);
/* Whether it holds only one frame. */
gboolean format_is_still (const Format *format);
