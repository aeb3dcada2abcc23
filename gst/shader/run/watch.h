/* Notices changes to files by polling, which needs no main loop and no thread. */
#pragma once

#include <glib.h>

/* A table from paths to what was last seen of their files. */
GHashTable *glfx_watch_new (void);

/* Call this before reading the file, so that no edit falls between the two. */
void glfx_watch_add (GHashTable *watch, const gchar *path);
/* Forgets the files that are not keys of @paths. */
void glfx_watch_keep_only (GHashTable *watch, GHashTable *paths);

/* Returns TRUE once for each change, when its writer seems to be done. */
gboolean glfx_watch_poll (GHashTable *watch);
