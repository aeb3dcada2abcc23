/* Pictures that last from one frame to the next. All of it runs in the GL thread. */
#pragma once

#include "render/draw.h"

/* A table from names to what is kept under them. */
GHashTable *glfx_history_new (void);

/* Returns the picture as it will be kept. It is drawn in this frame, whether or not that is read.
 */
GlfxPicture *glfx_history_keep (GHashTable *history, const gchar *name, guint64 frame,
    GlfxPicture *picture, GlfxStorage storage);
/* What was kept in the frame before @frame, filling its texture and the space, or NULL. */
GlfxPicture *glfx_history_recall (
    GHashTable *history, const gchar *name, guint64 frame, const GlfxSpace *space);
