/* Still pictures, in and out. gdk-pixbuf has what GStreamer's decoders lack: EXIF and ICC. */
#pragma once

#include "containers.h"
#include "input.h"
#include "output.h"

gboolean picture_is_one (const gchar *path);
gboolean picture_open (Input *input, GstBin *pipeline, GError **error);

/* Ends the pipeline in a sink that keeps its last frame for picture_save(). */
GstElement *picture_add_sink (
    GstBin *pipeline, GstPad *video, const Input *input, const Format *format, GError **error);
gboolean picture_save (GstElement *sink, const Output *output, const Format *format,
    const gchar *icc_profile, GError **error);
