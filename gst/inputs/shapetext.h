/* Reads the properties `box` and `polygon`. */
#pragma once

#include "inputs/measure.h"

enum {
  /* The limit for each source of boxes. Past this many detections, an effect covers the whole
   * frame. */
  GLFX_MAX_BOXES = 4096,
  GLFX_MAX_POINTS = 1024,
};

/* Each returns a GPtrArray with a GArray of GlfxLength for each shape. */
gpointer glfx_boxes_parse (const gchar *text, GError **error);
gpointer glfx_polygons_parse (const gchar *text, GError **error);
