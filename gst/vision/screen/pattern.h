/* A piece of a screen, and how to tell whether all or part of it shows at some place.
 *
 * Pictures are compared by their edges along the rows. Those stay when a scroll by a fraction of a
 * pixel blurs the rows into one another, and when text is selected and changes colour. */
#pragma once

#include "vision/screen/grey.h"

/* It is reference counted. */
typedef struct {
  GlfxGrey grey;
  /*< private >*/
  /* For each pixel, its right neighbour minus its left one. */
  gint16 *edges;
  /* The sum of the squares of `edges`, and their greatest magnitude. */
  gdouble energy;
  gint strongest;
  /* A reduced copy of `grey` for the coarse search, and the pixels that each of its cells spans. */
  GlfxGrey small;
  gint cell[GLFX_N_AXES];
} GlfxPattern;

GlfxPattern *glfx_pattern_new (GlfxGrey grey);
GlfxPattern *glfx_pattern_ref (GlfxPattern *self);
void glfx_pattern_unref (GlfxPattern *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxPattern, glfx_pattern_unref)

/* Whether the pattern's edges are too faint for it to be recognised. */
gboolean glfx_pattern_is_blank (const GlfxPattern *self);

typedef struct {
  /* The place of the pattern's top left corner, which may lie beyond the frame. */
  gint x, y;
  /* The correlation of the whole pattern, from 0 to 1. */
  gdouble score;
  /* The fraction of the pattern's edge energy that shows. It is 1 only if `score` alone proves a
   * match. */
  gdouble shown;
} GlfxFit;

/* The best fit within a pixel of @x and @y. A part counts if it reaches one of the pattern's sides,
 * as it does when the rest is scrolled off, behind a window, or not yet typed. */
GlfxFit glfx_pattern_fit (const GlfxPattern *self, GlfxGrey frame, gint x, gint y);

typedef enum {
  GLFX_WHOLE,
  GLFX_TOP_HALF,
  GLFX_BOTTOM_HALF,
  GLFX_LEFT_HALF,
  GLFX_RIGHT_HALF,
  GLFX_N_PARTS,
} GlfxPatternPart;

/* Appends to @fits, of GlfxFit, each place that touches @area and where that @part is sure to show.
 * A left or right half counts only at the frame's edge, as many lines begin or end alike. */
void glfx_pattern_search (
    const GlfxPattern *self, GlfxPatternPart part, GlfxPixels *frame, GlfxArea area, GArray *fits);
