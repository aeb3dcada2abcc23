/* The EXIF orientation of PNG and WebP files, which their decoders leave unread. */

#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

/* EXIF's number, from 1 to 8. It is 1, upright, for any other file. */
guint glfx_exif_read_orientation (const gchar *path);

/* Returns @pixbuf, which was read from @path, turned upright whatever its format. */
GdkPixbuf *glfx_exif_turn_upright (GdkPixbuf *pixbuf, const gchar *path);
