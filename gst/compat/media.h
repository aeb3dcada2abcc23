/* For glfx-render: puts right what GStreamer gets wrong in media files. Unless noted, each is
 * needed by 1.22, and harmless later. Sound data passes unchanged. */
#pragma once

#include <gst/video/video.h>

/* What a QuickTime or MP4 header says that qtdemux gets wrong. */
typedef struct {
  /* Or GST_CLOCK_TIME_NONE. */
  GstClockTime duration;
  /* For PCM in 32-bit integers, in floats and in doubles. */
  gboolean is_little_endian[3];
} MovieHeader;

/* On the pad that a demuxer reads. qtdemux compares a movie's duration with times that still
 * include the part trimmed from its start, and so drops as much from its end. This hides the
 * duration from it. */
void mend_movie_header (GstPad *file, MovieHeader *header);

gboolean mend_is_quicktime (GstPad *pad);

/* On any pad that decodebin finds. qtdemux says limited range whatever the video has; this leaves
 * the answer to the decoder. It also takes wide PCM for big-endian. */
void mend_demuxed (GstPad *pad, const MovieHeader *header);

/* tsdemux calls Blu-ray's AC-3 E-AC-3, and only a parser can tell. */
gboolean mend_needs_parser (const GstCaps *caps);

/* On the sink pad of a video decoder, for B-frames. AVI has only decoding times, which avidemux
 * gives as presentation times too. An MPEG program stream times only some frames, and the decoder
 * hands a late frame's time to an earlier one. */
void mend_coded_times (GstPad *pad, gboolean is_avi);

/* On the pads of decodebin: fills in ranges, channel positions and times. */
void mend_decoded (GstPad *pad, gboolean is_video);

/* The format that mend_decoded() lets out of a video pad. */
void mend_get_video_info (GstPad *pad, GstVideoInfo *info);

/* On the source pad of avenc_aac, which up to 1.28 stamps its packet of lead-in as the sound's
 * start. This leaves it out. */
void mend_aac_delay (GstPad *pad);

/* vp9dec misses a full range that only the stream states, so FFmpeg's decoder goes first. And from
 * 1.24 on, encodebin adds timestampers, whose guesses move frames that are unevenly spaced. */
void mend_ranks (void);
