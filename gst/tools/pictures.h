/* Picture files that glfx-render cannot take whole. */
#pragma once

#include <glib.h>

#define ANIMATED "animated pictures are not supported: convert it to a video"

/* Why the file is refused, or NULL. @is_loadable says whether gdk-pixbuf knows its format. */
const gchar *picture_find_obstacle (const guint8 *data, gsize size, gboolean is_loadable);
