#pragma once

#include <glib.h>

/* Whether an MP4, QuickTime, Matroska, WebM, AVI or JPEG file is shorter than its own headers say.
 * Their decoders take such an end for the real one. */
gboolean is_truncated (const guint8 *data, gsize size);
