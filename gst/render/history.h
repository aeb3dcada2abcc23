/* Pictures that last from one frame to the next. All of it runs in the GL thread. */
#pragma once

#include "render/draw.h"

/* A table from names to what is kept under them. */
GHashTable *glfx_history_new (void);

/* Keeps @picture under @name, and returns it as stored. It is drawn in this frame even if nothing
 * reads the result. */
GlfxPicture *glfx_history_keep (GHashTable *history, const gchar *name, guint64 frame,
    GlfxPicture *picture, GlfxStorage storage);
/* Returns what was kept in the frame before @frame, stretched to fill @space, or NULL. */
GlfxPicture *glfx_history_recall (
    GHashTable *history, const gchar *name, guint64 frame, const GlfxSpace *space);
