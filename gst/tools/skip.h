/* Saves decoding what comes before --start. Unlike a seek, it needs no index and keeps the times.
 */
#pragma once

#include <gst/gst.h>

/* @pad is decodebin's. Its frames go on from the last keyframe before the running time @until. */
void skip_decoding (GstPad *pad, GstClockTimeDiff until);
