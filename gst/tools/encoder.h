/* Video files, through encodebin. */
#pragma once

#include "containers.h"
#include "input.h"
#include "output.h"

/* The audio that the format's container holds without encoding it again. */
GstCaps *encoder_copyable_audio (const Format *format, GError **error);

/* Encodes `video`, which is the input's after the effects, and the input's audio. Returns the file
 * sink. */
GstElement *encoder_add (GstBin *pipeline, GstPad *video, const Input *input, const Format *format,
    gboolean keeps_alpha, GError **error);

/* Once the pipeline has closed the file. */
gboolean encoder_finish (
    const Output *output, const Format *format, const Amendments *amendments, GError **error);
