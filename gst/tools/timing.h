/* Repairs to what demuxers say about time. */
#pragma once

#include <gst/gst.h>

/* Fills in the times that a muxer needs and some demuxers leave out. Sound ones pass unchanged. */
void timing_mend (GstPad *pad, gboolean is_video);

/* GStreamer 1.22's qtdemux compares a movie's duration with times that still include the part
 * trimmed from its start, and so drops as much from its end. This hides the duration from it, on
 * the pad that it reads, and stores it instead. */
void timing_lift_movie_end (GstPad *file, GstClockTime *duration);
