/* The kinds of file that glfx-render writes, by FFmpeg's names for their parts. */
#pragma once

#include <glib.h>

typedef struct {
  const gchar *extension, *muxer;
  const gchar *encoder;
  /* A comma-separated list of encoders for --lossless. The first that keeps the pixels is used. */
  const gchar *lossless_encoders;
  /* The pixel format of a picture format, including GIF and WebP. It is NULL for video. */
  const gchar *picture_pixels;

  /* The encoders for input of more than 8 bits, and for --alpha. */
  const gchar *deep_encoder, *alpha_encoder;
  /* A comma-separated list of the sound codecs that are copied, and the encoders for all others. */
  const gchar *copied_sound, *sound_encoder, *lossless_sound_encoder;
  /* The encoder for a single frame, if that differs from `encoder`. */
  const gchar *still_encoder;
} Format;

const Format *format_for_path (const gchar *path, GError **error);
gboolean format_holds_alpha (const Format *format);
/* Whether it holds only one frame. */
gboolean format_is_still (const Format *format);
