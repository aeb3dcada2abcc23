/* The kinds of file that glfx-render writes. */
#pragma once

#include "compat/muxed.h"

/* An encoder or a muxer. */
typedef struct {
  const gchar *element;
  const gchar *caps;
  const gchar *properties; /* NAME=VALUE, separated by spaces, or NULL. */
} Coder;

typedef struct {
  const gchar *extension;

  /* For a picture: gdk-pixbuf's name of it, and the pixels that it holds. */
  const gchar *picture_type;
  const gchar *picture_pixels;

  /* For a video. */
  const Coder *muxer;
  const Coder *video;
  const Coder *deep_video; /* For input of more than 8 bits. */
  const Coder *audio;      /* For tracks that the container cannot hold as they are. */
  void (*mend) (guint8 *file, gsize size, const Amendments *amendments);
  const Coder *alpha_video; /* For --alpha, or NULL. */
} Format;

const Format *format_for_path (const gchar *path, GError **error);
gboolean format_holds_alpha (const Format *format);
