/* Cuts small pictures out of a file's frames. */
#pragma once

#include "input/source.h"
#include "render/geometry.h"

typedef struct {
  gint64 time;
  GlfxRect box;
  /* The most pixels of its longer side. */
  gint side;
  /* The result: a JPEG as a data URI. */
  gchar *uri;
} Thumbnail;

/* Sets the `uri` of each of @wanted, of Thumbnail, in one pass over the open @source. */
gboolean thumbnails_cut (Source *source, GArray *wanted, GError **error);
