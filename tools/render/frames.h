/* FFmpeg's video frames as GStreamer's samples and back, with no copy of the pixels. */
#pragma once

#include <gst/video/video.h>

#include "libav.h"

/* The format that loses least of @format, among those that both libraries have. */
enum AVPixelFormat frame_choose_format (enum AVPixelFormat format);
gboolean frame_is_rgb (const AVFrame *frame);
gboolean frame_is_hdr (const AVFrame *frame);
/* Whether it has colours beyond BT.709's, as HDR has. */
gboolean frame_is_wide (const AVFrame *frame);
/* Its ICC profile if that is for RGB, in which the effects work. Otherwise NULL. */
const AVFrameSideData *frame_get_profile (const AVFrame *frame);
/* Fills in a range or a matrix that it lacks, as players guess them. */
void frame_guess_colours (AVFrame *frame);
/* The text that makes a `scale` filter leave the range of its values as it is. */
const gchar *frame_keep_range (const AVFrame *frame);

/* Its pixel format and colours, without its size. */
GstCaps *frame_get_caps (const AVFrame *frame);
GstSample *frame_to_sample (const AVFrame *original, AVRational rate);
/* A frame with the format, matrix and range of @info, and no pixels. */
AVFrame *frame_new_for (const GstVideoInfo *info);
/* Gives the pixels of @sample to @frame, which has a format and no pixels. */
gboolean frame_map_sample (AVFrame *frame, GstSample *sample, GError **error);
