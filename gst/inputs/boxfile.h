/* Reads the CSV file that docs/coverage.md describes. */
#pragma once

#include "inputs/timedboxes.h"

/* Returns a GArray of GlfxTimedBox, ready for glfx_timed_boxes_find(). An error about a row starts
 * with "@path:LINE: ". */
gpointer glfx_box_file_read (const gchar *path, GError **error);
/* The same with only the rows that are to be followed, or NULL if the file has a fault. */
GArray *glfx_box_file_read_followed (const gchar *path);
