/* For glfx-render: puts right what GStreamer gets wrong in media files. All but the last are needed
 * by 1.22, and harmless later. Sound data passes unchanged. */
#pragma once

#include <gst/video/video.h>

/* On the pad that a demuxer reads. qtdemux compares a movie's duration with times that still
 * include the part trimmed from its start, and so drops as much from its end. This hides the
 * duration from it, and stores it instead. */
void mend_movie_header (GstPad *file, GstClockTime *duration);

gboolean mend_is_quicktime (GstPad *pad);

/* On any pad that decodebin finds. qtdemux says limited range whatever the video has; this leaves
 * the answer to the decoder. */
void mend_demuxed (GstPad *pad);

/* On the pads of decodebin: fills in ranges, channel positions and times. */
void mend_decoded (GstPad *pad, gboolean is_video);

/* The format that mend_decoded() lets out of a video pad. */
void mend_get_video_info (GstPad *pad, GstVideoInfo *info);

/* From 1.24 on, encodebin adds these after the encoder. They replace its decoding times with
 * guesses, which move frames that are unevenly spaced. */
void mend_timestampers (void);
