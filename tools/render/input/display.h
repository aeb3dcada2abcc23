/* How a player shows stored frames: cropped, with square pixels, and upright. */
#pragma once

#include "input/input.h"

/* The filters that show the input so, all at the size of its first frame. Fields stay apart if
 * @keeps_fields, unless a filter would mix them. */
gchar *display_describe (const Input *input, gboolean keeps_fields);
