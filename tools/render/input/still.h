/* The pictures that other libraries read better than FFmpeg: TIFF, HEIF, SVG and rare formats. */
#pragma once

#include "libav.h"

/* Each gives NULL, and no error, for a file that is not of its kind. */
AVFrame *still_read_tiff (const gchar *path, GError **error);
AVFrame *still_read_pixbuf (const gchar *path, GError **error);

/* Fails if a picture of this size is over the limit. */
gboolean still_check_size (gint64 width, gint64 height, GError **error);
