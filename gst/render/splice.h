/* Writes the fragment shader of a pass. Both functions take a list from glfx_picture_list(). */
#pragma once

#include "render/picture.h"

/* Equal for lists that give the same source, and much quicker to make. */
GBytes *glfx_splice_get_key (const GPtrArray *parts);

/* In a compiler's log, each snippet has its own line numbers. */
gchar *glfx_splice (const GPtrArray *parts, gboolean has_canary);

/* The name that a part's global has in the source. */
gchar *glfx_splice_name (const GlfxPicture *part, const gchar *name);
