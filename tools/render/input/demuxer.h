/* The packets of one track of a file, at the times that a player shows. */
#pragma once

#include "libav.h"

typedef struct {
  const gchar *path;
  AVFormatContext *file;
  /* The track that is read. It begins as the main video, or NULL if there is none. */
  AVStream *stream;
  /* Set when reading meets damage. The caller may reset it. */
  gboolean is_damaged;

  /*< private >*/
  gboolean is_cut_short;
  guint n_suspect;
  gint64 offset;
  GArray *next_times;
  GQueue held;
} Demuxer;

/* Clear the demuxer whether or not this succeeds. */
gboolean demuxer_open (Demuxer *self, const gchar *path, GError **error);
/* @names is a comma-separated list of FFmpeg's names for containers. */
gboolean demuxer_is_one_of (const Demuxer *self, const gchar *names);
/* Picks a track, and goes on to its last keyframe that lies safely before the time @from. */
void demuxer_start (Demuxer *self, gint index, gint64 from);
/* NULL at the end. */
AVPacket *demuxer_read (Demuxer *self);
void demuxer_clear (Demuxer *self);

/* Whether the file's header promises more than the file holds. A recording that crashed has no
 * length in its header, so it does not count as truncated. */
gboolean demuxer_is_truncated (const gchar *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Demuxer, demuxer_clear)
