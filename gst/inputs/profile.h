/* Converts pixels between ICC profiles. */
#pragma once

#include <glib.h>

/* Converts packed RGBA of 8 or 16 bits in place, and keeps its alpha. @from and @to are in Base64.
 * NULL stands for sRGB, and so does a grey or CMYK profile. Returns FALSE, and changes nothing, if
 * a profile is damaged. */
gboolean glfx_profile_convert (const gchar *from, const gchar *to, guint8 *pixels, gint width,
    gint height, gint stride, gint bits);
