/* Notices changes to files by looking at them, which needs no main loop and no thread. */
#pragma once

#include <glib.h>

typedef struct GlfxWatch GlfxWatch;

GlfxWatch *glfx_watch_new (void);
void glfx_watch_free (GlfxWatch *watch);

/* Call this before reading the file, so that no edit falls between the two. */
void glfx_watch_add (GlfxWatch *watch, const gchar *path);
/* Forgets the files that are not keys of @paths, which may be NULL. */
void glfx_watch_keep_only (GlfxWatch *watch, GHashTable *paths);

/* Returns TRUE once for each change, when its writer seems to be done. */
gboolean glfx_watch_poll (GlfxWatch *watch);
