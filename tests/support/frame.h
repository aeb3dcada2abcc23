/* Pictures to video frames and back, by the textbook formulas. A frame is a GstSample.
 *
 * `fields` are caps fields, such as "format=I420,colorimetry=bt709". The size is the picture's;
 * what else is left out is RGBA with square pixels, at 25 frames a second. */
#pragma once

#include "picture.h"

#include <gst/video/video.h>

/* Subsampled chroma is box-averaged on encoding and replicated on decoding. */
GstSample *frame_encode (const Picture *picture, const gchar *fields);
Picture *frame_decode (GstSample *frame);

/* The same for the planes as they are: a channel holds one component's code / 255, at any depth,
 * so that a comparison counts the format's own codes. A component that is absent reads 0. */
GstSample *frame_from_codes (const Picture *codes, const gchar *fields);
Picture *frame_codes (GstSample *frame);

GstVideoInfo frame_info (GstSample *frame);
/* The same frame, with so many unused pixels after each row. */
GstSample *frame_pad_rows (GstSample *frame, gint padding);
