/* Finds what may be lines of text on a screen, and knows a line again wherever it has moved. */
#pragma once

#include "vision/screen/grey.h"

typedef struct {
  GlfxArea area;
  /* For each column, the sum of its horizontal gradients. Vertical scrolling does not change that,
   * even by a fraction of a pixel. */
  gfloat *profile;
} GlfxLine;

/* Returns a GArray of GlfxLine. A wide gap, as between the columns of a table, ends a line. */
GArray *glfx_lines_find (GlfxGrey frame);

gboolean glfx_line_is_like (const GlfxLine *a, const GlfxLine *b);
