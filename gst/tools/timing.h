/* Makes the pipeline's time the one that a player shows, which starts with a file's first frame or
 * sound. Demuxers count from a clock reference, an empty edit or a decoding time instead. */

#pragma once

#include <gst/gst.h>

/* A longer frame, as of a screen that stands still, is not left out of a cut that falls inside it.
 */
#define LONGEST_CUT_FRAME (GST_SECOND / 5)

/* The running time of a @timestamp on a pad of decodebin, as its demuxer counts. With @is_edited,
 * what comes before the segment has been trimmed away, and the result is no earlier than that. */
GstClockTimeDiff timing_get_running_time (GstPad *pad, GstClockTime timestamp, gboolean is_edited);

/* From now on, running time and stream time after @pad are both 0 at that running time. */
void timing_set_origin (GstPad *pad, GstClockTimeDiff origin);

/* On a demuxer's video pad. If the stream begins inside a frame, sets @cut to that time. FFmpeg
 * leaves such a frame out, and so do the masks that were made with it. */
void timing_watch_for_cut (GstPad *pad, GstClockTime *cut);

/* On a sink pad: holds each frame until the next one says how long it really shows. At an uneven
 * rate, demuxers give a nominal duration. */
void timing_measure_durations (GstPad *pad);
