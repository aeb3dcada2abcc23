/* Video files, through decodebin. */
#pragma once

#include "input.h"

/* Decodes as far as the first frame: only then are the size and the rotation known. */
gboolean decoder_open (Input *input, GstBin *pipeline, GError **error);
void decoder_start (const Input *input);
