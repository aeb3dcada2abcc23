/* Parses colours as people write them. */

#pragma once

#include <glib.h>

#define GLFX_COLOUR_FORMS "#RRGGBB, 0xRRGGBB or 0xAARRGGBB"

/* Reads one of those forms, or a plain number, into 0xAARRGGBB. Six digits are opaque. */
gboolean glfx_colour_parse (const gchar *text, guint32 *colour);
