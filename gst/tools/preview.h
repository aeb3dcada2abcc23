/* The ends of a pipeline that plays: a camera, a window and a loudspeaker. */
#pragma once

#include "input.h"

gboolean preview_is_camera (const gchar *path);
gboolean preview_open_camera (Input *input, GstBin *pipeline, GError **error);

/* Shows `video`, which is the input's after the effects, and plays its default audio track. */
gboolean preview_add_sinks (GstBin *pipeline, GstPad *video, const Input *input, GError **error);
