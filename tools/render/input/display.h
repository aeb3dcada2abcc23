/* How a player shows stored frames: cropped, with square pixels, and upright. */
#pragma once

#include "input/input.h"

/* Returns FFmpeg's filters that show the input in that way, with every frame at the size of the
 * first. Interlaced video is deinterlaced, unless @keeps_fields and it needs no turn or flip. */
gchar *display_describe (const Input *input, gboolean keeps_fields);
