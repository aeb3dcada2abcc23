/* Reads the CSV file that docs/box-files.md describes. */
#pragma once

#include "inputs/timedboxes.h"

/* Returns an indexed GArray of GlfxTimedBox. An error about a row starts with "@path:LINE: ". */
gpointer glfx_box_file_read (const gchar *path, GError **error);
