/* Transparency in WebM, which is a second video of the alpha. */
#pragma once

#include "containers.h"

/* Branches off @video to encode its alpha. Returns the sink where those frames wait. */
GstElement *alpha_split (GstBin *pipeline, GstPad **video, const Coder *coder, GError **error);
/* Joins each of them to the frame that comes to the muxer's @pad. */
void alpha_join (GstElement *sink, GstPad *pad);
