/* For glfx-render: puts right, in place, what GStreamer's muxers write wrongly or not at all, from
 * 1.22 up to 1.28. No element moves, so the file's indexes stay true. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  /* Among the audio tracks, from 0. The muxers make them all the default. */
  guint default_audio;
  /* matroskamux writes a fifth of its luminances. All zero if there is none. */
  GstVideoMasteringDisplayInfo display;
  /* Every video frame has come through mend_join_alpha(). */
  gboolean has_alpha;
} Amendments;

/* It also takes from Matroska's tags the quotes and escapes that matroskamux adds. */
void mend_matroska (guint8 *file, gsize size, const Amendments *amendments);
void mend_quicktime (guint8 *file, gsize size, const Amendments *amendments);

/* WebM keeps alpha as a second VP9 frame beside the first, which webmmux cannot write. This makes
 * one frame of the two, for mend_matroska() to part again. It takes both. */
GstBuffer *mend_join_alpha (GstBuffer *colour, GstBuffer *alpha);
